#include "core/formats/annotations/coco.h"

#include "core/base/installation.h"
#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/domain/tooth_id.h"
#include "core/formats/annotations/rle.h"

#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

namespace pantomo {
namespace {

using Json = nlohmann::ordered_json;

void append(std::string& list, const Json& item) {
    list += (list.empty() ? "\n" : ",\n") + item.dump(-1, ' ', false, Json::error_handler_t::replace);
}

int categoryOf(int tooth) {
    const auto place = std::ranges::find(fdi::all(), siteOf(tooth)) - fdi::all().begin();
    return static_cast<int>(1 + place + static_cast<int>(kindOf(tooth)) * std::ssize(fdi::all()));
}

Json verdictsOn(int tooth, const Review& review) {
    Json verdicts = Json::object();
    for (const auto& [finding, verdict] : review.verdicts)
        if (finding.tooth == tooth && finding.condition != implantFinding)
            verdicts[finding.condition] = verdictId(verdict);
    return verdicts;
}

Json encodeMask(const Mask& mask, const Analysis& analysis) {
    return {{"size", {analysis.height, analysis.width}},
            {"counts", encodeRuns(mask.runs(analysis.width, analysis.height))}};
}

} // namespace

CocoWriter::CocoWriter(Path file, std::string description)
    : file_(std::move(file)), description_(std::move(description)), categories_(fdi::all().begin(), fdi::all().end()) {}

void CocoWriter::add(const Path& image, const Analysis& analysis, const Review& review, bool isMirrored) {
    const Path relative =
        absolute(image).lexically_normal().lexically_proximate(absolute(file_).lexically_normal().parent_path());
    const std::u8string name = relative.generic_u8string();
    Json entry = {{"id", ++imageCount_},
                  {"file_name", std::string(name.begin(), name.end())},
                  {"width", analysis.width},
                  {"height", analysis.height}};
    if (!analysis.model.empty())
        entry["model"] = analysis.model;
    if (analysis.caution != Caution::None)
        entry["caution"] = cautionId(analysis.caution);
    if (isMirrored)
        entry["mirrored"] = true;
    append(images_, entry);

    for (const Tooth& tooth : analysis.teeth) {
        Json conditions = Json::object();
        for (const Prediction& each : tooth.predictions) {
            conditions[each.condition] = {
                {"probability", each.probability}, {"positive", each.positive()}, {"threshold", each.threshold}};
            if (each.experimental)
                conditions[each.condition]["experimental"] = true;
            if (each.positive() && !each.outline.empty())
                conditions[each.condition]["segmentation"] = encodeMask(each.outline, analysis);
        }
        const Box& box = tooth.mask.box();
        Json annotation = {{"id", ++annotationCount_},
                           {"image_id", imageCount_},
                           {"category_id", categoryOf(tooth.number)},
                           {"iscrowd", 0},
                           {"area", tooth.mask.area()},
                           {"bbox", {box.x, box.y, box.width, box.height}},
                           {"score", tooth.score},
                           {"conditions", conditions},
                           {"segmentation", encodeMask(tooth.mask, analysis)}};
        if (Json verdicts = verdictsOn(tooth.number, review); !verdicts.empty())
            annotation["verdicts"] = std::move(verdicts);
        annotations_ +=
            (annotationCount_ == 1 ? "\n" : ",\n") + annotation.dump(-1, ' ', false, Json::error_handler_t::replace);
        categories_.insert(tooth.number);
    }
}

void CocoWriter::moveAnnotationsTo(std::ostream& spill) {
    spill << std::exchange(annotations_, {});
}

std::string CocoWriter::getText() const {
    std::ostringstream text;
    std::istringstream noSpill;
    write(text, noSpill);
    return std::move(text).str();
}

void CocoWriter::write(std::ostream& output, std::istream& spill) const {
    std::string categories;
    for (const int number : categories_)
        append(categories, {{"id", categoryOf(number)}, {"name", toothClassName(number)}, {"supercategory", "tooth"}});
    const Json info = {{"description", description_}, {"version", version()}};
    output << "{\"info\":" << info.dump() << ",\n\"categories\":[" << categories << "],\n\"images\":[" << images_
           << "],\n\"annotations\":[";
    if (spill.rdbuf()->sgetc() != std::char_traits<char>::eof()) // inserting an empty buffer would fail the stream
        output << spill.rdbuf();
    output << annotations_ << "]}\n";
}

} // namespace pantomo
