#include "core/domain/fdi.h"
#include "core/formats/annotations/class_names.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/coco_shapes.h"
#include "core/imaging/image_header.h"

#include <deque>
#include <fstream>
#include <ranges>

namespace pantomo {
namespace {

using CategoryNames = std::map<std::string, std::string>;
/// An annotation as MessagePack, which takes a fraction of the memory of its parsed form.
using PackedAnnotation = std::vector<std::uint8_t>;

struct CocoCategories {
    CategoryNames names;
    CategoryNames quadrants; ///< these three are DENTEX's
    CategoryNames positions;
    CategoryNames diseases;
};

CategoryNames readCategories(const nlohmann::json& coco, const char* key) {
    CategoryNames names;
    for (const nlohmann::json& category : json::getOptional(coco, key))
        names[json::text(json::getRequired(category, "id"))] = json::text(json::getRequired(category, "name"));
    return names;
}

const std::string& getCategoryName(const nlohmann::json& annotation, const char* key, const CategoryNames& names) {
    const std::string id = json::text(json::getRequired(annotation, key));
    if (!names.contains(id))
        throw Error("an annotation has the %1 %2, which is not listed", key, id);
    return names.at(id);
}

/// Reads everything but the geometry and the predictions.
LabelledShape readShapeClass(const nlohmann::json& annotation, const CocoCategories& categories) {
    LabelledShape shape{categories.positions.empty()
                            ? getCategoryName(annotation, "category_id", categories.names)
                            : getCategoryName(annotation, "category_id_1", categories.quadrants) +
                                  getCategoryName(annotation, "category_id_2", categories.positions)};
    if (!categories.diseases.empty())
        shape.findings.push_back(getCategoryName(annotation, "category_id_3", categories.diseases));
    for (const auto& [condition, verdict] : json::getOptional(annotation, "verdicts").items())
        (verdict == verdictId(Verdict::Present) ? shape.findings : shape.denied).push_back(condition);
    json::applyAttributes(json::getOptional(annotation, "attributes"), shape);
    return shape;
}

/// Assigns annotations to the images of a data set.
class CocoSetBuilder {
public:
    CocoSetBuilder(const nlohmann::json& coco, Path file, Path directory)
        : file_(std::move(file)), directory_(std::move(directory)),
          categories_(std::make_shared<CocoCategories>(
              readCategories(coco, "categories"), readCategories(coco, "categories_1"),
              readCategories(coco, "categories_2"), readCategories(coco, "categories_3"))) {
        set_.onlyDiseasedTeeth = !categories_->diseases.empty();
        for (const std::string& name :
             std::views::values(categories_->positions.empty() ? categories_->names : categories_->diseases)) {
            set_.classes.push_back(name);
            set_.countClass(name, 0);
        }
        for (const nlohmann::json& entry : json::getRequired(coco, "images")) {
            const std::string id = json::text(json::getRequired(entry, "id"));
            if (!indexById_.try_emplace(id, set_.images.size()).second)
                throw Error("two images have the id %1", id);
            LabelledImage& image = addImage(json::path(json::getRequired(entry, "file_name")));
            image.size = json::getImageSize(entry, "width", "height");
            if (const nlohmann::json& caution = json::getOptional(entry, "caution"); caution.is_string())
                image.caution = cautionFromId(json::text(caution));
            image.isMirrored = json::getOptional(entry, "mirrored") == true;
        }
    }

    /// Some tools write the file's stem as a result's `image_id`. Call this with the ids of the results that have no
    /// `file_name`, before add().
    void chooseResultIds(const std::set<std::string>& ids) {
        set_.detections = true;
        const auto isStem = [this](const std::string& id) { return indexByStem_.contains(id); };
        if (ids.empty() || !std::ranges::all_of(ids, isStem))
            return;
        usesStems_ = !std::ranges::all_of(ids, [this](const std::string& id) { return indexById_.contains(id); });
        const auto isAmbiguous = [this](const std::string& id) { return indexByStem_.at(id) != indexById_.at(id); };
        if (!usesStems_ && std::ranges::any_of(ids, isAmbiguous))
            set_.summary.add(ImportSummary::Unit::File, ImportSummary::Outcome::Warning,
                             message("image_id was read as the data set's id, although it also matches the names of "
                                     "other images. Add file_name to the results if it is a file name"),
                             toUtf8(file_));
    }

