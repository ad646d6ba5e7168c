#include "core/ml/training/findings.h"

#include "core/base/ids.h"
#include "core/base/loose_text.h"
#include "core/domain/condition.h"
#include "core/formats/annotations/yolo.h"
#include "core/formats/tables/csv.h"
#include "core/imaging/finding_owner.h"

#include <nlohmann/json.hpp>
#include <ranges>

namespace pantomo::ml {
namespace {

std::optional<Path> dataYamlAbove(const Path& image) {
    for (Path folder = absolute(image).lexically_normal(); folder.has_relative_path();) {
        folder = folder.parent_path();
        if (std::filesystem::exists(folder / "data.yaml"))
            return folder / "data.yaml";
    }
    return std::nullopt;
}

int pixelIn(const TableReader& table, std::optional<std::size_t> column) {
    const std::string_view cell = table.cell(column);
    if (const std::size_t mark = cell.find_first_of(".,"); mark >= 1 && mark <= 2 && cell.size() == mark + 4)
        throw table.rowError(message("'%1' could hold thousands or decimals; write whole pixels without a mark", cell));
    const auto value = parseNumber(cell);
    if (!value || *value < 0 || *value > 1e6)
        throw table.rowError(message("'%1' is not a position in pixels", table.cell(column)));
    return static_cast<int>(*value);
}

double computeBoxIou(const Box& first, const Box& second) {
    const auto getArea = [](const Box& box) { return box.empty() ? 0.0 : 1.0 * box.width * box.height; };
    const double shared = getArea(intersection(first, second));
    return shared / (getArea(first) + getArea(second) - shared);
}

/// The only tooth that contains the pixel of an empty `area`, or else the tooth whose box fits `area` best. May be
/// null.
const Tooth* findLabelledTooth(const Box& area, const std::vector<Tooth>& teeth) {
    constexpr double minBoxIou = 0.3;
    if (area.empty()) {
        const auto containsPixel = [&](const Tooth& tooth) { return tooth.mask.contains(area.x, area.y); };
        return std::ranges::count_if(teeth, containsPixel) == 1 ? &*std::ranges::find_if(teeth, containsPixel)
                                                                : nullptr;
    }
    const auto computeFit = [&](const Tooth& tooth) { return computeBoxIou(area, tooth.mask.box()); };
    const auto best = std::ranges::max_element(teeth, {}, computeFit);
    return best != teeth.end() && computeFit(*best) >= minBoxIou ? &*best : nullptr;
}

} // namespace

FindingReader::FindingReader(const nlohmann::json& conditions, const std::vector<Path>& tables,
                             const std::vector<Path>& coverageTables) {
    for (const nlohmann::json& condition : conditions) {
        byName_[condition.at("id")] = ids_.size();
        for (const std::string& name : condition.value("names", std::vector<std::string>()))
            byName_[name] = ids_.size();
        if (condition.value("box_labels", false))
            boxLabelled_.insert(ids_.size());
        ids_.push_back(condition.at("id"));
    }
    for (const Path& table : tables)
        readTable(table, false);
    for (const Path& table : coverageTables)
        readTable(table, true);
}

void FindingReader::readTable(const Path& file, bool isCoverage) {
    TableReader table(file, isCoverage ? std::vector<ColumnNames>{{"image"}}
                                       : std::vector<ColumnNames>{{"image"}, {"x"}, {"y"}});
    const auto image = table.column({"image"});
    const auto x = table.column({"x"});
    const auto y = table.column({"y"});
    const auto width = table.column({"width"});
    const auto height = table.column({"height"});
    std::vector<std::optional<std::size_t>> columns;
    columns.reserve(ids_.size());
    for (const std::string& id : ids_)
        columns.push_back(table.column({id}));
    // A built-in condition that the recipe does not train is no misspelling.
    std::set<std::string> knownNames = {"",     "image", "x",      "y",       "width",   "height",
                                        "note", "notes", "remark", "remarks", "comment", "comments"};
    for (const std::string& id : ids_)
        knownNames.insert(plainName(id));
    for (const Condition& condition : builtInConditions())
        knownNames.insert(plainName(condition.id));
    for (const std::string& name : table.header())
        if (!knownNames.contains(plainName(name)))
            problems_.push_back(message("%1: the column '%2' is not a condition of the recipe, which has: %3", file,
                                        name, joined(ids_)));
    if (!table.next())
        throw Error("%1: the table holds no answers", file);
    do {
        if (table.cell(image).empty())
            throw table.rowError(message("the column '%1' is empty", "image"));
        Row row{tables_.size(), table.line()};
        if (!isCoverage)
            row.area = Box{pixelIn(table, x), pixelIn(table, y)};
        if (row.area && !(table.cell(width).empty() && table.cell(height).empty())) {
            row.area->width = pixelIn(table, width);
            row.area->height = pixelIn(table, height);
        }
        for (std::size_t condition = 0; condition < ids_.size(); ++condition) {
            const std::string_view cell = table.cell(columns[condition]);
            if (cell.empty() || (cell == "?" && !isCoverage))
                continue;
            const auto answer = parseNumber(cell);
            if (answer != 0.0 && answer != 1.0)
                throw table.rowError(message("'%1' is not 1, 0 or empty", cell));
            row.answers[condition] = answer == 1.0;
        }
        rowsByImage_[std::string(table.cell(image))].push_back(std::move(row));
    } while (table.next());
    tables_.push_back(file);
}

void FindingReader::requireRowsMatch(const std::vector<Path>& images) const {
    std::map<std::string, std::set<Path>> imagesByName;
    for (const Path& image : images)
        for (const Path& name : {image.stem(), image.filename()})
            imagesByName[toUtf8(name)].insert(image.lexically_normal());
    std::vector<std::string> problems = problems_;
    std::map<std::size_t, std::map<int, std::string>> unmatched; // by table, then by line
    for (const auto& [name, rows] : rowsByImage_) {
        if (!imagesByName.contains(name))
            for (const Row& row : rows)
                unmatched[row.table][row.line] = name;
        else if (imagesByName.at(name).size() > 1)
            problems.push_back(message("%1, line %2: several images are named '%3'", tables_[rows.front().table],
                                       rows.front().line, name));
    }
    for (const auto& [table, lines] : unmatched) {
        std::vector<std::string> examples;
        for (const auto& [line, name] : lines | std::views::take(5))
            examples.push_back(message("'%1' in line %2", name, line));
        problems.push_back(message("%1: rows that match no image of the data: %2, such as %3", tables_[table],
                                   lines.size(), joined(examples)));
    }
    if (!problems.empty())
        throw Error("%1", joined(problems, "\n"));
}

const std::vector<FindingReader::Row>& FindingReader::findRows(const Path& image) const {
    static const std::vector<Row> none;
    const auto rows =
        rowsByImage_.find(toUtf8(rowsByImage_.contains(toUtf8(image.stem())) ? image.stem() : image.filename()));
    return rows == rowsByImage_.end() ? none : rows->second;
}

void FindingReader::addOutlines(const Path& image, const Analysis& teeth, std::vector<Findings>& findings) const {
    const auto yaml = dataYamlAbove(image);
    if (!yaml)
        return;
    const auto isCovered = [&rows = findRows(image)](std::size_t condition) {
        return std::ranges::none_of(rows, [&](const Row& row) {
            return !row.area && row.answers.contains(condition) && !row.answers.at(condition);
        });
    };
    const YoloSchema schema = readYoloSchema(*yaml);
    for (const std::string& name : schema.names) {
        if (const auto found = byName_.find(name); found != byName_.end() && isCovered(found->second)) {
            findings[found->second].outlines.emplace();
            for (const Tooth& tooth : teeth.teeth)
                findings[found->second].teeth[tooth.number] = false;
        }
    }
    const Path labels = yoloLabelFile(image);
    if (!std::filesystem::exists(labels))
        return;
    for (LabelledShape& shape : readYoloShapes(labels, schema, {teeth.width, teeth.height})) {
        const auto found = byName_.find(shape.name);
        if (found == byName_.end())
            continue;
        Findings& target = findings[found->second];
        if (const Tooth* owner = findingOwner(shape.mask, ids_[found->second], teeth))
            target.teeth[owner->number] = true;
        const Box& box = shape.mask.box();
        if (boxLabelled_.contains(found->second) && std::cmp_equal(shape.mask.area(), box.width * box.height))
            target.outlines.reset(); // the finding lies somewhere in the box
        else if (target.outlines)
            target.outlines->push_back(std::move(shape.mask));
    }
}

std::vector<Findings> FindingReader::read(const Path& image, const Analysis& teeth) const {
    std::vector<Findings> findings(ids_.size());
    addOutlines(image, teeth, findings);
    for (const Row& row : findRows(image)) {
        if (!row.area)
            continue;
        const Tooth* tooth = findLabelledTooth(*row.area, teeth.teeth);
        for (const auto& [condition, present] : row.answers) {
            if (tooth != nullptr)
                findings[condition].teeth[tooth->number] = present;
            else
                ++findings[condition].unplacedRowCount;
        }
    }
    return findings;
}

} // namespace pantomo::ml
