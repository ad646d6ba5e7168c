import {
    appendElement,
    getButton,
    getElement,
    pageData,
    selectLanguage,
    setText,
    translate,
    translation,
} from "./dom.js";
import { PracticeSession } from "./practice.js";
import { ReadingView } from "./reading.js";
import { isAnswered, StudySession } from "./session.js";
import { StoredValue } from "./storage.js";

const { cases, mode } = pageData;
const session = mode === "practice" ? new PracticeSession() : new StudySession();
const view = new ReadingView(session, renderStatus);
const preferredLanguage = new StoredValue("language", "");
const isBrowserSupported = "DecompressionStream" in globalThis && "structuredClone" in globalThis;

function getCompletedCount() {
    return session instanceof PracticeSession
        ? cases.length - session.state.queue.length
        : cases.filter(isAnswered).length;
}

function getHeading() {
    if (!view.isOpen) return "Pantomo";
    if (mode === "practice") return translate("practiceRemaining", cases.length - getCompletedCount());
    const practiceCount = cases.filter(({ isPractice }) => isPractice).length;
    const { isPractice, tasks } = cases[view.caseIndex];
    const position = isPractice
        ? translate("practicePosition", view.caseIndex + 1, practiceCount)
        : translate("casePosition", view.caseIndex + 1 - practiceCount, cases.length - practiceCount);
    return tasks[0].tooth && !pageData.isWholeRadiograph ? translate("withTooth", position, tasks[0].tooth) : position;
}

function getTimeLeft() {
    const times = cases
        .map(({ tasks }) => tasks.reduce((sum, { milliseconds }) => sum + milliseconds, 0))
        .filter((milliseconds) => milliseconds > 0)
        .sort((first, second) => first - second);
    const minutes = Math.ceil(((cases.length - getCompletedCount()) * times[times.length >> 1]) / 60000);
    return times.length >= 3 && minutes > 0 ? translate("timeLeft", minutes) : "";
}

function getWarning() {
    if (!isBrowserSupported) return translate("browserUnsupported");
    if (session instanceof PracticeSession) return "";
    if (session.refusal)
        return translate(session.refusal) + (session.loggedCount > 0 ? ` ${translate("unsentAnswers")}` : "");
    if (!session.isPersistent) return translate(mode === "server" ? "noStorageServer" : "noStoragePackage");
    return session.isOffline ? translate("offline") : "";
}

function getSummary() {
    const completedCount = getCompletedCount();
    if (pageData.opensAt) return translate("washout", new Date(pageData.opensAt).toLocaleString(translation.tag));
    if (session instanceof PracticeSession) {
        const { firstAttemptCorrectCount, attemptedCases } = session.state;
        const score =
            attemptedCases.length > 0
                ? translate("practiceScore", firstAttemptCorrectCount, attemptedCases.length)
                : "";
        return `${translate("practiceRemaining", cases.length - completedCount)}. ${score}`;
    }
    if (cases.length === 0) return "";
    if (completedCount < cases.length || session.refusal)
        return translate("answeredCount", completedCount, cases.length);
    if (mode === "package") return translate("finishedPackage");
    return translate(session.loggedCount > 0 ? "finishedUploading" : "finishedServer");
}

function getExplanation() {
    if (mode === "practice") return translate("explainPractice");
    if (cases.length === 0 || pageData.isClosed) return "";
    if (getCompletedCount() === cases.length)
        return pageData.session < pageData.sessionCount ? translate("anotherSession") : "";
    const sentences = [translate(mode === "package" ? "explainPackage" : "explainServer")];
    if (pageData.confidenceLevels > 0) sentences.push(translate("explainConfidence", pageData.confidenceLevels));
    return sentences.join(" ");
}

function renderOverview() {
    const completedCount = getCompletedCount();
    const isFinished = completedCount === cases.length;
    const study = session instanceof StudySession ? session : null;
    const canExport =
        study !== null && study.loggedCount > 0 && (mode === "package" || study.isOffline || study.refusal !== "");
    const finishedKey = study ? "review" : "practiceAgain";
    setText("title", pageData.study);
    setText(
        "session",
        [
            pageData.reader,
            pageData.sessionCount > 1 ? translate("session", pageData.session, pageData.sessionCount) : "",
        ]
            .filter(Boolean)
            .join(" · "),
    );
    setText("summary", getSummary());
    setText("instruction", isFinished ? "" : pageData.instruction);
    setText("explanation", getExplanation());
    setText("start", translate(isFinished ? finishedKey : completedCount > 0 ? "continue" : "start"));
    setText(
        "encryption",
        mode === "server" ? translate(location.protocol === "https:" ? "encrypted" : "unencrypted") : "",
    );
    const isSessionOver =
        cases.length === 0 || (isFinished && mode === "server" && pageData.session < pageData.sessionCount);
    getButton("start").hidden = !isBrowserSupported || isSessionOver || Boolean(study?.refusal);
    getButton("start").classList.toggle("primary", !isFinished || study === null);
    getButton("export").hidden = !canExport;
    getButton("export").classList.toggle("primary", isFinished);
    getButton("import").hidden = mode !== "package";
    getElement("keys").hidden = getButton("start").hidden;
}

