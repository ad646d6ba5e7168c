#include "core/features/study/model_table.h"

#include "core/base/loose_text.h"
#include "core/base/qt/convert.h"
#include "core/domain/condition_catalog.h"
#include "core/domain/fdi.h"
#include "core/domain/stored_text.h"
#include "core/features/study/creation.h"
#include "core/features/study/radiograph_index.h"
#include "core/formats/tables/csv.h"
#include "core/formats/tables/ratings_cells.h"
#include "core/project/analysis/model_registry.h"

#include <algorithm>

namespace pantomo {
namespace {

const ColumnNames modelImageColumn = {"radiograph", "image", "file", "file_name"};
const ColumnNames modelToothColumn = {"tooth", "fdi"};

class ModelTableParser {
public:
    ModelTableParser(Project& project, const Path& file, ModelTable& table)
        : reader_(file, {modelImageColumn, modelToothColumn}), radiographs_(project), catalog_(project.conditions()),
          table_(table), imageColumn_(reader_.column(modelImageColumn)), toothColumn_(reader_.column(modelToothColumn)),
          conditionColumn_(reader_.column({"condition", "finding"})),
          probabilityColumn_(reader_.column({"probability", "prob", "score"})),
          answerColumn_(reader_.column({"answer", "call", "positive", "prediction"})) {
        if (!conditionColumn_)
            findConditionColumns();
        if (conditionColumn_ ? !probabilityColumn_ && !answerColumn_ : wideColumns_.empty())
            throw Error("%1: the table needs the columns condition and probability or answer, or a column named after "
                        "each condition",
                        file);
    }

    void parseRows() {
        while (reader_.next())
            parseRow();
        // A wide column of only zeros and ones holds calls, which have no ROC curve.
        for (auto& [key, value] : table_.values)
            if (!conditionColumn_ && !scoredConditions_.contains(std::get<2>(key)))
                value = {value.probability < 0 ? value.answer : toAnswer(value.probability == 1)};
    }

private:
    using enum ImportSummary::Unit;
    using enum ImportSummary::Outcome;

    const Condition* findCondition(std::string_view name) const {
        const Condition* found = catalog_.findByName(name);
        return found != nullptr ? found : catalog_.findById(spelling::condition(name));
    }

    void findConditionColumns() {
        for (std::size_t column = 0; column < reader_.header().size(); ++column) {
            const std::string& title = reader_.header()[column];
            if (const Condition* condition = findCondition(title))
                wideColumns_.emplace_back(column, condition->id);
            else if (column != imageColumn_ && column != toothColumn_)
                table_.summary.add(Column, Skipped, message("not a condition of the project"), title);
        }
    }

    void skipRow(const std::string& reason) {
        table_.summary.add(Row, Skipped, reason, std::to_string(reader_.line()));
    }

    void parseRow() {
        const std::vector<Id> found = radiographs_.find(reader_.cell(imageColumn_));
        if (found.empty())
            return skipRow(message("the radiograph is not in the project"));
        if (found.size() > 1)
            throw reader_.rowError(
                message("the project has %1 radiographs named '%2'", found.size(), reader_.cell(imageColumn_)));
        const double number = parseNumber(reader_.cell(toothColumn_)).value_or(0);
        const int tooth = number > 0 && number < 100 ? static_cast<int>(number) : 0;
        if (tooth != number || !fdi::isValid(tooth))
            throw reader_.rowError(message("'%1' is not an FDI tooth number", reader_.cell(toothColumn_)));
        if (conditionColumn_) {
            const Condition* condition = findCondition(reader_.cell(conditionColumn_));
            if (condition == nullptr)
                return skipRow(message("'%1' is not a condition of the project", reader_.cell(conditionColumn_)));
            addValue({found.front(), tooth, condition->id}, reader_.cell(probabilityColumn_),
                     reader_.cell(answerColumn_));
        }
        for (const auto& [column, condition] : wideColumns_) {
            const std::string_view cell = reader_.cell(column);
            const bool isNumber = parseNumber(cell).has_value();
            addValue({found.front(), tooth, condition}, isNumber ? cell : "", isNumber ? "" : cell);
        }
        table_.summary.addImported(Row);
    }

    void addValue(const std::tuple<Id, int, std::string>& key, std::string_view probability, std::string_view answer) {
        ModelTable::Value value;
        if (const std::optional<Answer> marker = spelling::answer(probability); !marker || isDecided(*marker)) {
            value.probability = parseNumber(probability).value_or(-1);
            if (std::isnan(value.probability) || value.probability < 0 || value.probability > 1)
                throw reader_.rowError(message("'%1' is not a probability from 0 to 1", probability));
            value.answer = toAnswer(value.probability >= table_.threshold);
            value.isThresholded = true;
            if (value.probability > 0 && value.probability < 1)
                scoredConditions_.insert(std::get<2>(key));
        }
        const std::optional<Answer> call = spelling::answer(answer);
        if (!call)
            throw reader_.rowError(message("'%1' is not an answer; write 1 or 0", answer));
        if (isDecided(*call))
            value = {*call, value.probability, false};
        if (!isDecided(value.answer))
            return;
        const int firstLine = lines_.try_emplace(key, reader_.line()).first->second;
        if (table_.values.try_emplace(key, value).first->second != value)
            throw reader_.rowError(message("this tooth and condition have another value in line %1", firstLine));
    }

