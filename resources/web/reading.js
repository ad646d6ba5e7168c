/** @import { DecodedImage, TaskAnswer } from "./types.js" */
/** @import { PracticeSession } from "./practice.js" */
/** @import { StudySession } from "./session.js" */
import { AnswerPanel, createAnswer, findMissingRating } from "./answer_panel.js";
import { getButton, getElement, pageData, setText, translate, translation } from "./dom.js";
import { matchesConsensus } from "./practice.js";
import { ImageCache, isAnswered } from "./session.js";
import { Viewer } from "./viewer.js";

/**
 * @param {"image" | "whole"} kind
 * @param {number} caseIndex
 */
function getImageName(kind, caseIndex) {
    return `${kind}/${pageData.cases[caseIndex].tasks[0].token}`;
}

/** Measures the time for which a case's image is on screen. */
class Stopwatch {
    #accumulated = 0;
    /** @type {number | null} */
    #startTime = null;

    get milliseconds() {
        return this.#accumulated + (this.#startTime === null ? 0 : performance.now() - this.#startTime);
    }

    /** @param {boolean} isRunning */
    setRunning(isRunning) {
        this.#accumulated = this.milliseconds;
        this.#startTime = isRunning ? performance.now() : null;
    }
}

/** Shows one case at a time and hands the confirmed answers to the session. */
export class ReadingView {
    #session;
    #onChange;
    #images = new ImageCache();
    #viewer = new Viewer((x, y) => this.#selectToothAt(x, y));
    #panel = new AnswerPanel(() => this.#showTaskState());
    #stopwatch = new Stopwatch();
    /** @type {TaskAnswer[]} */
    #drafts = [];
    #initialDrafts = "";
    #taskIndex = 0;
    #imageName = "";
    /** @type {"loading" | "answering" | "saving" | "feedback"} */
    #state = "loading";
    /** The case count while the overview shows. */
    caseIndex = pageData.cases.length;

    /**
     * @param {StudySession | PracticeSession} session
     * @param {() => void} onChange Called when `caseIndex` or the progress changes.
     */
    constructor(session, onChange) {
        this.#session = session;
        this.#onChange = onChange;
        getButton("confirm").onclick = () => this.#confirm();
        getButton("back").onclick = () => this.showCase(this.caseIndex - 1);
        getButton("back").hidden = pageData.mode === "practice";
        getButton("wholeImage").hidden = !pageData.hasWholeImage;
        getButton("wholeImage").onclick = () =>
            this.#showImage(this.#imageName.startsWith("image") ? "whole" : "image");
        getElement("teeth").hidden = !pageData.isWholeRadiograph;
        getButton("previousTooth").onclick = () => this.#stepTask(-1);
        getButton("nextTooth").onclick = () => this.#stepTask(1);
        document.addEventListener("visibilitychange", () => this.#updateStopwatch());
        // A clicked button must not take the focus, or Enter would activate it instead of confirming.
        getElement("reading").onmousedown = (event) => {
            if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
        };
        this.#prefetch(session.getResumeIndex());
    }

    get isOpen() {
        return this.caseIndex < pageData.cases.length;
    }

    get #case() {
        return pageData.cases[this.caseIndex];
    }

    applyLanguage() {
        this.#panel.createRows();
        if (this.isOpen) this.#showTaskState();
    }