function renderStatus() {
    if (session instanceof StudySession && session.refusal && view.isOpen) {
        view.showCase(cases.length);
        return;
    }
    const progress = /** @type {HTMLProgressElement} */ (getElement("progress"));
    progress.max = Math.max(1, cases.length);
    progress.value = getCompletedCount();
    document.body.classList.toggle("is-reading", view.isOpen);
    getButton("pause").hidden = !view.isOpen;
    setText("heading", getHeading());
    setText("timeLeft", getTimeLeft());
    setText("warning", getWarning());
    if (session instanceof StudySession && mode === "server" && progress.value > 0)
        setText(
            "saveState",
            session.loggedCount > 0 ? translate("unsentCount", session.loggedCount) : translate("saved"),
        );
    if (!view.isOpen) renderOverview();
}

function renderKeyList() {
    const isGraded = translation.conditions.some(({ grades }) => grades.length > 0);
    const entries = [
        ["1 2 3 …", "keyCondition"],
        ["N", "none"],
        ["X", "cannotAssess"],
        ["Enter", "keyConfirm"],
        mode !== "practice" && ["Backspace", "keyBack"],
        ["↑ ↓", "keySelect"],
        [translate("spaceKey"), "keyToggle"],
        isGraded && ["[ ]", "grades"],
        pageData.confidenceLevels > 0 && [", .", "confidences"],
        pageData.isWholeRadiograph && ["PgUp PgDn", "teeth"],
        pageData.hasWholeImage && ["/", "wholeImage"],
        ["+ −", "keyZoom"],
        ["Ctrl+← ↑ → ↓", "keyPan"],
        ["← →", "contrast"],
        ["Shift+← →", "brightness"],
        ["H", "enhance"],
        ["I", "invert"],
        ["M", "marker"],
        ["F", "reset"],
        ["Esc", "pause"],
    ];
    getElement("keyList").replaceChildren();
    for (const entry of entries) {
        if (!entry) continue;
        appendElement(getElement("keyList"), "dt", "", entry[0]);
        appendElement(getElement("keyList"), "dd", "", translate(entry[1]));
    }
}

function applyLanguage() {
    selectLanguage([preferredLanguage.read(), ...navigator.languages]);
    languageSelect.value = translation.tag;
    getElement("teachingPages").replaceChildren();
    for (const name of pageData.teachingPages ?? [])
        appendElement(getElement("teachingPages"), "a", "", translate(`${name}Link`)).href =
            `${location.pathname}/${name}`;
    renderKeyList();
    view.applyLanguage();
    renderStatus();
}

function startReading() {
    if (session instanceof PracticeSession && session.state.queue.length === 0) session.restart();
    view.showCase(Math.min(session.getResumeIndex(), cases.length - 1));
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
    if (event.metaKey || (event.altKey && !event.ctrlKey) || event.target === languageSelect) return;
    const canStart = !view.isOpen && !getButton("start").hidden && !event.repeat;
    const isFinished = getCompletedCount() === cases.length;
    const isOnControl = event.target instanceof Element && event.target.closest("button, a, summary") !== null;
    if (event.key === "F1") {
        if (view.isOpen) view.showCase(cases.length);
        getElement("keys").toggleAttribute("open", true);
    } else if (canStart && !isOnControl && event.key === (isFinished ? "Backspace" : "Enter")) startReading();
    else if (!view.isOpen || !view.handleKey(event)) return;
    event.preventDefault();
}

/** @param {StudySession} study */
function connectStudySession(study) {
    const fileInput = /** @type {HTMLInputElement} */ (getElement("importFile"));
    study.onChange = renderStatus;
    getButton("export").onclick = () => study.exportAnswers();
    getButton("import").onclick = () => fileInput.click();
    fileInput.onchange = async () => {
        const text = (await fileInput.files?.[0]?.text()) ?? "";
        setText("importError", study.importAnswers(text) ? "" : translate("wrongAnswersFile"));
        fileInput.value = "";
        renderStatus();
    };
    addEventListener("beforeunload", (event) => {
        if (study.hasVolatileAnswers) event.preventDefault();
    });
}

const languageSelect = /** @type {HTMLSelectElement} */ (getElement("language"));
for (const { name, tag } of pageData.translations) languageSelect.add(new Option(name, tag));
languageSelect.onchange = () => {
    preferredLanguage.write(languageSelect.value);
    applyLanguage();
    if (view.isOpen) getElement("reading").focus();
};
if (session instanceof StudySession) connectStudySession(session);
getButton("start").onclick = startReading;
getButton("pause").onclick = () => view.showCase(cases.length);
document.addEventListener("keydown", handleKey);
getElement("identity").textContent = [pageData.reader, pageData.study].filter(Boolean).join(" · ");
getElement("synthetic").hidden = !pageData.isSynthetic;
getElement("overview").hidden = false;
applyLanguage();
