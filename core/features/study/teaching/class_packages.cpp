#include "core/features/study/teaching/class_packages.h"

#include "core/base/folder_walk.h"
#include "core/base/ids.h"
#include "core/base/output.h"
#include "core/base/qt/convert.h"
#include "core/features/study/package.h"
#include "core/features/study/web/html_package.h"
#include "core/features/study/web/page_image.h"
#include "core/project/storage/output_log.h"

#include <QFile>
#include <QRegularExpression>
#include <set>

namespace pantomo {
namespace {

enum class ReplyFormat { AnswersFile, DesktopPackage, HtmlPage, Other };

/// By content first, because mail programs and learning platforms rename files.
ReplyFormat detectReplyFormat(const Path& file) {
    QFile input(pathToQt(file));
    const QByteArray head = input.open(QIODevice::ReadOnly) ? input.read(100) : QByteArray();
    const std::string extension = caseFolded(toUtf8(file.extension()));
    if (head.contains("pantomo-answers"))
        return ReplyFormat::AnswersFile;
    if (head.toLower().contains("<!doctype html"))
        return ReplyFormat::HtmlPage;
    if (extension == packageExtension)
        return ReplyFormat::DesktopPackage;
    return extension == ".json" ? ReplyFormat::AnswersFile : ReplyFormat::Other;
}

std::string describeReturnedPage() {
    return message("This is a web page, which holds no answers. Ask the reader to open their package and choose "
                   "'Save answers file'.");
}

} // namespace

std::vector<Path> makeReaderFileNames(const std::vector<StudyReader>& readers) {
    static const QRegularExpression forbidden(R"([/\\:*?"<>|\p{C}]|^\.|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$)))");
    constexpr qsizetype maxStemLength = 60;
    std::set<std::string> usedNames;
    std::vector<Path> names;
    for (const StudyReader& reader : readers) {
        const std::string stem = toQt(reader.name).replace(forbidden, "_").left(maxStemLength).toStdString();
        std::string name = stem;
        for (int suffix = 2; !usedNames.insert(caseFolded(name)).second; ++suffix)
            name = stem + " (" + std::to_string(suffix) + ')';
        names.push_back(toPath(name + ".html"));
    }
    return names;
}

void writeReaderPackage(Study& study, Id reader, const Path& file, const Progress& progress) {
    if (const std::string extension = caseFolded(toUtf8(file.extension())); extension == ".html" || extension == ".htm")
        writeHtmlPackage(study, reader, file, progress);
    else
        writePackage(study, reader, file, progress);
}

std::string PackagesResult::describe() const {
    std::string text = message("Packages written: %1.", writtenCount);
    if (!finishedReaders.empty())
        text += ' ' + message("Already finished: %1.", joined(finishedReaders));
    if (!readersInWashout.empty())
        text += ' ' + message("Still in their washout: %1.", joined(readersInWashout));
    return text;
}

PackagesResult writeAllPackages(Study& study, const Path& directory, std::optional<Group> group,
                                const Progress& progress) {
    study.requireOpen();
    const std::vector<StudyReader> people = study.people();
    const std::vector<Path> fileNames = makeReaderFileNames(people);
    OutputDirectory output(directory, {"html-packages", getOutputSource(study), Privacy::DeIdentified});
    PageImageCache images;
    PackagesResult result;
    std::vector<Id> recipients;
    for (std::size_t index = 0; index < people.size(); ++index) {
        const StudyReader& person = people[index];
        if (group.value_or(person.group) != person.group)
            continue;
        const ProjectReading reading(study, person.id);
        if (!reading.brief().opensAt.empty()) {
            result.readersInWashout.push_back(person.name);
        } else if (!reading.tasks().empty() && reading.resumePosition() == reading.tasks().size()) {
            result.finishedReaders.push_back(person.name);
        } else {
            const auto reportProgress = [&](std::size_t, std::size_t) { progress(index, people.size()); };
            output.write(fileNames[index], renderHtmlPackage(study, person.id, images, reportProgress));
            recipients.push_back(person.id);
        }
    }
    if (recipients.empty())
        throw Error("no reader has cases to read now");
    recordOutput(study.project(), "html-packages", directory);
    output.commit();
    Transaction transaction(study.project().database());
    for (const Id reader : recipients)
        study.notePackage(reader);
    transaction.commit();
    result.writtenCount = recipients.size();
    return result;
}

MergeResult mergeReply(Project& project, const Path& file, OnConflict rule) {
    const ReplyFormat format = detectReplyFormat(file);
    if (format == ReplyFormat::HtmlPage)
        throw Error("%1: %2", file, describeReturnedPage());
    return format == ReplyFormat::AnswersFile ? mergeAnswersFile(project, file, rule)
                                              : mergePackage(project, file, rule);
}

RepliesResult mergeReplies(Project& project, const Path& directory, OnConflict rule, const Progress& progress) {
    using Outcome = ImportSummary::Outcome;
    const std::vector<Path> files = filesUnder(directory, [&directory](const Path& file) {
        return std::ranges::none_of(file.lexically_relative(directory),
                                    [](const Path& part) { return toUtf8(part).starts_with('.'); });
    });
    RepliesResult result;
    for (std::size_t index = 0; index < files.size(); ++index) {
        progress(index, files.size());
        const auto count = [&](Outcome outcome, const std::string& reason) {
            result.files.add(ImportSummary::Unit::File, outcome, reason,
                             toUtf8(files[index].lexically_relative(directory)));
        };
        if (detectReplyFormat(files[index]) == ReplyFormat::Other) {
            count(Outcome::Skipped, message("This is neither an answers file nor a reader package."));
            continue;
        }
        try {
            const MergeResult merged = mergeReply(project, files[index], rule);
            result.total.added += merged.added;
            result.total.revised += merged.revised;
            result.total.known += merged.known;
            result.total.withdrawn += merged.withdrawn;
            result.total.conflicts.append_range(merged.conflicts);
            count(Outcome::Imported, {});
            for (const std::string& conflict : merged.conflicts)
                count(Outcome::Warning, conflict);
        } catch (const Error& error) {
            std::string_view reason = error.what();
            if (const std::string prefix = message("%1: %2", files[index], ""); reason.starts_with(prefix))
                reason.remove_prefix(prefix.size());
            count(Outcome::Failed, std::string(reason));
        }
    }
    if (files.empty())
        throw Error("%1: this directory holds no replies", directory);
    return result;
}

} // namespace pantomo
