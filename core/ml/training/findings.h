#pragma once

#include "core/base/files.h"
#include "core/domain/analysis.h"

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>

namespace pantomo::ml {

/// What an image's labels say of one condition.
struct Findings {
    /// Every place that shows it, if the image was outlined for it.
    std::optional<std::vector<Mask>> outlines;
    /// Present or absent, by FDI number. A tooth that is not listed is unknown.
    std::map<int, bool> teeth;
    /// Table rows whose pixel lies in no tooth or in several, or whose box fits no tooth.
    int unplacedRowCount = 0;
};

/// Gathers the labels of images from two kinds of source. YOLO outlines lie beside the images: the label file by
/// YOLO's convention, and the class names in the data.yaml of the nearest folder above. A table labels single teeth,
/// each named by its image's file stem and a pixel (x, y) inside it, with 1, 0, '?' or nothing under each condition's
/// id. With a width and a height, (x, y) is the top left of the tooth's box instead.
///
/// A coverage table has a row for an image and a column for a condition. 0 means that the image was not searched for
/// that condition, so only its outlined findings are known.
class FindingReader {
public:
    /// `conditions` is the recipe's list: each has an "id", and may list other "names" that data sets give it.
    FindingReader(const nlohmann::json& conditions, const std::vector<Path>& tables,
                  const std::vector<Path>& coverageTables = {});

    /// Throws Error, naming each table and its first lines, if rows belong to none of these images.
    void requireRowsMatch(const std::vector<Path>& images) const;

    /// One entry for each condition. As in YOLO, an image with no label file has no outlines. Any thread may call it.
    std::vector<Findings> read(const Path& image, const Analysis& teeth) const;

private:
    struct Row {
        std::size_t table = 0;
        int line = 0;
        std::optional<Box> area;             ///< has no size if it names a pixel; nullopt in a coverage table
        std::map<std::size_t, bool> answers; ///< by condition
    };
    void readTable(const Path& file, bool isCoverage);
    const std::vector<Row>& findRows(const Path& image) const;
    void addOutlines(const Path& image, const Analysis& teeth, std::vector<Findings>& findings) const;

    std::vector<std::string> ids_;
    std::set<std::size_t> boxLabelled_; ///< conditions whose boxes label teeth and teach no outline
    std::map<std::string, std::size_t> byName_;
    std::vector<Path> tables_;
    std::vector<std::string> problems_;
    std::map<std::string, std::vector<Row>, std::less<>> rowsByImage_;
};

} // namespace pantomo::ml
