/** @import { Box, DecodedImage, EncodedImage } from "./types.js" */

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
    return Math.min(Math.max(value, low), high);
}

/**
 * The bounding box of the samples that differ from the first one, which leaves out a blanked margin.
 * @param {Uint16Array} samples
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
function findContentBox(samples, width, height) {
    const isContent = (/** @type {number} */ sample) => sample !== samples[0];
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let y = 0; y < height; y++) {
        const row = samples.subarray(y * width, (y + 1) * width);
        const firstIndex = row.findIndex(isContent);
        if (firstIndex < 0) continue;
        let endIndex = width;
        while (!isContent(row[endIndex - 1])) endIndex--;
        [left, top, right, bottom] = [Math.min(left, firstIndex), Math.min(top, y), Math.max(right, endIndex), y + 1];
    }
    return right > left ? [left, top, right - left, bottom - top] : [0, 0, width, height];
}

/**
 * The inverse of encodePageImage() in core/features/study/web/page_image.cpp.
 * @param {EncodedImage} encoded
 * @returns {Promise<DecodedImage>}
 */
export async function decodeImage({ pixels, ...metadata }) {
    const binary = atob(pixels);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const planes = new Uint8Array(await new Response(stream).arrayBuffer());
    const { width, height, bitDepth } = metadata;
    const samples = new Uint16Array(width * height);
    const mask = (1 << bitDepth) - 1;
    for (let y = 0, index = 0; y < height; y++) {
        for (let x = 0, left = 0, upperLeft = 0; x < width; x++, index++) {
            const upper = y > 0 ? samples[index - width] : 0;
            const prediction = clamp(left + upper - upperLeft, Math.min(left, upper), Math.max(left, upper));
            const zigzag = planes[index] | (bitDepth === 16 ? planes[index + samples.length] << 8 : 0);
            left = (prediction + ((zigzag >> 1) ^ -(zigzag & 1))) & mask;
            samples[index] = left;
            upperLeft = upper;
        }
    }
    const contentBox = findContentBox(samples, width, height);
    const image = { ...metadata, samples, contentBox, initialCanvas: document.createElement("canvas") };
    renderSamples(image.initialCanvas, image, samples, ...image.window);
    return image;
}

/**
 * Maps the sample value `black` to black and `white` to white; `black` > `white` inverts the image.
 * @param {HTMLCanvasElement} canvas
 * @param {DecodedImage} image
 * @param {Uint16Array} samples
 * @param {number} black
 * @param {number} white
 */
export function renderSamples(canvas, { width, height }, samples, black, white) {
    const output = new ImageData(width, height);
    const rgba = output.data;
    const gain = 255 / (white - black);
    for (let index = 0, offset = 0; index < samples.length; index++, offset += 4) {
        rgba[offset] = rgba[offset + 1] = rgba[offset + 2] = (samples[index] - black) * gain;
        rgba[offset + 3] = 255;
    }
    canvas.width = width;
    canvas.height = height;
    canvas.getContext("2d")?.putImageData(output, 0, 0);
}

/**
 * CLAHE with the parameters of withLocalContrast() in core/imaging/display.cpp.
 * @param {DecodedImage} image
 */
export function enhanceLocalContrast({ width, height, bitDepth, samples, window: [low, high] }) {
    const [columnCount, rowCount, clipLimit] = [12, 6, 2.5];
    const [tileWidth, tileHeight] = [width / columnCount, height / rowCount];
    const gain = 255 / (high - low);
    const levels = Uint8ClampedArray.from(samples, (sample) => (sample - low) * gain);
    const tables = Array.from({ length: columnCount * rowCount }, () => new Float32Array(256));
    for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++)
            tables[Math.floor(y / tileHeight) * columnCount + Math.floor(x / tileWidth)][levels[y * width + x]]++;
    for (const table of tables) {
        const pixelCount = Math.max(
            1,
            table.reduce((sum, count) => sum + count),
        );
        const limit = Math.max(1, (clipLimit * pixelCount) / 256);
        const excess = table.reduce((sum, count) => sum + Math.max(0, count - limit), 0);
        for (let level = 0, sum = 0; level < 256; level++) {
            sum += Math.min(table[level], limit) + excess / 256;
            table[level] = (255 * sum) / pixelCount;
        }
    }
    return samples.map((sample, index) => {
        const level = levels[index];
        const column = clamp((index % width) / tileWidth - 0.5, 0, columnCount - 1.001);
        const row = clamp(Math.floor(index / width) / tileHeight - 0.5, 0, rowCount - 1.001);
        const tile = Math.floor(row) * columnCount + Math.floor(column);
        const interpolateRow = (/** @type {number} */ first) =>
            tables[first][level] * (1 - (column % 1)) + tables[first + 1][level] * (column % 1);
        const equalized = interpolateRow(tile) * (1 - (row % 1)) + interpolateRow(tile + columnCount) * (row % 1);
        return clamp(Math.round(sample + (equalized - level) / gain), 0, (1 << bitDepth) - 1);
    });
}
