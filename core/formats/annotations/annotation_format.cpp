#include "core/formats/annotations/annotation_format.h"

#include "core/base/folder_walk.h"
#include "core/base/ids.h"
#include "core/domain/fdi.h"
#include "core/domain/tooth_id.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/json_fields.h"
#include "core/formats/annotations/labelme.h"
#include "core/formats/annotations/yolo.h"

#include <array>
#include <fstream>
#include <ranges>

namespace pantomo {
namespace {

const char* getSetDescription(bool isSynthetic) {
    return isSynthetic ? "Synthetic radiographs from Pantomo" : "Teeth from Pantomo";
}

/// `source` itself if it is a file. Hidden files and directories are left out.
std::vector<Path> listJsonFiles(const Path& source) {
    if (!is_directory(source))
        return {source};
    return filesUnder(source, [&](const Path& file) {
        const auto isHidden = [](const Path& component) { return toUtf8(component).starts_with('.'); };
        return plainName(toUtf8(file.extension())) == "json" &&
               std::ranges::none_of(file.lexically_relative(source), isHidden);
    });
}

bool isCocoDataSet(const Path& file) {
    return json::containsKey(file, "images") && json::containsKey(file, "annotations");
}

void countOtherJsonFile(LabelledSet& set, const Path& file) {
    set.summary.add(ImportSummary::Unit::File, ImportSummary::Outcome::Skipped,
                    message("not a label file of this set's format"), toUtf8(file));
}

class CocoFormat : public AnnotationFormat {
public:
    Info getInfo() const override {
        return {"coco",
                "coco",
                message("COCO data set"),
                "COCO, DENTEX",
                "*.json",
                message("a data set, a list of results, or a directory with one data set for each split"),
                true,
                true};
    }

    bool canRead(const Path& source) const override {
        if (is_directory(source))
            return std::ranges::any_of(listJsonFiles(source), isCocoDataSet);
        return plainName(toUtf8(source.extension())) == "json" || isCocoDataSet(source) || isResultList(source);
    }

    LabelledSet read(const Path& source, const Path& dataSet) const override {
        if (!is_directory(source))
            return readCocoSet(source, dataSet);
        LabelledSet merged;
        for (const Path& file : listJsonFiles(source)) {
            if (!isCocoDataSet(file)) {
                countOtherJsonFile(merged, file);
                continue;
            }
            LabelledSet set = readCocoSet(file);
            // Merging would make one file's classes count as annotated on the other file's images.
            if (!merged.images.empty() && set.classes != merged.classes)
                throw Error("%1: this directory holds several label sets. Choose one file", source);
            merged.classes = set.classes;
            merged.onlyDiseasedTeeth = set.onlyDiseasedTeeth;
            merged.summary.merge(set.summary);
            for (const auto& [name, count] : set.classCounts)
                merged.countClass(name, count);
            for (LabelledImage& image : set.images) {
                image.split = getSplitOfPath(file.lexically_relative(source).replace_extension());
                merged.images.push_back(std::move(image));
            }
        }
        return merged;
    }

    std::unique_ptr<AnnotationWriter> createWriter(const OutputDirectory& output, bool isSynthetic) const override {
        return std::make_unique<Writer>(output, isSynthetic);
    }

private:
    class Writer : public AnnotationWriter {
    public:
        Writer(const OutputDirectory& output, bool isSynthetic)
            : output_(output), coco_(output.getStagingDirectory() / "teeth.json", getSetDescription(isSynthetic)) {}

        Path getImagePath(const AnnotatedImage& image) const override {
            return toPath("images/" + image.stem + ".png");
        }
        void add(const AnnotatedImage& image) override {
            coco_.add(output_.getStagingDirectory() / getImagePath(image), image.analysis, image.review,
                      image.isMirrored);
        }
        std::string finish() override {
            output_.write("teeth.json", coco_.getText());
            return {};
        }

