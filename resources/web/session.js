/** @import { Case, DecodedImage, ResponseRecord, TaskAnswer } from "./types.js" */
import { getElement, pageData, sleep } from "./dom.js";
import { decodeImage } from "./image.js";
import { StoredValue } from "./storage.js";

/** @param {Case} item */
export function isAnswered(item) {
    return item.tasks.every(({ answer }) => answer !== null && !answer.answers.includes("-"));
}

/**
 * Resolves a reference from encodeImageReference() in core/features/study/web/page_image.cpp.
 * @param {string} name
 * @returns {any}
 */
function readEmbeddedResource(name) {
    const resource = JSON.parse(getElement(name).textContent ?? "");
    return resource?.sameAs ? { ...readEmbeddedResource(resource.sameAs), target: resource.target } : resource;
}

/**
 * Embedded in a file; from the server, requested until it arrives.
 * @param {string} name Such as "example/3".
 */
export async function loadResource(name) {
    if (pageData.mode !== "server") return readEmbeddedResource(name);
    for (;;) {
        const response = await sendRequest(name);
        if (response !== null) return response.isAccepted ? response.body : null;
        await sleep(1000);
    }
}

/**
 * @param {string} name
 * @param {object} [body] Makes it a POST request.
 * @returns Null after a failure that a retry may resolve.
 */
async function sendRequest(name, body) {
    try {
        const response = await fetch(`${location.pathname}/${name}`, {
            signal: AbortSignal.timeout(body ? 15000 : 60000),
            ...(body && {
                method: "POST",
                headers: { "Content-Type": "application/json" },
                body: JSON.stringify(body),
            }),
        });
        if (response.status >= 500 || response.status === 429) return null;
        return { isAccepted: response.ok, body: await response.json() };
    } catch {
        return null;
    }
}

/** Decoded images. Only the current case's and its neighbours' are retained. */
export class ImageCache {
    /** @type {Map<string, {promise: Promise<DecodedImage | null>, image?: DecodedImage | null}>} */
    #entries = new Map();

    /**
     * `image` is undefined until `promise` resolves, and null if the image is missing or damaged.
     * @param {string} name
     */
    getEntry(name) {
        const cached = this.#entries.get(name);
        if (cached) return cached;
        /** @type {{promise: Promise<DecodedImage | null>, image?: DecodedImage | null}} */
        const entry = {
            promise: loadResource(name)
                .then(decodeImage)
                .catch(() => null)
                .then((image) => {
                    entry.image = image;
                    return image;
                }),
        };
        this.#entries.set(name, entry);
        return entry;
    }

    /** @param {string[]} names */
    prefetch(names) {
        for (const name of this.#entries.keys()) if (!names.includes(name)) this.#entries.delete(name);
        for (const name of names) this.getEntry(name);
    }
}

/** A reader's answers in a study. In a file, the log keeps all responses; with a server, the unacknowledged ones. */
export class StudySession {
    /** @type {StoredValue<ResponseRecord[][]>} One element per confirmed case. */
    #log = new StoredValue(pageData.storageKey, /** @type {ResponseRecord[][]} */ ([]));
    #tasks = new Map(pageData.cases.flatMap((item) => item.tasks).map((task) => [task.token, task]));
    #exportedCount = 0;
    /** @type {Promise<void> | null} */
    #upload = null;
    /** The text key of the reason why the server accepts no answers. */
    refusal = pageData.isClosed ? "closed" : "";
    isOffline = false;
    onChange = () => {};

    constructor() {
        this.#applyRecords(this.#log.read().flat());
        this.#startUpload();
    }

    get isPersistent() {
        return this.#log.isPersistent;
    }

    get loggedCount() {
        return this.#log.read().length;
    }

    get hasVolatileAnswers() {
        return !this.isPersistent && this.loggedCount > this.#exportedCount;
    }

    /** The index of the first unanswered case, or the case count. */
    getResumeIndex() {
        const index = pageData.cases.findIndex((item) => !isAnswered(item));
        return index < 0 ? pageData.cases.length : index;
    }

