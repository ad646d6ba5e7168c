#include "core/base/folder_walk.h"
#include "core/base/loose_text.h"
#include "core/base/message.h"
#include "core/base/text/text_decoding.h"
#include "core/formats/annotations/yolo.h"
#include "core/imaging/radiograph_files.h"

#include <yaml-cpp/yaml.h>

namespace pantomo {
namespace {

bool isYamlFile(const Path& file) {
    const std::string extension = plainName(toUtf8(file.extension()));
    return extension == "yaml" || extension == "yml";
}

bool isClassListFile(const Path& file) {
    const std::string name = plainName(toUtf8(file.filename()));
    return name == "classestxt" || name == "classnamestxt" || name == "darknetlabels" || file.extension() == ".names";
}

/// Whether the first non-empty line is a class index followed by at least four numbers.
bool startsWithYoloRow(const Path& file) {
    if (file.extension() != ".txt")
        return false;
    try {
        for (const std::string& line : readYoloLines(file)) {
            if (!line.empty())
                return line.find_first_not_of("0123456789.,-+eE \t") == std::string::npos &&
                       std::ranges::count_if(line, [](char c) { return c == ' ' || c == '\t'; }) >= 4;
        }
    } catch (const Error&) {
        return false;
    }
    return false;
}

YAML::Node loadYaml(const Path& dataYaml) {
    try {
        const YAML::Node description = YAML::Load(readTextFile(dataYaml, mebibyte));
        if (!description.IsMap())
            throw Error("%1: this is not a YOLO data set description", dataYaml);
        return description;
    } catch (const YAML::Exception& error) {
        throw Error("%1, line %2: the YAML syntax cannot be read", dataYaml, error.mark.line + 1);
    }
}

/// The directory's data.yaml, or its only YAML file with class names.
std::optional<Path> findDataYaml(const Path& directory) {
    if (exists(directory / "data.yaml"))
        return directory / "data.yaml";
    std::vector<Path> found;
    for (const auto& entry : std::filesystem::directory_iterator(directory))
        if (entry.is_regular_file() && isYamlFile(entry.path()) && entry.file_size() <= mebibyte &&
            readFile(entry.path(), mebibyte).contains("names"))
            found.push_back(entry.path());
    if (found.size() > 1)
        throw Error("%1: this directory holds several label sets. Choose one file", directory);
    return found.empty() ? std::nullopt : std::optional(found.front());
}

/// Tries `entry` under `root`, then its trailing components under `directory`, the longest first: Roboflow prefixes
/// "../" or the set's own directory, and absolute paths are often another machine's.
std::optional<Path> findListedPath(const Path& directory, const Path& root, std::string entry) {
    std::ranges::replace(entry, '\\', '/');
    Path path = toPath(entry).lexically_normal();
    if (!path.has_filename())
        path = path.parent_path();
    std::vector<Path> candidates = {directory / root / path};
    const std::vector<Path> components(path.begin(), path.end());
    for (std::size_t first = 0; first < components.size(); ++first) {
        Path suffix;
        for (std::size_t index = first; index < components.size(); ++index)
            suffix /= components[index];
        // Without its split's name, the path would lead to the images of all splits.
        if (getSplitOfPath(path).empty() || !getSplitOfPath(suffix).empty())
            candidates.push_back(directory / suffix);
    }
    // A directory beside the data.yaml takes precedence over a namesake one level up, which is another set's.
    if (root.empty() && entry.starts_with("../"))
        std::ranges::stable_partition(candidates, [&](const Path& candidate) {
            return !toUtf8(candidate.lexically_normal().lexically_relative(directory)).starts_with("..");
        });
    for (const Path& candidate : candidates)
        if (std::error_code error; exists(candidate, error))
            return candidate.lexically_normal();
    return std::nullopt;
}

class YoloSetBuilder {
public:
    YoloSetBuilder(Path directory, YoloSchema schema)
        : directory_(std::move(directory)), schema_(std::make_shared<YoloSchema>(std::move(schema))),
          hasNames_(!schema_->names.empty()) {}

