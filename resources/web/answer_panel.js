/** @import { Task, TaskAnswer } from "./types.js" */
import { appendElement, getButton, getElement, pageData, setText, translate, translation } from "./dom.js";
import { clamp } from "./image.js";
import { loadResource } from "./session.js";

/** @typedef {"grades" | "confidences"} Scale */

/**
 * @param {string} value The answer to every condition.
 * @returns {TaskAnswer}
 */
export function createAnswer(value) {
    const count = pageData.conditions.length;
    return { answers: value.repeat(count), grades: Array(count).fill(-1), confidences: Array(count).fill(-1) };
}

/**
 * @param {number} index Of the condition.
 * @param {Scale} scale
 * @returns {string[]} The labels of the values from 1; empty if the study does not use that scale.
 */
function getScaleLabels(index, scale) {
    if (scale === "grades") return translation.conditions[index].grades;
    return Array.from({ length: pageData.confidenceLevels }, (_, level) => String(level + 1));
}

/**
 * The first present condition that lacks a required grade or confidence.
 * @param {TaskAnswer} answer
 */
export function findMissingRating(answer) {
    for (const index of pageData.conditions.keys())
        for (const scale of /** @type {const} */ (["grades", "confidences"]))
            if (answer.answers[index] === "1" && getScaleLabels(index, scale).length > 0 && answer[scale][index] < 1)
                return { index, scale };
    return null;
}

/** The conditions of one task, with their scales and guide. It edits the TaskAnswer that it is given in place. */
export class AnswerPanel {
    #container = /** @type {HTMLFieldSetElement} */ (getElement("choices"));
    #answer = createAnswer("-");
    /** @type {Task["aid"]} */
    #aid;
    #consensus = "";
    #currentIndex = 0;
    /** @type {(() => void)[]} */
    #updaters = [];
    /** @type {Map<number, Promise<string | null>>} */
    #examples = new Map();
    #onChange;

    /** @param {() => void} onChange */
    constructor(onChange) {
        this.#onChange = onChange;
        getElement("guide").hidden = !pageData.hasGuide;
        getButton("closeGuide").onclick = () => this.closeGuide();
    }