    void add(PackedAnnotation packed) {
        ++annotationCount_;
        const nlohmann::json annotation = nlohmann::json::from_msgpack(packed);
        std::size_t index = 0;
        try {
            index = findImageIndex(annotation);
        } catch (const std::exception& error) {
            set_.summary.add(ImportSummary::Unit::Shape, ImportSummary::Outcome::Failed,
                             message("the annotation belongs to no listed image"),
                             message("%1, annotation %2: %3", file_, annotationCount_, describeReadError(error)));
            return;
        }
        annotations_[index]->push_back(std::move(packed));
        ++set_.images[index].shapeCount;
        LabelledShape shape;
        try {
            shape = readShapeClass(annotation, *categories_);
        } catch (const std::exception&) {
            return; // reading this image's shapes fails with the same cause
        }
        set_.countClass(shape.name);
        for (const std::string& name : shape.findings)
            set_.countClass(name);
        for (const std::string& name : shape.denied)
            set_.countClass(name, 0);
    }

    LabelledSet takeSet() {
        set_.summary.addImported(ImportSummary::Unit::File);
        return std::move(set_);
    }

private:
    static constexpr std::size_t ambiguous = std::numeric_limits<std::size_t>::max();

    LabelledImage& addImage(const Path& statedPath) {
        constexpr std::size_t maxImageCount = 200'000; // each takes about 3 kB until the import ends
        if (set_.images.size() >= maxImageCount)
            throw Error("the set has more than the limit of %1 images", maxImageCount);
        const auto addKey = [this](auto& indexByKey, const Path& key) {
            if (const auto [entry, isNew] = indexByKey.try_emplace(toUtf8(key), set_.images.size()); !isNew)
                entry->second = ambiguous;
        };
        addKey(indexByPath_, statedPath.lexically_normal());
        addKey(indexByName_, statedPath.filename());
        addKey(indexByStem_, statedPath.stem());
        const auto annotations = annotations_.emplace_back(std::make_shared<std::vector<PackedAnnotation>>());
        LabelledImage& image = set_.images.emplace_back(directory_, statedPath);
        image.shapes = [annotations, categories = categories_, file = file_, statedPath](cv::Size size) {
            std::vector<LabelledShape> shapes;
            try {
                checkImageSize(size.width, size.height);
                ShapeRasterizer rasterizer(size);
                for (const PackedAnnotation& packed : *annotations) {
                    const nlohmann::json annotation = nlohmann::json::from_msgpack(packed);
                    readCocoGeometry(annotation, shapes.emplace_back(readShapeClass(annotation, *categories)),
                                     rasterizer);
                }
            } catch (const std::exception& error) {
                throw Error("%1, image %2: %3", file, statedPath, describeReadError(error));
            }
            return shapes;
        };
        return image;
    }

    std::size_t findImageIndex(const nlohmann::json& annotation) {
        const auto getUnique = [](const auto& indexByKey, const std::string& key) {
            if (indexByKey.at(key) == ambiguous)
                throw Error("several images are named '%1'", key);
            return indexByKey.at(key);
        };
        if (const nlohmann::json& name = json::getOptional(annotation, "file_name");
            set_.detections && !name.is_null()) {
            const Path path = json::path(name).lexically_normal();
            if (indexByPath_.contains(toUtf8(path)))
                return getUnique(indexByPath_, toUtf8(path));
            if (const auto index = findByPathSuffix(path))
                return *index;
            addImage(path);
            return set_.images.size() - 1;
        }
        const std::string id = json::text(json::getRequired(annotation, "image_id"));
        if (!usesStems_ && indexById_.contains(id))
            return indexById_.at(id);
        if (!set_.detections || !indexByStem_.contains(id) || (!usesStems_ && !annotation["image_id"].is_string()))
            throw Error("the image_id %1 is not listed", id);
        return getUnique(indexByStem_, id);
    }

    /// The listed image whose path ends with `path`, or with which `path` ends.
    std::optional<std::size_t> findByPathSuffix(const Path& path) const {
        const std::string name = toUtf8(path.filename());
        if (!indexByName_.contains(name))
            return std::nullopt;
        const auto matches = [&](std::size_t index) {
            const std::string first = '/' + path.generic_string();
            const std::string second = '/' + set_.images[index].statedPath.lexically_normal().generic_string();
            return first.ends_with(second) || second.ends_with(first);
        };
        if (const std::size_t index = indexByName_.at(name); index != ambiguous)
            return matches(index) ? std::optional(index) : std::nullopt;
        const auto found =
            std::views::iota(0UZ, set_.images.size()) | std::views::filter(matches) | std::ranges::to<std::vector>();
        if (found.size() > 1)
            throw Error("several images are named '%1'", name);
        return found.empty() ? std::nullopt : std::optional(found.front());
    }

