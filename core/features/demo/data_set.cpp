#include "core/features/demo/data_set.h"

#include "core/domain/condition.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/yolo.h"
#include "core/imaging/synthetic/panoramic.h"

#include "core/base/ids.h"
#include "core/base/look_ahead.h"
#include "core/base/output.h"
#include "core/imaging/png_file.h"
#include <algorithm>
#include <format>

namespace pantomo::synth {
namespace {

int classOf(const Lesion& lesion) {
    const std::vector<Condition>& classes = builtInConditions();
    return static_cast<int>(std::ranges::find(classes, lesion.condition, &Condition::id) - classes.begin());
}

std::string dataYaml() {
    std::vector<std::string> names;
    for (const Condition& condition : builtInConditions())
        names.push_back("'" + condition.id + "'");
    return "# Synthetic radiographs drawn by Pantomo\ntrain: images\nnames: [" + joined(names) + "]\n";
}

} // namespace

std::string fileName(std::uint64_t seed) {
    return std::format("synthetic-{:04}.png", seed);
}

void writeDataSet(const Path& folder, std::uint64_t firstSeed, std::size_t count, cv::Size size,
                  const Progress& progress) {
    OutputDirectory output(folder, {"synthetic-set"});
    output.requireReplaceable({"teeth.json", "data.yaml"});
    CocoWriter teeth(output.stage("teeth.json"), "Synthetic radiographs drawn by Pantomo");
    const auto getImagePath = [&](std::size_t index) { return Path("images") / fileName(firstSeed + index); };
    LookAhead<Drawing> drawings(count, [&](std::size_t index) {
        Drawing drawing = drawPanoramic(firstSeed + index, size);
        output.write(getImagePath(index), encodePng(drawing.pixels));
        return drawing;
    });
    for (std::size_t index = 0; index < count; ++index) {
        progress(index, count);
        const Drawing drawing = drawings.next();
        const Path image = output.stage(getImagePath(index));
        teeth.add(image, {.width = size.width, .height = size.height, .teeth = drawing.teeth});
        std::string rows;
        for (const Lesion& lesion : drawing.lesions)
            rows += yoloRow(classOf(lesion), lesion.outline, YoloForm::Polygons, size);
        output.write(Path("labels") / image.stem().concat(".txt"), rows);
    }
    teeth.save();
    output.write("data.yaml", dataYaml());
    output.commit();
    progress(count, count);
}

} // namespace pantomo::synth