    /// `part` is a directory of images, or a text file that lists them.
    void addPart(const Path& part, const std::string& split) {
        if (is_directory(part)) {
            for (const Path& image : findRadiographs({part}))
                addImage(image, split);
            return;
        }
        for (const std::string& line : readYoloLines(part))
            if (!line.empty())
                addImage(findListedPath(part.parent_path(), {}, line).value_or(part.parent_path() / toPath(line)),
                         split);
    }

    void addImage(const Path& image, const std::string& split) {
        if (const auto [entry, isNew] = splitByImage_.try_emplace(image, split); !isNew) {
            if (entry->second != split)
                set.summary.add(Unit::Radiograph, Outcome::Warning, message("listed in two splits; the first is kept"),
                                toUtf8(image.filename()));
            return;
        }
        Path labelFile = yoloLabelFile(image);
        if (const Path sibling = Path(image).replace_extension(".txt"); !exists(labelFile) && exists(sibling))
            labelFile = sibling;
        LabelledImage labelled{.directory = directory_, .statedPath = image, .split = split};
        labelled.shapes = [schema = schema_, labelFile](cv::Size size) {
            if (!exists(labelFile.parent_path()))
                throw Error("%1: this folder of labels is not there", labelFile.parent_path());
            return exists(labelFile) ? readYoloShapes(labelFile, *schema, size) : std::vector<LabelledShape>();
        };
        if (exists(labelFile.parent_path()))
            labelDirectories_.insert(labelFile.parent_path());
        if (exists(labelFile)) {
            labelFiles_.insert(labelFile);
            labelled.shapeCount = countRows(labelFile);
        } else if (exists(labelFile.parent_path())) {
            set.summary.add(Unit::Radiograph, Outcome::Warning,
                            message("no label file, which in YOLO means that the image has no objects"),
                            toUtf8(image.filename()));
        }
        set.images.push_back(std::move(labelled));
    }

    void finish() {
        set.classes = schema_->names;
        for (const std::string& name : set.classes)
            set.countClass(name, 0);
        set.summary.addImported(Unit::File, labelFiles_.size());
        std::set<Path> files;
        for (const Path& labelDirectory : labelDirectories_)
            for (const auto& entry : std::filesystem::directory_iterator(labelDirectory))
                files.insert(entry.path());
        for (const Path& file : files)
            if (!labelFiles_.contains(file) && startsWithYoloRow(file))
                set.summary.add(Unit::File, Outcome::Skipped, message("no image of the set has this label file's name"),
                                toUtf8(file.lexically_relative(directory_)));
    }

    LabelledSet set;

private:
    using Unit = ImportSummary::Unit;
    using Outcome = ImportSummary::Outcome;

    /// Bad rows are only counted here; readYoloShapes() reports them.
    std::size_t countRows(const Path& labelFile) {
        constexpr double maxUnnamedIndex = 999;
        std::vector<std::string> lines;
        try {
            lines = readYoloLines(labelFile);
        } catch (const Error&) {
            return 0;
        }
        std::erase_if(lines, [](const std::string& line) { return line.empty() || line.starts_with('#'); });
        for (const std::string& line : lines) {
            const double index = parseNumber(line.substr(0, line.find_first_of(" \t"))).value_or(-1);
            while (!hasNames_ && index <= maxUnnamedIndex && static_cast<double>(schema_->names.size()) <= index)
                schema_->names.push_back("class " + std::to_string(schema_->names.size()));
            if (index >= 0 && index < static_cast<double>(schema_->names.size()))
                set.countClass(schema_->names[static_cast<std::size_t>(index)]);
        }
        return lines.size();
    }