    TableReader reader_;
    RadiographIndex radiographs_;
    ConditionCatalog catalog_;
    ModelTable& table_;
    std::optional<std::size_t> imageColumn_;
    std::optional<std::size_t> toothColumn_;
    std::optional<std::size_t> conditionColumn_;
    std::optional<std::size_t> probabilityColumn_;
    std::optional<std::size_t> answerColumn_;
    std::vector<std::pair<std::size_t, std::string>> wideColumns_;
    std::set<std::string> scoredConditions_;
    std::map<std::tuple<Id, int, std::string>, int> lines_;
};

/// A model of the project is refused even if the study has it, so that two models are never merged.
Id findOrAddModel(Study& study, const std::string& name) {
    const bool isProjectModel = std::ranges::contains(ModelRegistry(study.project()).listPredictingModels(), name);
    for (const StudyReader& reader : study.store().readers()) {
        if (caseFolded(reader.name) != caseFolded(name))
            continue;
        if (reader.group != Group::Model || reader.name != name || isProjectModel)
            throw Error("the study already has a reader '%1'", reader.name);
        return reader.id;
    }
    return StudyStore(study.store()).addReader({name, Group::Model});
}

} // namespace

ModelOutput ModelTable::getOutput(Id radiograph, int tooth, const std::vector<StudyCondition>& conditions) const {
    ModelOutput output(conditions.size());
    for (std::size_t index = 0; index < conditions.size(); ++index) {
        if (const auto found = values.find({radiograph, tooth, conditions[index].id}); found != values.end()) {
            output.answers[index] = found->second.answer;
            output.probabilities[index] = found->second.probability;
            output.thresholds[index] = found->second.isThresholded ? threshold : -1;
        }
    }
    return output;
}

ModelTable readModelTable(Project& project, const Path& file, std::string_view name, double threshold) {
    ModelTable table{std::string(trimmed(name)), threshold, {}, {}};
    if (table.name.empty())
        throw Error("a model needs a name");
    if (std::isnan(threshold) || threshold < 0 || threshold > 1)
        throw Error("the threshold must be from 0 to 1");
    ModelTableParser(project, file, table).parseRows();
    if (table.values.empty())
        throw Error("%1: no row gives a value for a radiograph and a condition of this project", file);
    return table;
}

ImportSummary importModelTable(Study& study, const ModelTable& table) {
    using enum ImportSummary::Unit;
    using enum ImportSummary::Outcome;
    Transaction transaction(study.project().database());
    StudyStore store = study.store();
    Protocol protocol = study.protocol();
    const Id reader = findOrAddModel(study, table.name);
    const auto known = newestResponses(store.responses(reader));
    const std::set<Id> trainingRadiographs = ModelRegistry(study.project()).findTrainingRadiographs(table.name);
    ImportSummary summary = table.summary;
    for (const StudyCase& item : store.cases()) {
        const ModelOutput output = table.getOutput(item.radiograph.value_or(0), item.tooth, protocol.conditions);
        const auto previous = known.find({item.id, false});
        const bool isKnown = previous != known.end() && std::ranges::any_of(previous->second.answers, isDecided);
        if (std::ranges::none_of(output.answers, isDecided)) {
            if (!isKnown)
                summary.add(Tooth, Warning, message("the table has no value for this case, so it stays unknown"),
                            item.code);
        } else if (!isKnown) {
            store.addResponse({reader, item.id, false, output.answers, output.probabilities});
            addModelSettings(protocol, table.name, output);
            summary.addImported(Tooth);
            if (trainingRadiographs.contains(item.radiograph.value_or(0)))
                summary.add(Tooth, Warning, message("the patient is in the training or validation split"), item.code);
        } else if (previous->second.answers == output.answers &&
                   previous->second.probabilities == output.probabilities) {
            summary.add(Tooth, Skipped, message("already imported"), item.code);
        } else {
            throw Error("the model '%1' already has other values for case %2; import this table under another name",
                        table.name, item.code);
        }
    }
    if (summary.getCount(Tooth, Imported) == 0) {
        if (known.empty())
            throw Error("the table has no value for any tooth and condition of this study");
        return summary;
    }
    // A primary comparison that names no model must keep referring to the study's first one.
    std::vector<std::string> readerNames;
    for (const StudyReader& model : store.readers())
        if (model.group == Group::Model)
            readerNames.push_back(model.name);
    namePrimaryModel(protocol.plan, readerNames);
    if (!std::ranges::contains(protocol.models, table.name))
        protocol.models.push_back(table.name);
    std::set<Id> usedTraining;
    const std::set<Id> anyTraining = findTrainingRadiographs(study.project(), protocol.models);
    for (const StudyCase& item : store.cases())
        if (!item.practice && item.radiograph && anyTraining.contains(*item.radiograph))
            usedTraining.insert(*item.radiograph);
    setTrainingRadiographCount(protocol, usedTraining.size());
    store.setProtocol(protocolJson(protocol));
    study.logChange(makeEvent("source_added", table.name, makeTerm(storedText("model"))));
    transaction.commit();
    return summary;
}

} // namespace pantomo
