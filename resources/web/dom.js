/** @import { PageData, Translation } from "./types.js" */

/** @param {string} id */
export function getElement(id) {
    const element = document.getElementById(id);
    if (element === null) throw new Error(`The page has no element with id "${id}"`);
    return element;
}

/** @param {string} id */
export function getButton(id) {
    return /** @type {HTMLButtonElement} */ (getElement(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {HTMLElement} parent
 * @param {Tag} tag
 * @param {string} className
 * @param {string} [text]
 */
export function appendElement(parent, tag, className, text = "") {
    const element = document.createElement(tag);
    element.className = className;
    element.textContent = text;
    parent.append(element);
    return element;
}

/**
 * Hides the element if `text` is empty. Leaves equal text untouched, so that a live region does not repeat it.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
    const element = getElement(id);
    if (element.textContent !== text) element.textContent = text;
    element.hidden = text === "";
}

/** @type {PageData} */
export const pageData = JSON.parse(getElement("data").textContent ?? "");

/** @type {Translation} */
export let translation = pageData.translations[0];

/**
 * @param {string} key
 * @param {...(string | number)} values Replace %1 to %9.
 */
export function translate(key, ...values) {
    return translation.texts[key].replace(/%([1-9])/g, (_, digit) => String(values[digit - 1]));
}

/** @param {readonly string[]} preferredTags The first that has a translation is used, otherwise English. */
export function selectLanguage(preferredTags) {
    const matches = preferredTags.flatMap((tag) =>
        pageData.translations.filter((candidate) => candidate.tag.split("-")[0] === tag.split("-")[0]),
    );
    translation = matches[0] ?? pageData.translations[0];
    document.documentElement.lang = translation.tag;
    for (const element of document.querySelectorAll("[data-text]"))
        element.textContent = translate(element.getAttribute("data-text") ?? "");
    for (const element of document.querySelectorAll("[data-label]"))
        for (const attribute of ["aria-label", "title"])
            element.setAttribute(attribute, translate(element.getAttribute("data-label") ?? ""));
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
    return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
