/** @import { TaskAnswer } from "./types.js" */
import { pageData } from "./dom.js";
import { StoredValue } from "./storage.js";

/** @typedef {{queue: number[], attemptedCases: number[], firstAttemptCorrectCount: number}} PracticeState */

/**
 * Conditions without a consensus are not compared.
 * @param {string} answers
 * @param {string} consensus
 */
export function matchesConsensus(answers, consensus) {
    return [...consensus].every((expected, index) => expected === "-" || expected === answers[index]);
}

/** A queue of cases in which a missed case returns later, until it is answered correctly. Nothing leaves the browser. */
export class PracticeSession {
    static #requeueDistance = 5;
    #state = new StoredValue(pageData.storageKey, PracticeSession.#createState());

    /** @returns {PracticeState} */
    static #createState() {
        return { queue: [...pageData.cases.keys()], attemptedCases: [], firstAttemptCorrectCount: 0 };
    }

    get state() {
        return this.#state.read();
    }

    restart() {
        this.#state.write(PracticeSession.#createState());
    }

    getResumeIndex() {
        return this.state.queue[0] ?? pageData.cases.length;
    }

    getNextIndex() {
        return this.getResumeIndex();
    }

    /** @param {number} index */
    getPrefetchIndices(index) {
        return [index, ...this.state.queue.slice(0, 3)];
    }

    /**
     * @param {number} index
     * @param {TaskAnswer[]} answers
     */
    saveCase(index, [{ answers }]) {
        const state = this.state;
        const isCorrect = matchesConsensus(answers, pageData.cases[index].consensus ?? "");
        state.queue = state.queue.filter((other) => other !== index);
        if (!isCorrect) state.queue.splice(PracticeSession.#requeueDistance, 0, index);
        if (!state.attemptedCases.includes(index)) {
            state.attemptedCases.push(index);
            state.firstAttemptCorrectCount += Number(isCorrect);
        }
        this.#state.write(state);
        return null;
    }
}
