/** @import { Box, DecodedImage } from "./types.js" */
import { getButton, getElement } from "./dom.js";
import { clamp, enhanceLocalContrast, renderSamples } from "./image.js";

/** @typedef {{box: Box, isCurrent: boolean, hasFinding?: boolean, hasAidFinding?: boolean}} Marker */

/** The image with zoom, pan, window and markers. Offsets are in CSS pixels. */
export class Viewer {
    #canvas = /** @type {HTMLCanvasElement} */ (getElement("image"));
    #contrast = /** @type {HTMLInputElement} */ (getElement("contrast"));
    #brightness = /** @type {HTMLInputElement} */ (getElement("brightness"));
    #adjustedCanvas = document.createElement("canvas");
    #source = this.#adjustedCanvas;
    /** @type {DecodedImage | null} */
    #image = null;
    /** @type {Marker[]} */
    #markers = [];
    /** @type {Map<number, {x: number, y: number}>} */
    #pointers = new Map();
    #options = { enhance: false, invert: false, marker: true };
    #zoom = 1;
    #offset = { x: 0, y: 0 };
    #dragDistance = 0;

    /** @param {(x: number, y: number) => void} onTap Receives image coordinates. */
    constructor(onTap) {
        const canvas = this.#canvas;
        new ResizeObserver(() => this.#fitImage()).observe(canvas);
        canvas.oncontextmenu = (event) => event.preventDefault();
        canvas.ondblclick = () => this.#fitImage();
        canvas.addEventListener(
            "wheel",
            (event) => {
                event.preventDefault();
                this.#zoomAt(Math.exp(-clamp(event.deltaY, -100, 100) / 400), event.offsetX, event.offsetY);
            },
            { passive: false },
        );
        canvas.onpointerdown = (event) => {
            canvas.setPointerCapture(event.pointerId);
            this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
            if (this.#pointers.size === 1) this.#dragDistance = 0;
        };
        canvas.onpointermove = (event) => this.#handleDrag(event);
        canvas.onpointercancel = (event) => this.#pointers.delete(event.pointerId);
        canvas.onpointerup = (event) => {
            if (this.#pointers.delete(event.pointerId) && this.#dragDistance < 8)
                onTap((event.offsetX - this.#offset.x) / this.#zoom, (event.offsetY - this.#offset.y) / this.#zoom);
        };
        this.#contrast.oninput = this.#brightness.oninput = () => this.#applyWindow();
        getButton("zoomIn").onclick = () => this.#zoomAt(1.25);
        getButton("zoomOut").onclick = () => this.#zoomAt(0.8);
        getButton("reset").onclick = () => this.#resetView();
        for (const option of /** @type {const} */ (["enhance", "invert", "marker"]))
            getButton(option).onclick = () => this.#setOption(option, !this.#options[option]);
    }

    /** @param {DecodedImage | null} image */
    setImage(image) {
        this.#image = image;
        this.#markers = image?.target ? [{ box: image.target, isCurrent: true }] : [];
        this.#contrast.value = this.#brightness.value = "0";
        this.#setOption("marker", true, false);
        this.#applyWindow(false);
        this.#fitImage();
    }

    /** @param {Marker[]} markers */
    setMarkers(markers) {
        this.#markers = markers;
        this.#draw();
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {boolean} Whether the key is one of the viewer's.
     */
    handleKey({ key, ctrlKey, shiftKey }) {
        const horizontal = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
        const vertical = Number(key === "ArrowDown") - Number(key === "ArrowUp");
        /** @type {Record<string, string>} */
        const buttonIds = {
            "+": "zoomIn",
            "=": "zoomIn",
            "-": "zoomOut",
            h: "enhance",
            i: "invert",
            m: "marker",
            f: "reset",
        };
        const buttonId = buttonIds[key.toLowerCase()];
        if (ctrlKey && (horizontal || vertical)) this.#pan(-60 * horizontal, -60 * vertical);
        else if (horizontal) this.#adjustWindow(shiftKey ? 0 : 0.1 * horizontal, shiftKey ? 0.1 * horizontal : 0);
        else if (buttonId && !ctrlKey) getButton(buttonId).click();
        else return false;
        return true;
    }

    /**
     * @param {"enhance" | "invert" | "marker"} option
     * @param {boolean} isEnabled
     */
    #setOption(option, isEnabled, shouldRender = true) {
        this.#options[option] = isEnabled;
        getButton(option).setAttribute("aria-pressed", String(isEnabled));
        if (shouldRender) this.#applyWindow();
    }

    #resetView() {
        this.#setOption("enhance", false, false);
        this.#setOption("invert", false, false);
        this.#contrast.value = this.#brightness.value = "0";
        this.#applyWindow(false);
        this.#fitImage();
    }

    /** @param {PointerEvent} event */
    #handleDrag({ pointerId, offsetX: x, offsetY: y, buttons }) {
        const previous = this.#pointers.get(pointerId);
        if (previous === undefined) return;
        const [deltaX, deltaY] = [x - previous.x, y - previous.y];
        const other = [...this.#pointers].find(([id]) => id !== pointerId)?.[1];
        this.#pointers.set(pointerId, { x, y });
        this.#dragDistance += Math.hypot(deltaX, deltaY);
        if (other !== undefined) {
            const previousDistance = Math.max(1, Math.hypot(previous.x - other.x, previous.y - other.y));
            this.#zoomAt(Math.hypot(x - other.x, y - other.y) / previousDistance, (x + other.x) / 2, (y + other.y) / 2);
            this.#pan(deltaX / 2, deltaY / 2);
        } else if (buttons & 2) this.#adjustWindow(-deltaX / 250, -deltaY / 250);
        else this.#pan(deltaX, deltaY);
    }

    /**
     * @param {number} contrastStep
     * @param {number} brightnessStep
     */
    #adjustWindow(contrastStep, brightnessStep) {
        this.#contrast.valueAsNumber += contrastStep;
        this.#brightness.valueAsNumber += brightnessStep;
        this.#applyWindow();
    }

    #applyWindow(shouldDraw = true) {
        const image = this.#image;
        if (image === null) return;
        const [contrast, brightness] = [this.#contrast.valueAsNumber, this.#brightness.valueAsNumber];
        const { enhance, invert } = this.#options;
        this.#source = image.initialCanvas;
        if (contrast !== 0 || brightness !== 0 || enhance || invert) {
            const [low, high] = image.window;
            const halfRange = ((invert ? -1 : 1) * (high - low)) / 2;
            const centre = (low + high) / 2 - brightness * halfRange;
            const halfWidth = halfRange * Math.exp(-contrast);
            if (enhance) image.enhancedSamples ??= enhanceLocalContrast(image);
            const samples = (enhance && image.enhancedSamples) || image.samples;
            this.#source = this.#adjustedCanvas;
            renderSamples(this.#source, image, samples, centre - halfWidth, centre + halfWidth);
        }
        if (shouldDraw) this.#draw();
    }

    #fitImage() {
        const { clientWidth, clientHeight } = this.#canvas;
        const [x, y, width, height] = this.#image?.contentBox ?? [0, 0, 1, 1];
        this.#zoom = Math.min(clientWidth / width, clientHeight / height);
        this.#offset = {
            x: (clientWidth - (2 * x + width) * this.#zoom) / 2,
            y: (clientHeight - (2 * y + height) * this.#zoom) / 2,
        };
        this.#draw();
    }

    /**
     * Keeps the image point at (x, y) fixed.
     * @param {number} factor
     */
    #zoomAt(factor, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2) {
        if (this.#image === null) return;
        const zoom = clamp(this.#zoom * factor, 100 / Math.max(100, this.#image.width, this.#image.height), 32);
        const ratio = zoom / this.#zoom;
        this.#offset = { x: x - (x - this.#offset.x) * ratio, y: y - (y - this.#offset.y) * ratio };
        this.#zoom = zoom;
        this.#draw();
    }

    /**
     * @param {number} deltaX
     * @param {number} deltaY
     */
    #pan(deltaX, deltaY) {
        if (this.#image === null) return;
        const minVisible = 40;
        const { clientWidth, clientHeight } = this.#canvas;
        this.#offset = {
            x: clamp(this.#offset.x + deltaX, minVisible - this.#image.width * this.#zoom, clientWidth - minVisible),
            y: clamp(this.#offset.y + deltaY, minVisible - this.#image.height * this.#zoom, clientHeight - minVisible),
        };
        this.#draw();
    }

    #draw() {
        const canvas = this.#canvas;
        const context = canvas.getContext("2d");
        if (context === null) return;
        const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((size) =>
            Math.round(size * devicePixelRatio),
        );
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        context.resetTransform();
        context.clearRect(0, 0, width, height);
        if (this.#image === null) return;
        const scale = this.#zoom * devicePixelRatio;
        context.setTransform(scale, 0, 0, scale, this.#offset.x * devicePixelRatio, this.#offset.y * devicePixelRatio);
        context.imageSmoothingQuality = scale < 1 ? "high" : "low";
        context.drawImage(this.#source, 0, 0);
        if (!this.#options.marker) return;
        const gap = (this.#markers.length > 1 ? 0.003 : 0.015) * this.#image.height;
        for (const marker of this.#markers) drawMarker(context, marker, gap, 1 / this.#zoom);
    }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} pixelSize One CSS pixel in image pixels.
 * @param {string} colour
 */
function drawDot(context, x, y, pixelSize, colour) {
    context.fillStyle = colour;
    context.strokeStyle = "#0b0d10";
    context.lineWidth = pixelSize;
    context.beginPath();
    context.arc(x, y, 5 * pixelSize, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
}

/**
 * Corner brackets for the current tooth and a faint box for the others. A blue dot marks a finding of the reader, and
 * a yellow dot one of the model.
 * @param {CanvasRenderingContext2D} context
 * @param {Marker} marker
 * @param {number} gap Between the box and the brackets, in image pixels.
 * @param {number} pixelSize One CSS pixel in image pixels.
 */
function drawMarker(context, { box: [x, y, width, height], isCurrent, hasFinding, hasAidFinding }, gap, pixelSize) {
    if (hasFinding) drawDot(context, x + width / 2, y + height / 2, pixelSize, "#56b4e9");
    if (hasAidFinding) drawDot(context, x + width / 2, y + height, pixelSize, "#f0b429");
    if (!isCurrent) {
        context.strokeStyle = hasFinding ? "#56b4e9" : "#a6afbd46";
        context.lineWidth = pixelSize;
        context.strokeRect(x, y, width, height);
        return;
    }
    const armLength = 0.22 * (Math.min(width, height) + 2 * gap);
    context.strokeStyle = "#f0b429";
    context.lineWidth = 2.5 * pixelSize;
    context.beginPath();
    for (const signX of [-1, 1]) {
        for (const signY of [-1, 1]) {
            const cornerX = x + width / 2 + signX * (width / 2 + gap);
            const cornerY = y + height / 2 + signY * (height / 2 + gap);
            context.moveTo(cornerX - signX * armLength, cornerY);
            context.lineTo(cornerX, cornerY);
            context.lineTo(cornerX, cornerY - signY * armLength);
        }
    }
    context.stroke();
}