    /** Call again after the language changes. */
    createRows() {
        this.#container.replaceChildren();
        getElement("exclusiveChoices").replaceChildren();
        this.#updaters = [];
        for (const index of pageData.conditions.keys()) this.#createConditionRow(index);
        this.#createExclusiveRow("none", "N", "0");
        this.#createExclusiveRow("cannotAssess", "X", "?");
        this.selectCondition(this.#currentIndex);
    }

    /**
     * @param {TaskAnswer} answer
     * @param {Task["aid"]} aid
     * @param {string} [consensus] Shows the feedback and prevents changes.
     */
    setAnswer(answer, aid, consensus = "") {
        this.#answer = answer;
        this.#aid = aid;
        this.#consensus = consensus;
        this.#update();
        if (consensus) this.#container.querySelector(".incorrect")?.scrollIntoView({ block: "nearest" });
        else this.#container.scrollTop = 0;
    }

    /** @param {number} index */
    selectCondition(index, shouldFocus = false) {
        this.#currentIndex = index;
        this.#update();
        if (shouldFocus) {
            const button = getButton(`condition-${pageData.conditions[index].id}`);
            button.focus();
            button.parentElement?.scrollIntoView({ block: "nearest" });
        }
        if (pageData.hasGuide) this.#showGuide(index);
    }

    /** @returns {boolean} Whether the guide was open as a pop-up. */
    closeGuide() {
        if (!getElement("guide").classList.contains("open")) return false;
        getElement("guide").classList.remove("open");
        this.selectCondition(this.#currentIndex, true);
        return true;
    }

    /**
     * @param {KeyboardEvent} event
     * @returns {boolean} Whether the key is one of the panel's.
     */
    handleKey({ key, code, repeat }) {
        const step = Number(key === "ArrowDown") - Number(key === "ArrowUp");
        if (step) {
            this.selectCondition(clamp(this.#currentIndex + step, 0, pageData.conditions.length - 1), true);
            return true;
        }
        const findCondition = (/** @type {string | undefined} */ character) =>
            pageData.conditions.findIndex((condition) => condition.key === character);
        // The physical key covers layouts whose digits need Shift.
        const index = Math.max(findCondition(key.toUpperCase()), findCondition(/^Digit(\d)$/.exec(code)?.[1]));
        /** @type {Record<string, () => void>} */
        const actions = {
            " ": () => this.#toggleCondition(this.#currentIndex),
            n: () => getButton("none").click(),
            x: () => getButton("cannotAssess").click(),
            "[": () => this.#stepScale("grades", -1),
            "]": () => this.#stepScale("grades", 1),
            ",": () => this.#stepScale("confidences", -1),
            ".": () => this.#stepScale("confidences", 1),
        };
        const action = actions[key.toLowerCase()] ?? (index >= 0 ? () => this.#toggleCondition(index) : null);
        if (action && !repeat && !this.#consensus) action();
        return action !== null;
    }

    /**
     * @param {HTMLElement} parent
     * @param {string} id
     * @param {string} key
     * @param {string} name
     */
    #createRow(parent, id, key, name) {
        const row = appendElement(parent, "div", "row");
        const button = appendElement(row, "button", "choice");
        button.id = id;
        button.setAttribute("aria-keyshortcuts", key);
        appendElement(button, "kbd", "", key).setAttribute("aria-hidden", "true");
        appendElement(button, "span", "name", name);
        this.#updaters.push(() => {
            button.disabled = this.#consensus !== "";
            row.classList.toggle("has-feedback", button.disabled);
        });
        return { row, button };
    }

    /**
     * @param {string} id
     * @param {string} key
     * @param {string} value The answer that the row gives to every condition.
     */
    #createExclusiveRow(id, key, value) {
        const { button } = this.#createRow(getElement("exclusiveChoices"), id, key, translate(id));
        const isSelected = () => this.#answer.answers === createAnswer(value).answers;
        button.onclick = () => {
            Object.assign(this.#answer, createAnswer(isSelected() ? "-" : value));
            this.#notifyChange(translate(isSelected() ? "marked" : "unmarked", translate(id)));
        };
        this.#updaters.push(() => button.setAttribute("aria-pressed", String(isSelected())));
    }

    /** @param {number} index */
    #createConditionRow(index) {
        const { id, key } = pageData.conditions[index];
        const { name } = translation.conditions[index];
        const { row, button } = this.#createRow(this.#container, `condition-${id}`, key, name);
        const aidLabel = appendElement(button, "span", "aid");
        const verdictLabel = appendElement(button, "span", "verdict");
        button.onclick = () => this.#toggleCondition(index);
        button.onfocus = () => this.selectCondition(index);
        row.onpointermove = ({ pointerType, movementX, movementY }) => {
            // With a confidence scale, the current row expands, which would move the rows under the pointer.
            if (pointerType !== "mouse" || !(movementX || movementY) || index === this.#currentIndex) return;
            if (pageData.confidenceLevels === 0) this.selectCondition(index);
            else if (pageData.hasGuide) this.#showGuide(index);
        };
        if (pageData.hasGuide) {
            const info = appendElement(row, "button", "info", "?");
            info.setAttribute("aria-label", translate("definitionOf", name));
            info.onclick = () => {
                this.selectCondition(index);
                getElement("guide").classList.add("open");
                getButton("closeGuide").focus();
            };
        }
        this.#createScale(row, index, "grades");
        this.#createScale(row, index, "confidences");
        this.#updaters.push(() => {
            const given = this.#answer.answers[index];
            const aid = this.#aid?.[index];
            /** @type {Record<string, string>} */
            const verdicts = {
                11: "truePositive",
                10: "falseNegative",
                "1?": "falseNegative",
                "01": "falsePositive",
                "-1": "noConsensus",
            };
            const verdict = this.#consensus ? verdicts[this.#consensus[index] + given] : undefined;
            button.setAttribute("aria-pressed", String(given === "1"));
            row.classList.toggle("current", index === this.#currentIndex);
            row.classList.toggle("correct", verdict === "truePositive");
            row.classList.toggle("incorrect", verdict === "falseNegative" || verdict === "falsePositive");
            verdictLabel.hidden = !verdict;
            verdictLabel.textContent = verdict ? translate(verdict) : "";
            aidLabel.hidden = !aid;
            aidLabel.classList.toggle("positive", aid?.present === true);
            aidLabel.textContent = aid
                ? translate(aid.present ? "modelPresent" : "modelAbsent") +
                  (aid.percent === null ? "" : ` ${aid.percent}%`)
                : "";
        });
    }

    /**
     * @param {HTMLElement} row
     * @param {number} index
     * @param {Scale} scale
     */
    #createScale(row, index, scale) {
        const labels = getScaleLabels(index, scale);
        if (labels.length === 0) return;
        const group = appendElement(row, "fieldset", "scale");
        group.setAttribute("aria-label", `${translation.conditions[index].name}: ${translate(scale)}`);
        appendElement(group, "span", "", translate(scale));
        const buttons = labels.map((label, labelIndex) => {
            const button = appendElement(group, "button", "", label);
            button.id = `${scale}-${pageData.conditions[index].id}-${labelIndex + 1}`;
            button.onclick = () => this.#setScale(index, scale, labelIndex + 1);
            return button;
        });
        this.#updaters.push(() => {
            const [given, value] = [this.#answer.answers[index], this.#answer[scale][index]];
            const isRatedAbsence =
                scale === "confidences" && given === "0" && (value > 1 || index === this.#currentIndex);
            group.hidden = given !== "1" && !isRatedAbsence;
            const selectedValue = isRatedAbsence ? Math.max(value, 1) : value;
            for (const [buttonIndex, button] of buttons.entries())
                button.setAttribute("aria-pressed", String(buttonIndex + 1 === selectedValue));
        });
    }

    /** @param {number} index */
    #toggleCondition(index) {
        const answer = this.#answer;
        const isPresent = answer.answers[index] !== "1";
        const values = [...answer.answers].map((value) => (value === "1" ? "1" : "0"));
        values[index] = isPresent ? "1" : "0";
        answer.answers = values.includes("1") ? values.join("") : createAnswer("-").answers;
        answer.grades[index] = answer.confidences[index] = -1;
        this.selectCondition(index, true);
        this.#notifyChange(translate(isPresent ? "marked" : "unmarked", translation.conditions[index].name));
    }