    /** @param {number} index The case count shows the overview. */
    showCase(index) {
        const wasOpen = this.isOpen;
        this.caseIndex = index;
        this.#stopwatch = new Stopwatch();
        this.#state = "loading";
        this.#imageName = "";
        getElement("reading").hidden = !this.isOpen;
        getElement("overview").hidden = this.isOpen;
        if (this.isOpen) {
            const initialValue = pageData.isWholeRadiograph ? "0" : "-";
            this.#drafts = this.#case.tasks.map(({ answer }) => structuredClone(answer) ?? createAnswer(initialValue));
            this.#initialDrafts = JSON.stringify(this.#drafts);
            getElement("reading").classList.toggle("is-first-case", index === 0);
            this.#selectTask(0);
            this.#showImage("image");
            this.#prefetch(index);
            getButton("back").disabled = index === 0;
        }
        this.#onChange();
        if (!this.isOpen) getElement("title").focus();
        else if (!wasOpen) getElement("reading").focus();
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {boolean} Whether the key was handled.
     */
    handleKey(event) {
        const { key, target, repeat } = event;
        const isNativeButton = target instanceof HTMLButtonElement && !target.id.startsWith("condition-");
        if (target instanceof HTMLInputElement && key.startsWith("Arrow")) return false;
        if (
            isNativeButton &&
            (key === " " || (key === "Enter" && !target.closest("#choices, #exclusiveChoices, #teeth")))
        )
            return repeat;
        if (this.#viewer.handleKey(event)) return true;
        if (event.ctrlKey && !event.altKey) return false; // AltGr is reported as Ctrl+Alt on Windows
        /** @type {Record<string, () => void>} */
        const actions = {
            Enter: () => this.#confirm(),
            Backspace: () => pageData.mode !== "practice" && getButton("back").click(),
            Escape: () => this.#panel.closeGuide() || this.showCase(pageData.cases.length),
            PageUp: () => this.#stepTask(-1),
            PageDown: () => this.#stepTask(1),
            "/": () => pageData.hasWholeImage && getButton("wholeImage").click(),
        };
        if (!(key in actions)) return this.#panel.handleKey(event);
        if (!repeat) actions[key](); // auto-repeat must not advance through the cases
        return true;
    }

    /** @param {number} index */
    #prefetch(index) {
        const indices = this.#session.getPrefetchIndices(index).filter((other) => other < pageData.cases.length);
        // After the next frame, so that decoding does not delay it.
        requestAnimationFrame(() =>
            setTimeout(() => this.#images.prefetch(indices.map((other) => getImageName("image", other)))),
        );
    }

    #updateStopwatch() {
        this.#stopwatch.setRunning(this.isOpen && this.#state === "answering" && !document.hidden);
    }

    /** @param {"image" | "whole"} kind */
    #showImage(kind) {
        const name = getImageName(kind, this.caseIndex);
        const entry = this.#images.getEntry(name);
        const display = (/** @type {DecodedImage | null} */ image) => {
            if (this.#imageName !== name) return;
            this.#viewer.setImage(image);
            setText("imageState", image ? "" : translate("imageUnavailable"));
            if (this.#state === "loading") this.#state = "answering";
            this.#updateStopwatch();
            this.#showTaskState();
        };
        this.#imageName = name;
        getButton("wholeImage").setAttribute("aria-pressed", String(kind === "whole"));
        if (entry.image !== undefined) {
            display(entry.image);
            return;
        }
        this.#viewer.setImage(null);
        setText("imageState", translate("loading"));
        entry.promise.then(display);
    }

    /** @param {number} step */
    #stepTask(step) {
        this.#selectTask((this.#taskIndex + this.#drafts.length + step) % this.#drafts.length);
    }

    /**
     * Selects the tooth with the nearest centre among those whose boxes contain the point.
     * @param {number} x
     * @param {number} y
     */
    #selectToothAt(x, y) {
        const distances = this.#case.tasks.map(({ target }) => {
            const [left, top, width, height] = target ?? [0, 0, 0, 0];
            const distance = Math.max(Math.abs(x - left - width / 2) / width, Math.abs(y - top - height / 2) / height);
            return distance <= 0.5 ? distance : Infinity;
        });
        if (Math.min(...distances) < Infinity) this.#selectTask(distances.indexOf(Math.min(...distances)));
    }

    /** @param {number} index */
    #selectTask(index) {
        if (this.#state === "feedback") return;
        this.#taskIndex = index;
        this.#panel.setAnswer(this.#drafts[index], this.#case.tasks[index].aid);
        this.#showTaskState();
    }

    #showTaskState() {
        getButton("confirm").disabled = this.#state === "loading" || this.#state === "saving";
        setText("confirm", translate(this.#state === "feedback" ? "next" : "confirm"));
        if (this.#state === "feedback") {
            const { answers } = this.#drafts[0];
            const consensus = this.#case.consensus ?? "";
            const findings = translation.conditions
                .filter((_, index) => consensus[index] === "1")
                .map(({ name }) => name);
            const verdict = matchesConsensus(answers, consensus) ? "correct" : "incorrect";
            const detail =
                findings.length > 0 ? translate("expertsFound", findings.join(", ")) : translate("expertsFoundNothing");
            const followUp = verdict === "incorrect" ? ` ${translate("caseReturns")}` : "";
            this.#showMessage(`${translate(verdict)} ${detail}${followUp}`, verdict);
        } else if (pageData.isWholeRadiograph) {
            const aidPrompt = this.#case.tasks[0].aid ? ` ${translate("promptAid")}` : "";
            this.#showMessage(translate("promptRadiograph") + aidPrompt);
            this.#showTeeth();
        } else {
            const hasTarget = this.#images.getEntry(getImageName("image", this.caseIndex)).image?.target !== null;
            this.#showMessage(translate(hasTarget ? "promptMarked" : "promptMiddle"));
        }
    }

    #showTeeth() {
        const { tasks } = this.#case;
        const markers = tasks.map(({ target, aid }, index) => ({
            box: target ?? [0, 0, 0, 0],
            isCurrent: index === this.#taskIndex,
            hasFinding: /[1?]/.test(this.#drafts[index].answers),
            hasAidFinding: aid?.some((output) => output?.present) ?? false,
        }));
        const { tooth } = tasks[this.#taskIndex];
        setText(
            "toothName",
            tooth ? translate("tooth", tooth) : translate("toothPosition", this.#taskIndex + 1, tasks.length),
        );
        this.#viewer.setMarkers(markers);
    }

    /** @param {string} text */
    #showMessage(text, className = "prompt") {
        setText("message", text);
        getElement("message").className = className;
    }

    /** Explains the first omission, if there is one. The core validates every answer again. */
    #validateDrafts() {
        for (const [taskIndex, draft] of this.#drafts.entries()) {
            if (pageData.isWholeRadiograph) draft.answers = draft.answers.replaceAll("-", "0");
            if (draft.answers.includes("-")) {
                this.#showMessage(translate("nothingMarked"), "notice");
                return false;
            }
            const missing = findMissingRating(draft);
            if (missing === null) continue;
            this.#selectTask(taskIndex);
            this.#panel.selectCondition(missing.index, true);
            const key = missing.scale === "grades" ? "gradeMissing" : "confidenceMissing";
            this.#showMessage(translate(key, translation.conditions[missing.index].name), "notice");
            return false;
        }
        return true;
    }

    async #confirm() {
        const index = this.caseIndex;
        if (this.#state === "loading" || this.#state === "saving") return;
        const isUnchanged = isAnswered(this.#case) && JSON.stringify(this.#drafts) === this.#initialDrafts;
        if (this.#state === "answering" && !isUnchanged) {
            if (!this.#validateDrafts()) return;
            const upload = this.#session.saveCase(index, structuredClone(this.#drafts), this.#stopwatch.milliseconds);
            if (upload !== null) {
                this.#state = "saving";
                this.#showTaskState();
                await upload;
                if (this.caseIndex !== index) return;
            }
            if (this.#case.consensus) {
                this.#state = "feedback";
                this.#panel.setAnswer(this.#drafts[0], undefined, this.#case.consensus);
                this.#showTaskState();
                return;
            }
        }
        this.showCase(this.#session.getNextIndex(index));
    }
}