    /**
     * The case after `index`. At the end, any case that is still unanswered.
     * @param {number} index
     */
    getNextIndex(index) {
        return index + 1 < pageData.cases.length ? index + 1 : this.getResumeIndex();
    }

    /** @param {number} index */
    getPrefetchIndices(index) {
        return [index, index + 1, index + 2, index + 3, index - 1].filter((other) => other in pageData.cases);
    }

    /**
     * @param {number} index
     * @param {TaskAnswer[]} answers One per task.
     * @param {number} milliseconds Divided among the tasks.
     * @returns {Promise<void> | null} Null if the answers are already in the browser's storage.
     */
    saveCase(index, answers, milliseconds) {
        const { tasks } = pageData.cases[index];
        const records = tasks.map((task, taskIndex) => ({
            ...answers[taskIndex],
            token: createToken(),
            task: task.token,
            milliseconds: task.milliseconds + Math.max(1, Math.round(milliseconds / tasks.length)),
        }));
        this.#log.write([...this.#log.read(), records]);
        this.#applyRecords(records);
        this.#startUpload();
        return this.isPersistent ? null : this.#upload;
    }

    exportAnswers() {
        const { study, reader, conditions, session, sessionCount } = pageData;
        const responses = this.#log.read().flat();
        const content = {
            format: "pantomo-answers",
            version: 1,
            study,
            reader,
            conditions: conditions.map(({ id }) => id),
            responses,
        };
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([JSON.stringify(content)], { type: "application/json" }));
        link.download = `${reader}${sessionCount > 1 ? `-${session}` : ""}-answers.json`;
        link.click();
        this.#exportedCount = this.loggedCount;
    }

    /**
     * Resumes from an answers file. Its responses follow those in the log, unless the log already has them.
     * @param {string} text
     * @returns {boolean} False if `text` is not an answers file of this package.
     */
    importAnswers(text) {
        const records = parseAnswersFile(text);
        if (!records?.every((record) => this.#tasks.has(record.task))) return false;
        const log = this.#log.read();
        const knownTokens = new Set(log.flat().map(({ token }) => token));
        this.#log.write([...log, ...records.filter(({ token }) => !knownTokens.has(token)).map((record) => [record])]);
        this.#applyRecords(this.#log.read().flat());
        return true;
    }

    /** @param {ResponseRecord[]} records */
    #applyRecords(records) {
        for (const { task, answers, grades, confidences, milliseconds } of records)
            Object.assign(this.#tasks.get(task) ?? {}, { answer: { answers, grades, confidences }, milliseconds });
    }

    #startUpload() {
        if (pageData.mode !== "server" || this.#upload !== null || this.refusal || this.loggedCount === 0) return;
        this.#upload = this.#uploadLog().finally(() => {
            this.#upload = null;
            this.onChange();
            this.#startUpload();
        });
    }

    /** Sends one case at a time, in order. The server ignores a repeated request. */
    async #uploadLog() {
        for (let [records] = this.#log.read(); records && !this.refusal; [records] = this.#log.read()) {
            const response = await sendRequest("answers", { responses: records });
            this.isOffline = response === null;
            this.refusal = response?.body.error ?? "";
            // A response that can never be stored must not block the later ones. Its case is unanswered after a reload.
            if (response?.isAccepted || ["unknownTask", "invalidAnswer"].includes(this.refusal))
                this.#log.write(this.#log.read().filter(([{ token }]) => token !== records[0].token));
            this.onChange();
            if (this.isOffline) await sleep(1000 + 1000 * Math.random());
        }
    }
}

function createToken() {
    return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join(
        "",
    );
}

/**
 * @param {string} text
 * @returns {ResponseRecord[] | null}
 */
function parseAnswersFile(text) {
    const conditionCount = pageData.conditions.length;
    const isValid = (/** @type {ResponseRecord} */ { token, answers, grades, confidences, milliseconds }) =>
        typeof token === "string" &&
        /^[01?]+$/.test(answers) &&
        Number.isInteger(milliseconds) &&
        [answers, grades, confidences].every(({ length }) => length === conditionCount);
    try {
        const { responses } = JSON.parse(text);
        return responses.every(isValid) ? responses : null;
    } catch {
        return null;
    }
}
