#include "core/formats/annotations/labelme.h"

#include "core/domain/fdi.h"
#include "core/domain/implant_verdict.h"
#include "core/formats/annotations/class_names.h"
#include "core/formats/annotations/json_fields.h"
#include "core/formats/annotations/shape_rasterizer.h"
#include "core/imaging/mask_image.h"
#include "core/imaging/outline.h"
#include "core/imaging/radiograph.h"

#include <QByteArray>
#include <set>

namespace pantomo {
namespace {

/// Accepts a data URL too.
std::string decodeBase64(const nlohmann::json& value) {
    std::string_view text = value.get_ref<const std::string&>();
    if (text.starts_with("data:"))
        text.remove_prefix(text.find(',') + 1);
    return QByteArray::fromBase64(QByteArrayView(text).toByteArray()).toStdString();
}

void readLabelMeMask(const nlohmann::json& entry, LabelledShape& shape, ShapeRasterizer& rasterizer) {
    Polygon points;
    for (const nlohmann::json& point : json::getRequired(entry, "points"))
        points.emplace_back(json::number(point.at(0)), json::number(point.at(1)));
    const nlohmann::json& statedType = json::getOptional(entry, "shape_type");
    const std::string type = statedType.is_string() ? plainName(json::text(statedType)) : "polygon";
    const cv::Size image = rasterizer.getImageSize();
    if (type == "rectangle" && points.size() == 2)
        points = boxPolygon({points[0], points[1]});
    if (type == "polygon" || type == "rectangle" || type == "orientedrectangle" || type == "rotation") {
        rasterizer.fill(shape, {points});
    } else if (type.starts_with("point") || type.starts_with("line")) {
        rasterizer.mark(shape, points, type.starts_with("line"));
    } else if (type == "circle") {
        const double radius = cv::norm(points.at(1) - points.at(0));
        const cv::Rect2d around(points[0].x - radius - 1, points[0].y - radius - 1, 2 * radius + 2, 2 * radius + 2);
        shape.mask = rasterizer.admit(maskWhere(fillPolygons({boxPolygon(around)}, image).box(), [&](int x, int y) {
            return cv::norm(cv::Point2d(x + 0.5, y + 0.5) - points[0]) <= radius;
        }));
    } else if (type == "mask") {
        const Mask patch = toMask(decodeRadiograph(decodeBase64(json::getRequired(entry, "mask")), "mask").pixels > 0,
                                  {cvFloor(points.at(0).x), cvFloor(points.at(0).y)});
        shape.mask = rasterizer.admit(maskWhere(intersection(patch.box(), {0, 0, image.width, image.height}),
                                                [&](int x, int y) { return patch.contains(x, y); }));
    } else {
        throw Error("the shape type '%1' is unknown", type);
    }
}

/// Reads everything but the geometry.
LabelledShape readLabelMeClass(const nlohmann::json& entry) {
    LabelledShape shape{json::text(json::getRequired(entry, "label"))};
    json::applyAttributes(json::getOptional(entry, "flags"), shape);
    json::applyAttributes(json::getOptional(entry, "attributes"), shape);
    if (const nlohmann::json& group = json::getOptional(entry, "group_id"); !group.is_null())
        shape.group = json::text(group);
    return shape;
}

bool hasTwoDigitNumber(const std::string& label) {
    const auto areDigits = [](char first, char second) {
        return first >= '0' && first <= '9' && second >= '0' && second <= '9';
    };
    return std::ranges::adjacent_find(label, areDigits) != label.end();
}

bool isFdiGroup(const std::string& group) {
    return group.size() == 2 && hasTwoDigitNumber(group) && fdi::isValid(std::stoi(group));
}

/// The group ids that may be tooth numbers: those of groups in which no label has a number.
std::set<std::string> findUnnumberedGroups(const std::vector<LabelledShape>& shapes) {
    std::set<std::string> groups;
    for (const LabelledShape& shape : shapes)
        if (!shape.group.empty())
            groups.insert(shape.group);
    for (const LabelledShape& shape : shapes)
        if (hasTwoDigitNumber(shape.name))
            groups.erase(shape.group);
    return groups;
}

std::vector<LabelledShape> readLabelMeShapes(const Path& file, cv::Size image, bool hasNumberedGroups) {
    const nlohmann::json document = json::parseLabelFile(file);
    std::vector<LabelledShape> shapes;
    ShapeRasterizer rasterizer(image);
    try {
        for (const nlohmann::json& entry : json::getRequired(document, "shapes")) {
            LabelledShape shape = readLabelMeClass(entry);
            readLabelMeMask(entry, shape, rasterizer);
            shapes.push_back(std::move(shape));
        }
    } catch (const std::exception& error) {
        throw Error("%1, shape %2: %3", file, shapes.size() + 1, describeReadError(error));
    }
    const std::set<std::string> groups = hasNumberedGroups ? findUnnumberedGroups(shapes) : std::set<std::string>();
    for (LabelledShape& shape : shapes)
        if (groups.contains(shape.group) && isFdiGroup(shape.group))
            shape.name += ' ' + shape.group;
    return shapes;
}

class LabelMeSetBuilder {
public:
    void add(const Path& file) {
        const nlohmann::json document = json::parseLabelFile(file);
        try {
            std::vector<LabelledShape> shapes;
            for (const nlohmann::json& entry : json::getRequired(document, "shapes"))
                shapes.push_back(readLabelMeClass(entry));
            LabelledImage image{.directory = file.parent_path(),
                                .size = json::getImageSize(document, "imageWidth", "imageHeight"),
                                .shapeCount = shapes.size(),
                                .isMirrored =
                                    json::getOptional(json::getOptional(document, "flags"), "mirrored") == true};
            if (const nlohmann::json& data = json::getOptional(document, "imageData");
                data.is_string() && !data.get_ref<const std::string&>().empty())
                image.readEmbeddedImage = [file] { return decodeBase64(json::parseLabelFile(file).at("imageData")); };
            if (!json::getOptional(document, "imagePath").is_null() || !image.readEmbeddedImage)
                image.statedPath = json::path(json::getRequired(document, "imagePath"));
            if (!image.statedPath.has_filename())
                image.statedPath = file.stem();
            image.shapes = [file, hasNumberedGroups = hasNumberedGroups_](cv::Size size) {
                return readLabelMeShapes(file, size, *hasNumberedGroups);
            };
            countClasses(shapes);
            set.images.push_back(std::move(image));
        } catch (const std::exception& error) {
            throw Error("%1: this is not a usable LabelMe file: %2", file, describeReadError(error));
        }
    }

