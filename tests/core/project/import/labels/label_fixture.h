#pragma once

#include "core/formats/annotations/annotation_format.h"
#include "core/project/import/labels/import_labels.h"
#include "core/project/labels/label_resolver.h"
#include "tests/support/project/sample_case.h"

#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

namespace pantomo::test {

/// A project with the analysed sample image case1.png, and helpers that write label files and images beside it.
struct LabelFixture : SampleProject {
    using Json = nlohmann::json;
    using Unit = ImportSummary::Unit;
    using Outcome = ImportSummary::Outcome;

    Path writeText(std::string_view name, std::string_view text) const {
        Path file = scratch / name;
        create_directories(file.parent_path());
        writeFile(file, text);
        return file;
    }

    /// Different values of `grey` give different radiographs.
    Path writeImage(std::string_view name, int grey, cv::Size size = {900, 400}) const {
        std::vector<std::uint8_t> png;
        cv::imencode(".png", cv::Mat(size, CV_8U, cv::Scalar(grey)), png);
        return writeText(name, std::string(png.begin(), png.end()));
    }

    static Json makeShape(const std::string& label, const Box& box, const Json& group = {}) {
        return {{"label", label},
                {"shape_type", "rectangle"},
                {"group_id", group},
                {"points", {{box.x, box.y}, {box.right(), box.bottom()}}}};
    }

    Path writeLabelMe(const std::vector<Json>& shapes, std::string_view name = "labels.json",
                      const std::string& image = "case1.png") const {
        return writeText(name, Json{{"imagePath", image}, {"shapes", shapes}}.dump());
    }

    /// Image `i` has the id `i`, and one annotation: the tooth `teeth[i]`.
    Path writeCoco(std::string_view name, const std::vector<std::string>& images, const std::vector<int>& teeth) const {
        Json coco = {{"annotations", Json::array()}};
        for (const int tooth : {16, 21, 36, 46})
            coco["categories"].push_back({{"id", tooth}, {"name", std::to_string(tooth)}});
        for (std::size_t index = 0; index < images.size(); ++index)
            coco["images"].push_back({{"id", index}, {"file_name", images[index]}, {"width", 900}, {"height", 400}});
        for (std::size_t index = 0; index < teeth.size(); ++index) {
            const Box box = sampleBox(teeth[index]);
            coco["annotations"].push_back(
                {{"image_id", index}, {"category_id", teeth[index]}, {"bbox", {box.x, box.y, box.width, box.height}}});
        }
        return writeText(name, coco.dump());
    }

    ImportSummary import(const LabelImport& request) {
        errors.clear();
        return importLabels(project, request, readLabelledSet(request.source, request.dataSet), noProgress,
                            [this](const std::string& cause) { errors += toQt(cause) + '\n'; });
    }

    std::vector<int> getTeeth(Id radiograph) const {
        std::vector<int> numbers;
        for (const Tooth& tooth : cases.currentOutlines(radiograph).value_or(Analysis()).teeth)
            numbers.push_back(tooth.number);
        return numbers;
    }

    /// Such as "36 caries, 38 included_impacted".
    QString getLabels(Id radiograph = 1) const {
        QStringList labels;
        for (const ToothLabel& label :
             cases.labels(radiograph, LabelSource::Imported).value_or(std::vector<ToothLabel>()))
            labels << QString("%1 %2").arg(label.tooth).arg(toQt(label.condition));
        labels.sort();
        return labels.join(", ");
    }

    std::optional<bool> resolveLabel(int tooth, const std::string& condition) {
        return LabelResolver(project).resolve(cases.radiograph(1), cases.currentTeeth(1).value()).get(tooth, condition);
    }

    QString errors;
};

} // namespace pantomo::test
