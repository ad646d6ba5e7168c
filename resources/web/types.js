// The JSON that core/features/study/web writes into the page, and the records that the page returns.

/**
 * @typedef {object} TaskAnswer One value per condition.
 * @property {string} answers "1" present, "0" absent, "?" cannot assess, "-" unanswered.
 * @property {number[]} grades -1 where none was chosen.
 * @property {number[]} confidences -1 where none was chosen.
 */

/** @typedef {[x: number, y: number, width: number, height: number]} Box In image pixels. */

/**
 * @typedef {object} Task One tooth to assess.
 * @property {string} token
 * @property {number} tooth The FDI number, or 0 if it is hidden.
 * @property {Box | null} target Only on a whole radiograph.
 * @property {TaskAnswer | null} answer
 * @property {number} milliseconds
 * @property {({present: boolean, percent: number | null} | null)[]} [aid] Only in an aided arm.
 */

/**
 * @typedef {object} Case One image and its tasks.
 * @property {boolean} isPractice
 * @property {Task[]} tasks
 * @property {string} [consensus] Only in the practice mode; in the notation of TaskAnswer.answers.
 */

/**
 * @typedef {object} Translation
 * @property {string} tag BCP 47.
 * @property {string} name
 * @property {Record<string, string>} texts
 * @property {{name: string, definition: string, grades: string[]}[]} conditions
 */

/**
 * @typedef {object} PageData
 * @property {"package" | "server" | "practice"} mode
 * @property {string} storageKey
 * @property {string} study
 * @property {string} reader
 * @property {boolean} isSynthetic
 * @property {boolean} isClosed
 * @property {boolean} hasGuide
 * @property {boolean} hasWholeImage
 * @property {boolean} isWholeRadiograph
 * @property {number} confidenceLevels 0 if confidence is not rated.
 * @property {string} instruction
 * @property {number} session
 * @property {number} sessionCount
 * @property {string} opensAt The end of the washout in UTC, or empty.
 * @property {{id: string, key: string}[]} conditions
 * @property {Case[]} cases
 * @property {Translation[]} translations English first.
 * @property {string[]} [teachingPages] Relative URLs of the feedback and practice pages.
 */

/** @typedef {TaskAnswer & {token: string, task: string, milliseconds: number}} ResponseRecord */

/**
 * @typedef {object} EncodedImage
 * @property {number} width
 * @property {number} height
 * @property {8 | 16} bitDepth
 * @property {[low: number, high: number]} window
 * @property {Box | null} target
 * @property {string} pixels
 */

/**
 * @typedef {Omit<EncodedImage, "pixels"> &
 *   {samples: Uint16Array, enhancedSamples?: Uint16Array, contentBox: Box, initialCanvas: HTMLCanvasElement}
 * } DecodedImage
 */

export {};