    Path file_;
    Path directory_;
    std::shared_ptr<const CocoCategories> categories_;
    LabelledSet set_;
    std::vector<std::shared_ptr<std::vector<PackedAnnotation>>> annotations_; ///< parallel to set_.images
    std::map<std::string, std::size_t> indexById_;
    std::map<std::string, std::size_t> indexByPath_;
    std::map<std::string, std::size_t> indexByName_;
    std::map<std::string, std::size_t> indexByStem_;
    std::size_t annotationCount_ = 0;
    bool usesStems_ = false;
};

} // namespace

LabelledSet readCocoSet(const Path& file, const Path& dataSet) {
    std::deque<PackedAnnotation> annotations;
    std::set<std::string> idsWithoutFileName;
    bool hasCategoryId = false;
    nlohmann::json coco = json::parseLabelFile(file, "annotations", [&](const nlohmann::json& annotation) {
        annotations.push_back(nlohmann::json::to_msgpack(annotation));
        annotations.back().shrink_to_fit();
        hasCategoryId |= annotation.contains("category_id") || annotation.contains("category_id_1");
        if (json::getOptional(annotation, "file_name").is_null())
            idsWithoutFileName.insert(json::text(json::getOptional(annotation, "image_id")));
    });
    const bool isResults = coco.is_array();
    if (isResults ? !hasCategoryId && !annotations.empty() : !coco.contains("images"))
        throw Error("%1: this JSON format is not supported. Export the labels as COCO, YOLO or LabelMe", file);
    if (isResults && dataSet.empty())
        throw Error("%1: this is a list of results; also give the COCO data set that names its images and categories",
                    file);
    if (isResults)
        coco = json::parseLabelFile(dataSet, "annotations", [](const nlohmann::json& /*annotation*/) {});
    const Path& imageList = isResults ? dataSet : file;
    try {
        if (!isResults && !json::getRequired(coco, "annotations").is_array())
            throw Error("'annotations' is not a list");
        CocoSetBuilder builder(coco, file, imageList.parent_path());
        if (isResults)
            builder.chooseResultIds(idsWithoutFileName);
        for (; !annotations.empty(); annotations.pop_front())
            builder.add(std::move(annotations.front()));
        return builder.takeSet();
    } catch (const std::exception& error) {
        throw Error("%1: this is not a usable COCO file: %2", imageList, describeReadError(error));
    }
}

std::vector<CocoImage> readCoco(const Path& file) {
    const LabelledSet set = readCocoSet(file);
    for (const ImportSummary::Entry& entry : set.summary.getEntries())
        if (entry.outcome == ImportSummary::Outcome::Failed)
            throw Error("%1", entry.items.front());
    const ClassInterpreter interpreter(set, ConditionCatalog::getBuiltIn());
    if (!interpreter.getNumberingError().empty())
        throw Error("%1: %2", file, interpreter.getNumberingError());
    std::vector<CocoImage> images;
    for (const LabelledImage& image : set.images) {
        if (image.caution == Caution::ContradictingQuadrants)
            continue;
        Analysis analysis{image.size.width, image.size.height, {}, image.caution};
        for (LabelledShape& shape : image.shapes(image.size)) {
            const ClassMeaning& meaning = interpreter.getMeaning(shape.name);
            if (!meaning.tooth || meaning.condition)
                throw Error("%1: the category '%2' is not an FDI tooth number", file, shape.name);
            if (fdi::isValid(*meaning.tooth))
                analysis.teeth.push_back(
                    {*meaning.tooth, std::move(shape.mask), shape.score, std::move(shape.predictions)});
        }
        images.push_back({image.directory / image.statedPath, std::move(analysis)});
    }
    return images;
}

bool isResultList(const Path& file) {
    char first = 0;
    return is_regular_file(file) && std::ifstream(file) >> first && first == '[' && json::containsKey(file, "image_id");
}

} // namespace pantomo