    Path directory_;
    std::shared_ptr<YoloSchema> schema_;
    bool hasNames_;
    std::map<Path, std::string> splitByImage_;
    std::set<Path> labelFiles_;
    std::set<Path> labelDirectories_;
};

LabelledSet readDescribedYoloSet(const Path& dataYaml) {
    const Path directory = absolute(dataYaml).lexically_normal().parent_path();
    YoloSetBuilder builder(directory, readYoloSchema(dataYaml));
    const YAML::Node description = loadYaml(dataYaml);
    std::vector<std::string> absentEntries;
    for (const char* key : {"train", "val", "valid", "validation", "test"}) {
        const YAML::Node part = description[key];
        if (!part || part.IsNull())
            continue;
        std::vector<std::string> entries;
        Path root;
        try {
            entries = part.IsSequence() ? part.as<std::vector<std::string>>() : std::vector{part.as<std::string>()};
            root =
                description["path"] && description["path"].IsScalar() ? toPath(description["path"].Scalar()) : Path();
        } catch (const YAML::Exception&) {
            throw Error("%1: '%2' must be a path or a list of paths", dataYaml, key);
        }
        std::erase(entries, "");
        for (const std::string& entry : entries) {
            if (const auto path = findListedPath(directory, root, entry))
                builder.addPart(*path, getSplitOfPath(key));
            else
                absentEntries.push_back(entry);
        }
    }
    if (builder.set.images.empty() && !absentEntries.empty())
        throw Error("%1: '%2' is listed but is not there", dataYaml, absentEntries.front());
    for (const std::string& entry : absentEntries)
        builder.set.summary.add(ImportSummary::Unit::File, ImportSummary::Outcome::Warning,
                                message("a split is listed but is not there"), entry);
    builder.finish();
    return std::move(builder.set);
}

LabelledSet readYoloDirectory(Path directory, const Path& classList) {
    if (directory.filename() == "labels" && is_directory(directory.parent_path() / "images"))
        directory = directory.parent_path();
    YoloSchema schema;
    for (const Path& file : classList.empty() ? filesUnder(directory, isClassListFile) : std::vector{classList}) {
        const std::vector<std::string> names = readYoloLines(file);
        if (!schema.names.empty() && schema.names != names)
            throw Error("%1: this directory holds several label sets. Choose one file", directory);
        schema.names = names;
    }
    YoloSetBuilder builder(directory, std::move(schema));
    for (const Path& image : findRadiographs({directory}))
        builder.addImage(image, getSplitOfPath(image.parent_path().lexically_relative(directory)));
    builder.finish();
    return std::move(builder.set);
}

} // namespace

YoloSchema readYoloSchema(const Path& dataYaml) {
    const YAML::Node description = loadYaml(dataYaml);
    YoloSchema schema;
    try {
        const YAML::Node names = description["names"];
        if (names.IsMap()) {
            std::map<std::size_t, std::string> namesByIndex;
            for (const auto& entry : names)
                namesByIndex[entry.first.as<std::size_t>()] = entry.second.as<std::string>();
            constexpr std::size_t maxIndex = 4999;
            if (!namesByIndex.empty() && namesByIndex.rbegin()->first > maxIndex)
                throw YAML::Exception(names.Mark(), {});
            for (const auto& [index, name] : namesByIndex) {
                while (schema.names.size() < index)
                    schema.names.push_back("class " + std::to_string(schema.names.size()));
                schema.names.push_back(name);
            }
        } else {
            for (const YAML::Node& name : names)
                if (schema.names.emplace_back(name.as<std::string>()).size() > 500)
                    throw YAML::Exception(name.Mark(), {});
        }
        if (schema.names.empty())
            throw YAML::Exception(names.Mark(), {});
    } catch (const YAML::Exception&) {
        throw Error("%1: the class names cannot be read; 'names' must be a list, or a map from class indexes",
                    dataYaml);
    }
    try {
        if (const YAML::Node shape = description["kpt_shape"]; shape && !shape.IsNull())
            schema.keypointValueCount = std::size_t{shape[0].as<std::uint16_t>()} * shape[1].as<std::uint16_t>();
    } catch (const YAML::Exception&) {
        throw Error("%1: 'kpt_shape' must be a list of two whole numbers", dataYaml);
    }
    return schema;
}

LabelledSet readYoloSet(const Path& source) {
    const Path path = weakly_canonical(absolute(source));
    if (!is_directory(source))
        return isClassListFile(source) ? readYoloDirectory(path.parent_path(), source) : readDescribedYoloSet(source);
    const auto dataYaml = findDataYaml(source);
    return dataYaml ? readDescribedYoloSet(*dataYaml) : readYoloDirectory(path, {});
}

bool isYoloSource(const Path& source) {
    if (!is_directory(source))
        return isYamlFile(source) || isClassListFile(source);
    return findDataYaml(source) ||
           std::ranges::any_of(filesUnder(source, [](const Path& file) { return file.extension() == ".txt"; }),
                               startsWithYoloRow);
}

} // namespace pantomo
