#include "core/features/study/web/html_package.h"

#include "core/base/output.h"
#include "core/features/study/web/page_html.h"
#include "core/features/study/web/page_image.h"
#include "core/features/study/web/page_reading.h"
#include "core/project/storage/output_log.h"

#include <format>
#include <map>

namespace pantomo {

std::string renderHtmlPackage(const Study& study, Id reader, PageImageCache& images, const Progress& progress) {
    const PageReading reading(study, reader);
    reading.requirePackable();
    const PageContent content = reading.getContent(PageMode::Package);
    PageResources resources;
    std::map<std::vector<std::uint8_t>, std::string> resourceNames; // of the first use of each PNG
    const auto addImage = [&](const std::string& name, const std::optional<Crop>& image) {
        if (!image)
            return;
        const auto [first, isNew] = resourceNames.try_emplace(image->png, name);
        resources.emplace_back(name,
                               isNew ? images.encode(*image) : encodeImageReference(first->second, image->target));
    };
    for (std::size_t index = 0; index < content.cases.size(); ++index) {
        progress(index, content.cases.size());
        const std::string& token = content.cases[index].tasks.front().token;
        addImage("image/" + token, reading.getImage(PageReading::ImageKind::Case, token));
        addImage("whole/" + token, reading.getImage(PageReading::ImageKind::WholeRadiograph, token));
    }
    return renderReadingPage(content, std::move(resources));
}

void writeHtmlPackage(Study& study, Id reader, const Path& file, const Progress& progress) {
    OutputFile output(file,
                      {"html-package", std::format("{}/{}", getOutputSource(study), reader), Privacy::DeIdentified});
    PageImageCache images;
    const std::string html = renderHtmlPackage(study, reader, images, progress);
    recordOutput(study.project(), "html-package", file);
    output.write(html);
    study.notePackage(reader);
}

MergeResult mergeAnswersFile(Project& project, const Path& file, OnConflict rule) {
    const std::string text = readFile(file, AnswersFile::maxSize);
    try {
        return mergeAnswers(project, parseAnswersFile(text), rule);
    } catch (const Error& error) {
        throw Error("%1: %2", file, error.what());
    }
}

std::string getOutputSource(const Study& study) {
    return std::format("{}/{}", study.project().getUuid(), study.id());
}

} // namespace pantomo