    private:
        const OutputDirectory& output_;
        CocoWriter coco_;
    };
};

class YoloFormat : public AnnotationFormat {
public:
    explicit YoloFormat(YoloForm form) : form_(form) {}

    Info getInfo() const override {
        if (form_ == YoloForm::Boxes)
            return {"yolo-boxes", "yolo", message("YOLO data set, boxes")};
        return {"yolo",
                "yolo",
                message("YOLO data set, polygons"),
                "YOLO",
                "*.yaml *.yml classes.txt *.names",
                message("a data.yaml, a classes.txt, or a directory with images and label files")};
    }

    bool canRead(const Path& source) const override { return form_ == YoloForm::Polygons && isYoloSource(source); }
    LabelledSet read(const Path& source, const Path& /*dataSet*/) const override { return readYoloSet(source); }
    std::unique_ptr<AnnotationWriter> createWriter(const OutputDirectory& output, bool isSynthetic) const override {
        return std::make_unique<Writer>(output, form_, isSynthetic);
    }

private:
    class Writer : public AnnotationWriter {
    public:
        Writer(const OutputDirectory& output, YoloForm form, bool isSynthetic)
            : output_(output), form_(form), isSynthetic_(isSynthetic) {}

        Path getImagePath(const AnnotatedImage& image) const override {
            return toPath("images/" + getSplitDirectory(image) + '/' + image.stem + ".png");
        }

        void add(const AnnotatedImage& image) override {
            std::string rows;
            for (const Tooth& tooth : image.analysis.teeth) {
                if (!std::ranges::contains(classes_, tooth.number))
                    classes_.push_back(tooth.number);
                rows += yoloRow(static_cast<int>(std::ranges::find(classes_, tooth.number) - classes_.begin()),
                                tooth.mask, form_, {image.analysis.width, image.analysis.height});
            }
            output_.write(yoloLabelFile(getImagePath(image)), rows);
            splitDirectories_.insert(getSplitDirectory(image));
            if (image.isMirrored)
                mirroredImages_ += "# " + getImagePath(image).generic_string() + '\n';
        }

        std::string finish() override {
            const auto names = classes_ | std::views::transform(toothClassName) | std::ranges::to<std::vector>();
            std::string text = yoloDescription(names, splitDirectories_, getSetDescription(isSynthetic_));
            if (!mirroredImages_.empty())
                text +=
                    "# The orientation tags of these images mirrored them. Check left and right.\n" + mirroredImages_;
            output_.write("data.yaml", text);
            return splitDirectories_.contains("val")
                       ? std::string()
                       : message("No radiograph is in the validation split, so data.yaml has no 'val' entry. Assign "
                                 "splits before training.");
        }

    private:
        static std::string getSplitDirectory(const AnnotatedImage& image) {
            return image.split == "validation" ? "val" : image.split == "test" ? "test" : "train";
        }

        const OutputDirectory& output_;
        YoloForm form_;
        bool isSynthetic_;
        std::vector<int> classes_{fdi::all().begin(), fdi::all().end()};
        std::set<std::string> splitDirectories_;
        std::string mirroredImages_;
    };

    YoloForm form_;
};

class LabelMeFormat : public AnnotationFormat {
public:
    Info getInfo() const override {
        return {"labelme", "labelme", message("LabelMe files"),
                "LabelMe", "*.json",  message("one file, or a directory of them"),
                false,     true};
    }

    bool canRead(const Path& source) const override { return std::ranges::any_of(listJsonFiles(source), isLabelMe); }

    LabelledSet read(const Path& source, const Path& /*dataSet*/) const override {
        std::vector<Path> files = listJsonFiles(source);
        // A truncated file may have lost "imagePath" and must be reported as a failure.
        const auto others = std::ranges::stable_partition(files, [](const Path& file) {
            return json::containsKey(file, "shapes") || !nlohmann::json::accept(std::ifstream(file));
        });
        LabelledSet set = readLabelMe({files.begin(), others.begin()});
        for (const Path& file : others)
            countOtherJsonFile(set, file);
        return set;
    }