    void finish() {
        std::set<int> numbers;
        for (const auto& [labelAndGroup, count] : groupedCounts_)
            numbers.insert(static_cast<int>(std::clamp(parseNumber(labelAndGroup.second).value_or(0), 0.0, 1000.0)));
        const auto fdiCount = std::ranges::count_if(numbers, fdi::isValid);
        *hasNumberedGroups_ = areFdiNumbers(numbers) && 2 * fdiCount > std::ssize(numbers);
        for (const auto& [labelAndGroup, count] : groupedCounts_) {
            const auto& [label, group] = labelAndGroup;
            const std::string name =
                *hasNumberedGroups_ && isFdiGroup(group) ? std::string(label).append(" ").append(group) : label;
            set.countClass(name, count);
            labels_.insert(name);
        }
        set.classes.assign(labels_.begin(), labels_.end());
    }

    LabelledSet set;

private:
    void countClasses(const std::vector<LabelledShape>& shapes) {
        const std::set<std::string> groups = findUnnumberedGroups(shapes);
        for (const LabelledShape& shape : shapes) {
            if (groups.contains(shape.group)) {
                ++groupedCounts_[{shape.name, shape.group}];
            } else {
                set.countClass(shape.name);
                labels_.insert(shape.name);
            }
            for (const std::string& name : shape.findings)
                set.countClass(name);
            for (const std::string& name : shape.denied)
                set.countClass(name, 0);
        }
    }

    std::set<std::string> labels_;
    std::map<std::pair<std::string, std::string>, std::size_t> groupedCounts_;
    std::shared_ptr<bool> hasNumberedGroups_ = std::make_shared<bool>(false);
};

} // namespace

LabelledSet readLabelMe(const std::vector<Path>& files) {
    LabelMeSetBuilder builder;
    for (const Path& file : files) {
        try {
            builder.add(file);
            builder.set.summary.addImported(ImportSummary::Unit::File);
        } catch (const Error& error) {
            builder.set.summary.add(ImportSummary::Unit::File, ImportSummary::Outcome::Failed,
                                    message("the label file cannot be read"), error.what());
        }
    }
    builder.finish();
    return std::move(builder.set);
}

bool isLabelMe(const Path& file) {
    return json::containsKey(file, "shapes") &&
           (json::containsKey(file, "imagePath") || json::containsKey(file, "imageData"));
}

std::string labelMeText(const Analysis& teeth, const Review& review, const std::string& imageName,
                        const std::vector<std::string>& imageFlags) {
    nlohmann::json documentFlags = nlohmann::json::object();
    for (const std::string& flag : imageFlags)
        documentFlags[flag] = true;
    nlohmann::json shapes = nlohmann::json::array();
    for (const Tooth& tooth : teeth.teeth) {
        nlohmann::json flags = nlohmann::json::object();
        for (const auto& [finding, verdict] : review.verdicts)
            if (finding.tooth == tooth.number && verdict != Verdict::Unsure && finding.condition != implantFinding)
                flags[finding.condition] = verdict == Verdict::Present;
        for (const Outline& outline : simpleOutlines(tooth.mask)) {
            nlohmann::json points = nlohmann::json::array();
            for (const cv::Point2f& point : outline)
                points.push_back({point.x, point.y});
            shapes.push_back({{"label", toothClassName(tooth.number)},
                              {"points", points},
                              {"group_id", tooth.number},
                              {"shape_type", "polygon"},
                              {"flags", flags}});
        }
    }
    const nlohmann::json document = {
        {"version", "5.5.0"},   {"flags", documentFlags},      {"shapes", shapes},         {"imagePath", imageName},
        {"imageData", nullptr}, {"imageHeight", teeth.height}, {"imageWidth", teeth.width}};
    return document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

} // namespace pantomo