    /**
     * @param {Scale} scale
     * @param {number} step
     */
    #stepScale(scale, step) {
        const index = this.#currentIndex;
        const given = this.#answer.answers[index];
        const levelCount = getScaleLabels(index, scale).length;
        if (levelCount === 0 || !(given === "1" || (given === "0" && scale === "confidences"))) return;
        const value = Math.max(this.#answer[scale][index], given === "0" ? 1 : 0);
        this.#setScale(index, scale, value === 0 && step < 0 ? levelCount : clamp(value + step, 1, levelCount));
    }

    /**
     * @param {number} index
     * @param {Scale} scale
     * @param {number} value
     */
    #setScale(index, scale, value) {
        this.#answer[scale][index] = value;
        this.#notifyChange(`${translate(scale)}: ${getScaleLabels(index, scale)[value - 1]}`);
    }

    /** @param {string} announcement For screen readers. */
    #notifyChange(announcement) {
        this.#update();
        setText("announcement", announcement);
        this.#onChange();
    }

    #update() {
        for (const update of this.#updaters) update();
    }

    /** @param {number} index */
    async #showGuide(index) {
        const { name, definition } = translation.conditions[index];
        const image = /** @type {HTMLImageElement} */ (getElement("guideExample"));
        setText("guideName", name);
        setText("guideDefinition", definition);
        if (image.alt === name) return;
        image.alt = name;
        getElement("guideFigure").hidden = true;
        if (!this.#examples.has(index)) this.#examples.set(index, loadResource(`example/${index}`));
        const url = await this.#examples.get(index);
        if (!url || image.alt !== name) return;
        image.src = url;
        getElement("guideFigure").hidden = false;
    }
}