    std::unique_ptr<AnnotationWriter> createWriter(const OutputDirectory& output, bool isSynthetic) const override {
        return std::make_unique<Writer>(output, isSynthetic);
    }

private:
    class Writer : public AnnotationWriter {
    public:
        Writer(const OutputDirectory& output, bool isSynthetic) : output_(output), isSynthetic_(isSynthetic) {}

        Path getImagePath(const AnnotatedImage& image) const override { return toPath(image.stem + ".png"); }
        void add(const AnnotatedImage& image) override {
            std::vector<std::string> flags;
            if (isSynthetic_)
                flags.emplace_back("synthetic");
            if (image.isMirrored)
                flags.emplace_back("mirrored");
            if (image.analysis.caution != Caution::None)
                flags.emplace_back(cautionId(image.analysis.caution));
            output_.write(toPath(image.stem + ".json"),
                          labelMeText(image.analysis, image.review, image.stem + ".png", flags));
        }

    private:
        const OutputDirectory& output_;
        bool isSynthetic_;
    };
};

std::vector<AnnotationFormat::Info> getImportInfos() {
    return AnnotationFormat::getAll() | std::views::transform(&AnnotationFormat::getInfo) |
           std::views::filter([](const auto& info) { return !info.importName.empty(); }) |
           std::ranges::to<std::vector>();
}

} // namespace

std::span<const AnnotationFormat* const> AnnotationFormat::getAll() {
    static const LabelMeFormat labelMe;
    static const CocoFormat coco;
    static const YoloFormat yoloPolygons(YoloForm::Polygons);
    static const YoloFormat yoloBoxes(YoloForm::Boxes);
    static const std::array<const AnnotationFormat*, 4> formats = {&labelMe, &yoloPolygons, &yoloBoxes, &coco};
    return formats;
}

const AnnotationFormat* AnnotationFormat::findById(std::string_view id) {
    const auto found = std::ranges::find(getAll(), id, [](const auto* format) { return format->getInfo().id; });
    return found == getAll().end() ? nullptr : *found;
}

std::string AnnotationFormat::getImportFilter() {
    std::vector<std::string> filters;
    std::vector<std::string> patterns;
    for (const Info& info : getImportInfos()) {
        filters.push_back(info.importName + " (" + info.filePatterns + ')');
        if (!std::ranges::contains(patterns, info.filePatterns))
            patterns.push_back(info.filePatterns);
    }
    return message("All label files") + " (" + joined(patterns, " ") + ");;" + joined(filters, ";;");
}

std::string AnnotationFormat::getImportHelp() {
    std::vector<std::string> lines;
    for (const Info& info : getImportInfos())
        lines.push_back(info.importName + ": " + info.importHelp);
    return joined(lines, "\n");
}

LabelledSet readLabelledSet(const Path& source, const Path& dataSet) {
    try {
        if (!exists(source))
            throw Error("%1: there is no such file or directory", source);
        const auto formats = AnnotationFormat::getAll();
        const auto format = std::ranges::find_if(formats, [&](const auto* each) { return each->canRead(source); });
        if (format == formats.end())
            throw Error("%1: no labels in a supported format were found. Supported are:\n%2", source,
                        AnnotationFormat::getImportHelp());
        LabelledSet set = (*format)->read(source, dataSet);
        if (!set.images.empty())
            return set;
        for (const ImportSummary::Entry& entry : set.summary.getEntries())
            if (entry.outcome == ImportSummary::Outcome::Failed)
                throw Error("%1", joined(entry.items, "\n"));
        throw Error("%1: no labelled image was found here", source);
    } catch (const Error&) {
        throw;
    } catch (const std::exception& error) {
        throw Error("%1: %2", source, describeReadError(error));
    }
}

} // namespace pantomo
