// The part of CaseStore that keeps layers.
#include "core/base/message.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"
#include "core/project/storage/case_masks.h"
#include "core/project/storage/case_reviews.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/case_worklist.h"
#include "core/project/storage/numbering_doubts.h"
#include "core/project/storage/stated_numbers.h"

#include <algorithm>
#include <array>

namespace pantomo {
namespace {

constexpr std::array<std::string_view, 6> kindIds = {"model",    "outside_model", "imported_teeth",
                                                     "imported", "report",        "person"};

std::string_view idOf(LayerKind kind) {
    return kindIds.at(static_cast<std::size_t>(kind));
}

LayerKind layerKindOf(LabelSource source) {
    return source == LabelSource::Report ? LayerKind::ReportLabels : LayerKind::ImportedLabels;
}

Prediction readPrediction(const Statement& row, int imageWidth, int imageHeight) {
    const Box area{row.smallInteger(3), row.smallInteger(4), row.smallInteger(5), row.smallInteger(6)};
    const Bytes heat = row.blob(9);
    return {row.text(0),          row.real(1),
            row.real(2),          {area, row.smallInteger(7), row.smallInteger(8), {heat.begin(), heat.end()}},
            row.integer(10) != 0, row.blob(11).empty() ? Mask() : maskFromBlob(row.blob(11), imageWidth, imageHeight),
            row.text(12)};
}

} // namespace

std::optional<Id> CaseStore::newestLayer(Id radiograph, LayerKind kind) const {
    return project_.database().integer("SELECT max(id) FROM layers WHERE radiograph = ? AND kind = ?", radiograph,
                                       idOf(kind));
}

Id CaseStore::addLayer(Id radiograph, LayerKind kind, const Analysis& analysis) {
    Database& database = project_.database();
    const RadiographRecord record = this->radiograph(radiograph);
    if (!analysis.teeth.empty() && analysis.width != 0 &&
        (analysis.width != record.width || analysis.height != record.height))
        throw Error("%1: the teeth are for an image of %2 x %3 pixels, and this one has %4 x %5", record.name,
                    analysis.width, analysis.height, record.width, record.height);
    const Id layer = database.insert("INSERT INTO layers (radiograph, kind, source, caution) VALUES (?, ?, ?, ?)",
                                     radiograph, idOf(kind), analysis.model, cautionId(analysis.caution));
    auto addTooth = database.query("INSERT INTO teeth (layer, number, score, runs) VALUES (?, ?, ?, ?)");
    auto addPrediction = database.query("INSERT INTO predictions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const Tooth& tooth : analysis.teeth) {
        addTooth.bind(layer, tooth.number, tooth.score, maskToBlob(tooth.mask, record.width, record.height)).next();
        for (const auto& [condition, probability, threshold, heat, experimental, outline, model] : tooth.predictions)
            addPrediction
                .bind(layer, tooth.number, condition, probability, threshold, heat.area.x, heat.area.y, heat.area.width,
                      heat.area.height, heat.columns, heat.rows, heat.strengths, experimental,
                      outline.empty() ? std::vector<std::uint8_t>() : maskToBlob(outline, record.width, record.height),
                      model)
                .next();
    }
    return layer;
}

void CaseStore::saveAnalysis(Id radiograph, const Analysis& analysis) {
    saveTeeth(radiograph, LayerKind::Model, analysis);
}

void CaseStore::saveTeeth(Id radiograph, LayerKind kind, const Analysis& analysis) {
    Transaction transaction(project_.database());
    addLayer(radiograph, kind, analysis);
    WorklistStore(project_).refresh(radiograph);
    transaction.commit();
}

Analysis CaseStore::layerTeeth(Id layer) const {
    const Database& database = project_.database();
    auto head = database.query("SELECT width, height, source, caution FROM layers l JOIN radiographs r "
                               "ON r.id = radiograph WHERE l.id = ?",
                               layer);
    if (!head.next())
        throw Error("the project has no layer %1", layer);
    Analysis analysis{head.smallInteger(0), head.smallInteger(1), head.text(2), cautionFromId(head.text(3))};
    auto found = database.query("SELECT condition, probability, threshold, heat_x, heat_y, heat_width, heat_height, "
                                "heat_columns, heat_rows, heat, experimental, outline, model FROM predictions "
                                "WHERE layer = ? AND tooth = ? ORDER BY rowid");
    for (auto row = database.query("SELECT number, score, runs FROM teeth WHERE layer = ?", layer); row.next();) {
        Tooth tooth{row.smallInteger(0), maskFromBlob(row.blob(2), analysis.width, analysis.height), row.real(1)};
        for (found.bind(layer, tooth.number); found.next();)
            tooth.predictions.push_back(readPrediction(found, analysis.width, analysis.height));
        analysis.teeth.push_back(std::move(tooth));
    }
    return analysis;
}

std::optional<Analysis> CaseStore::modelAnalysis(Id radiograph) const {
    const auto layer = newestLayer(radiograph, LayerKind::Model);
    return layer ? std::optional(layerTeeth(*layer)) : std::nullopt;
}

std::vector<Analysis> CaseStore::modelLayers(Id radiograph) const {
    std::vector<Analysis> list;
    for (const LayerKind kind : {LayerKind::OutsideModel, LayerKind::Model})
        if (const auto layer = newestLayer(radiograph, kind))
            list.push_back(layerTeeth(*layer));
    return list;
}

std::optional<Analysis> CaseStore::currentOutlines(Id radiograph, const std::vector<Analysis>& models) const {
    const ReviewStore reviews(project_);
    if (const auto person = reviews.lastToOutline(radiograph))
        return reviewedTeeth(this->radiograph(radiograph), reviews.load(radiograph, *person), models);
    const auto imported = newestLayer(radiograph, LayerKind::ImportedTeeth);
    if (!imported && models.empty())
        return std::nullopt;
    Analysis analysis = imported ? layerTeeth(*imported) : models.front();
    if (const auto labels = imported ? std::nullopt : newestLayer(radiograph, LayerKind::ImportedLabels))
        applyStatedNumbers(analysis.teeth, loadStatedNumbers(project_, *labels));
    if (imported || models.size() > 1)
        attachPredictions(analysis, models);
    if (hasUnconfirmedNumbering(project_, radiograph))
        analysis.caution = Caution::ContradictingQuadrants;
    return analysis;
}

std::optional<Analysis> CaseStore::currentTeeth(Id radiograph) const {
    std::optional<Analysis> analysis = currentOutlines(radiograph);
    if (analysis)
        std::erase_if(analysis->teeth, [](const Tooth& tooth) { return kindOf(tooth.number) != ToothKind::Natural; });
    return analysis;
}

void CaseStore::saveLabels(Id radiograph, LabelSource source, std::string_view origin,
                           const std::vector<ToothLabel>& labels, const std::vector<Tooth>& labelled,
                           const std::optional<std::set<std::string>>& complete) {
    Database& database = project_.database();
    Transaction transaction(database);
    const Id layer = addLayer(radiograph, layerKindOf(source), {0, 0, std::string(origin), Caution::None, labelled});
    for (const ToothLabel& label : labels)
        database.run("INSERT OR IGNORE INTO labels VALUES (?, ?, ?, ?)", layer, label.tooth, label.condition,
                     label.evidence);
    if (source == LabelSource::Imported && !complete)
        database.run("INSERT INTO label_coverage SELECT ?, id FROM conditions", layer);
    for (const std::string& condition : complete.value_or(std::set<std::string>()))
        database.run("INSERT INTO label_coverage VALUES (?, ?)", layer, condition);
    transaction.commit();
}

std::optional<std::vector<ToothLabel>> CaseStore::labels(Id radiograph, LabelSource source) const {
    const auto layer = newestLayer(radiograph, layerKindOf(source));
    if (!layer)
        return std::nullopt;
    Analysis labelled = layerTeeth(*layer);
    for (const auto& [id, number] : loadStatedNumbers(project_, *layer))
        if (!number.isOutline) // a lesion or a point cannot follow a renumbered outline
            std::erase_if(labelled.teeth, [id](const Tooth& tooth) { return tooth.number == id; });
    const Analysis current = labelled.teeth.empty() ? labelled : currentOutlines(radiograph).value_or(labelled);
    const std::map<int, int> renumbered = matchTeeth(labelled.teeth, current.teeth);
    std::vector<ToothLabel> list;
    for (const ToothLabel& label : layerLabels(*layer)) {
        if (renumbered.contains(label.tooth))
            list.push_back({renumbered.at(label.tooth), label.condition, label.evidence});
        else if (findTooth(labelled, label.tooth) == nullptr || findTooth(current, label.tooth) == nullptr)
            list.push_back(label); // else its number now belongs to another tooth
    }
    return list;
}

std::vector<ToothLabel> CaseStore::layerLabels(Id layer) const {
    std::vector<ToothLabel> list;
    for (auto row = project_.database().query("SELECT tooth, condition, evidence FROM labels WHERE layer = ?", layer);
         row.next();)
        list.push_back({row.smallInteger(0), row.text(1), row.text(2)});
    return list;
}

std::vector<Layer> CaseStore::layers(Id radiograph) const {
    std::vector<Layer> list;
    for (auto row = project_.database().query(
             "SELECT id, kind, source, created FROM layers WHERE radiograph = ? ORDER BY id", radiograph);
         row.next();)
        list.push_back({row.integer(0),
                        static_cast<LayerKind>(std::ranges::find(kindIds, row.text(1)) - kindIds.begin()), row.text(2),
                        row.text(3)});
    return list;
}

std::string CaseStore::contentVersion(Id radiograph) const {
    auto row = project_.database().query("SELECT count(*) || ' ' || total(l.id) || ' ' || total(r.id) FROM layers l "
                                         "LEFT JOIN revisions r ON r.layer = l.id WHERE radiograph = ?",
                                         radiograph);
    return row.next() ? row.text(0) : std::string();
}

} // namespace pantomo
