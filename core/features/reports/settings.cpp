#include "core/features/reports/settings.h"

#include "core/project/storage/project.h"

#include <charconv>

namespace pantomo::reports {

std::optional<Numbering> parseNumbering(std::string_view id) {
    if (id != "fdi" && id != "universal")
        return std::nullopt;
    return id == "fdi" ? Numbering::Fdi : Numbering::Universal;
}

Settings Settings::of(const Project& project) {
    Settings settings;
    settings.numbering = parseNumbering(project.setting("reports.numbering").value_or("auto"));
    settings.linking = project.setting("reports.linking") == "paper" ? Linking::Paper : Linking::Clauses;
    settings.useModel = project.setting("reports.method") == "model";
    settings.endpoint.url = project.setting("reports.url").value_or(localEndpoint);
    settings.endpoint.model = project.setting("reports.model").value_or("");
    if (const auto threshold = project.setting("reports.threshold"))
        std::from_chars(threshold->data(), threshold->data() + threshold->size(), settings.threshold);
    return settings;
}

void Settings::save(Project& project) const {
    remoteHost(endpoint.url); // refuses an address with a key in it
    Transaction transaction(project.database());
    project.setSetting("reports.numbering", !numbering                          ? "auto"
                                            : numbering == Numbering::Universal ? "universal"
                                                                                : "fdi");
    project.setSetting("reports.linking", linking == Linking::Paper ? "paper" : "clauses");
    project.setSetting("reports.method", useModel ? "model" : "lexicon");
    project.setSetting("reports.url", endpoint.url);
    project.setSetting("reports.model", endpoint.model);
    project.setSetting("reports.threshold", std::to_string(threshold));
    transaction.commit();
}

} // namespace pantomo::reports
