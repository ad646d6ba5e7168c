#include "core/formats/annotations/yolo.h"

#include "core/base/loose_text.h"
#include "core/base/message.h"
#include "core/base/text/text_decoding.h"
#include "core/formats/annotations/shape_rasterizer.h"
#include "core/imaging/outline.h"

#include <array>
#include <charconv>
#include <sstream>

namespace pantomo {
namespace {

/// Recognises a pose row without `kpt_shape` by its visibility values, of which 2 is no coordinate.
bool hasKeypointVisibilities(const std::vector<double>& values) {
    bool hasVisible = false;
    for (std::size_t index = 7; index < values.size(); index += 3) {
        if (values[index] != 0 && values[index] != 1 && values[index] != 2)
            return false;
        hasVisible |= values[index] == 2;
    }
    return hasVisible && (values.size() - 5) % 3 == 0;
}

LabelledShape readYoloRow(std::vector<double> values, const YoloSchema& schema, ShapeRasterizer& rasterizer) {
    if (values[0] < 0 || values[0] >= static_cast<double>(schema.names.size()) || values[0] != std::floor(values[0]))
        throw Error("class %1 is not in the list of %2 names", values[0], schema.names.size());
    if (schema.keypointValueCount > 0 && values.size() != 5 && values.size() != 5 + schema.keypointValueCount)
        throw Error("there are %1 coordinates; a box with the keypoints of kpt_shape has %2", values.size() - 1,
                    4 + schema.keypointValueCount);
    if (schema.keypointValueCount > 0 || hasKeypointVisibilities(values))
        values.resize(5);
    if (values.size() < 5 || values.size() % 2 == 0)
        throw Error("there are %1 coordinates; a box has 4, and a polygon an even number from 6", values.size() - 1);
    constexpr double maxFraction = 2; // augmented shapes may reach a little outside the image
    if (std::any_of(values.begin() + 1, values.end(), [](double value) { return std::abs(value) > maxFraction; }))
        throw Error("the coordinates must be fractions of the image size, from 0 to 1");
    const cv::Size image = rasterizer.getImageSize();
    Polygon points;
    for (std::size_t index = 1; index < values.size(); index += 2)
        points.emplace_back(values[index] * image.width, values[index + 1] * image.height);
    if (points.size() == 2)
        points = boxPolygon({points[0] - points[1] / 2, points[0] + points[1] / 2});
    LabelledShape shape{schema.names[static_cast<std::size_t>(values[0])]};
    rasterizer.fill(shape, {points});
    return shape;
}

} // namespace

std::string yoloRow(int classIndex, const Mask& mask, YoloForm form, cv::Size image) {
    const Box& box = mask.box();
    const cv::Point2f size(static_cast<float>(box.width), static_cast<float>(box.height));
    std::string row = std::to_string(classIndex);
    for (const cv::Point2d point : form == YoloForm::Polygons
                                       ? exactOutline(mask)
                                       : Outline{cv::Point2f(cv::Point(box.x, box.y)) + size / 2, size}) {
        for (const double share : {point.x / image.width, point.y / image.height}) {
            std::array<char, 16> digits{' '};
            row.append(
                digits.data(),
                std::to_chars(&digits[1], digits.data() + digits.size(), share, std::chars_format::fixed, 6).ptr);
        }
    }
    return row + '\n';
}

std::string yoloDescription(const std::vector<std::string>& names, const std::set<std::string>& splitDirectories,
                            const std::string& comment) {
    std::string text = "# " + comment + '\n';
    for (const std::string split : {"train", "val", "test"})
        if (splitDirectories.contains(split))
            text.append(split).append(": images/").append(split).append("\n");
    text += "names:\n";
    for (std::size_t index = 0; index < names.size(); ++index)
        text += "  " + std::to_string(index) + ": '" + names[index] + "'\n";
    return text;
}

Path yoloLabelFile(const Path& image) {
    std::vector<Path> parts(image.begin(), image.end());
    if (const auto folder = std::find(parts.rbegin(), parts.rend(), "images"); folder != parts.rend())
        *folder = "labels";
    Path labels;
    for (const Path& part : parts)
        labels /= part;
    return labels.replace_extension(".txt");
}

std::vector<std::string> readYoloLines(const Path& file) {
    const std::string text = readTextFile(file, 16 * mebibyte);
    const char separator = text.contains('\n') ? '\n' : '\r';
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line, separator);)
        lines.emplace_back(trimmed(std::string_view(line).substr(0, line.find_last_not_of('\r') + 1)));
    return lines;
}

std::vector<LabelledShape> readYoloShapes(const Path& labelFile, const YoloSchema& schema, cv::Size image) {
    std::vector<LabelledShape> shapes;
    ShapeRasterizer rasterizer(image);
    int lineNumber = 0;
    for (const std::string& line : readYoloLines(labelFile)) {
        ++lineNumber;
        if (line.empty() || line.starts_with('#'))
            continue;
        try {
            std::vector<double> values;
            std::istringstream row(line);
            for (std::string word; row >> word;) {
                const auto value = parseNumber(word);
                if (!value)
                    throw Error("'%1' is not a number", word.substr(0, 40));
                values.push_back(*value);
            }
            if (!values.empty())
                shapes.push_back(readYoloRow(std::move(values), schema, rasterizer));
        } catch (const Error& error) {
            throw Error("%1, line %2: %3", labelFile, lineNumber, error.what());
        }
    }
    return shapes;
}

} // namespace pantomo
