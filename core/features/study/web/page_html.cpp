#include "core/features/study/web/page_html.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/domain/stored_text.h"
#include "core/features/study/web/html.h"
#include "core/features/study/web/page_image.h"
#include "core/features/study/web/page_texts.h"

#include <QRegularExpression>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

namespace pantomo {
namespace {

using PageJson = nlohmann::json;

std::string readWebResource(const std::string& name) {
    return readFile(resourcePath("web/" + name), mebibyte);
}

/// Concatenates the ES modules in dependency order, without their imports and exports. Their top-level names must
/// therefore be distinct.
std::string bundleScripts() {
    std::string source;
    for (const char* name :
         {"dom", "image", "storage", "session", "practice", "viewer", "answer_panel", "reading", "main"})
        source += readWebResource(std::string(name) + ".js");
    const QRegularExpression moduleSyntax("^import [^;]*;\n|^export ", QRegularExpression::MultilineOption);
    return QString::fromStdString(source).remove('\r').remove(moduleSyntax).toStdString();
}

struct PageAssets {
    std::string script = bundleScripts();
    std::string style =
        readWebResource("page.css") + readWebResource("reading.css") + readWebResource("small_screens.css");
    std::string body = readWebResource("page.html");
    std::string policy = std::format("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; "
                                     "script-src {}; style-src {}",
                                     makeCspHash(script), makeCspHash(style));

    PageAssets() {
        for (const Language& language : languages()) {
            const InLanguage scope(language);
            body += "<noscript>" +
                    makeHtmlElement("p",
                                    message("This page needs JavaScript. Open it in a web browser, not in a file "
                                            "preview. On an iPad or iPhone, ask the coordinator for a link."),
                                    "notice") +
                    "</noscript>\n";
        }
    }
};

template <class Number>
std::vector<int> encodeRatings(const std::vector<Number>& values, std::size_t conditionCount) {
    std::vector<int> ratings(conditionCount, -1);
    for (std::size_t index = 0; index < std::min(values.size(), conditionCount); ++index)
        ratings[index] = static_cast<int>(values[index]);
    return ratings;
}

PageJson encodePageTask(const PageTask& task) {
    const Box& box = task.target;
    PageJson encoded{{"token", task.token},
                     {"tooth", task.tooth},
                     {"target", box.empty() ? PageJson() : PageJson{box.x, box.y, box.width, box.height}},
                     {"answer", nullptr},
                     {"milliseconds", task.milliseconds}};
    if (!task.answers.empty())
        encoded["answer"] = {{"answers", encodeAnswers(task.answers)},
                             {"grades", encodeRatings(task.grades, task.answers.size())},
                             {"confidences", encodeRatings(task.confidences, task.answers.size())}};
    for (const PageAid& aid : task.aid)
        encoded["aid"].push_back(
            isDecided(aid.answer)
                ? PageJson{{"present", aid.answer == Answer::Present},
                           {"percent", aid.probability < 0 ? PageJson() : PageJson(std::lround(100 * aid.probability))}}
                : PageJson());
    return encoded;
}

PageJson encodeTranslations(std::vector<Condition> conditions) {
    for (Condition& condition : conditions)
        condition = storedCondition(condition);
    PageJson translations;
    for (const Language& language : languages()) {
        const InLanguage scope(language);
        PageJson translation{{"tag", getLanguageTag(language)}, {"name", language.name}, {"texts", getPageTexts()}};
        for (const Condition& stored : conditions) {
            const Condition shown = shownCondition(stored);
            translation["conditions"].push_back(
                {{"name", shown.name}, {"definition", shown.definition}, {"grades", shown.grades}});
        }
        translations.push_back(std::move(translation));
    }
    return translations;
}

std::string encodePageContent(const PageContent& content) {
    PageJson encoded{{"mode", idOf(content.mode, {"package", "server", "practice"})},
                     {"storageKey", content.storageKey},
                     {"study", content.study},
                     {"reader", content.reader},
                     {"isSynthetic", content.isSynthetic},
                     {"isClosed", content.isClosed},
                     {"hasGuide", content.hasGuide},
                     {"hasWholeImage", content.hasWholeImage},
                     {"isWholeRadiograph", content.isWholeRadiograph},
                     {"confidenceLevels", content.confidenceLevels},
                     {"instruction", content.instruction},
                     {"session", content.session},
                     {"sessionCount", content.sessionCount},
                     {"opensAt", content.opensAt},
                     {"teachingPages", content.teachingPages},
                     {"translations", encodeTranslations(content.conditions)},
                     {"cases", PageJson::array()}};
    for (const Condition& condition : content.conditions)
        encoded["conditions"].push_back({{"id", condition.id}, {"key", condition.key}});
    for (const PageCase& item : content.cases) {
        PageJson encodedCase{{"isPractice", item.isPractice}};
        for (const PageTask& task : item.tasks)
            encodedCase["tasks"].push_back(encodePageTask(task));
        if (content.mode == PageMode::Practice)
            encodedCase["consensus"] = encodeAnswers(item.consensus);
        encoded["cases"].push_back(std::move(encodedCase));
    }
    // A "<" occurs only inside JSON strings, where "</script" or "<!--" would otherwise affect the HTML parser.
    return QByteArray::fromStdString(encoded.dump(-1, ' ', false, PageJson::error_handler_t::replace))
        .replace('<', "\\u003c")
        .toStdString();
}

} // namespace

std::string encodeExampleResource(const Condition& condition) {
    return '"' + getExampleDataUrl(condition.id) + '"';
}

std::string renderReadingPage(const PageContent& content, PageResources resources) {
    static const PageAssets assets;
    const bool isServed = content.mode == PageMode::Server;
    for (std::size_t index = 0; !isServed && content.hasGuide && index < content.conditions.size(); ++index)
        resources.emplace_back(std::format("example/{}", index), encodeExampleResource(content.conditions[index]));
    resources.emplace_back("data", encodePageContent(content));
    std::string html = std::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{} · Pantomo</title><style>{}</style></head>
<body>{})",
                                   assets.policy, isServed ? "; connect-src 'self'" : "", escapeHtml(content.study),
                                   assets.style, assets.body);
    for (const auto& [name, value] : resources)
        html.append(R"(<script type="application/json" id=")" + escapeHtml(name) + "\">")
            .append(value)
            .append("</script>\n");
    html.append(R"(<script type="module">)").append(assets.script).append("</script></body></html>\n");
    return html;
}

} // namespace pantomo
