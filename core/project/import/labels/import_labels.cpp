#include "core/project/import/labels/import_labels.h"

#include "core/base/message.h"
#include "core/imaging/radiograph.h"
#include "core/project/analysis/engine.h"
#include "core/project/import/labels/image_resolver.h"
#include "core/project/import/labels/label_layer.h"
#include "core/project/import/labels/quadrant_check.h"
#include "core/project/storage/condition_store.h"

#include <algorithm>
#include <ranges>

namespace pantomo {
namespace {

/// Adds the mapping's new conditions to the project, and returns the interpreter that knows them.
ClassInterpreter createInterpreter(Project& project, const LabelImport& request, const LabelledSet& set) {
    Transaction transaction(project.database());
    ConditionStore conditions(project);
    ClassMapping mapping = request.mapping;
    for (const auto& [className, conditionName] : request.mapping.newConditions) {
        const ConditionCatalog catalog = conditions.load();
        const Condition* existing = catalog.findByName(conditionName);
        mapping.meanings[className] = {.condition = existing != nullptr ? existing->id
                                                                        : conditions.add({.name = conditionName})};
    }
    ClassInterpreter interpreter(set, conditions.load(), mapping);
    if (!interpreter.getNumberingError().empty())
        throw Error("%1: %2", request.source, interpreter.getNumberingError());
    transaction.commit();
    return interpreter;
}

std::string getSourceName(const LabelImport& request) {
    return request.model.empty() ? toUtf8((absolute(request.source) / "").lexically_normal().parent_path().filename())
                                 : request.model;
}

/// Puts the images of one set into a project, and counts what it did.
class LabelImporter {
public:
    LabelImporter(Project& project, const LabelImport& request, const LabelledSet& set)
        : project_(project), cases_(project), set_(set), resolver_(project, set, request.images),
          classes_(createInterpreter(project, request, set)), source_(getSourceName(request)), summary_(set.summary) {
        if (set.detections || !request.model.empty())
            minScore_ = request.minScore;
        for (const std::string& name : set.classes)
            if (const auto& condition = classes_.getMeaning(name).condition)
                assessed_.insert(*condition);
    }

    void add(const LabelledImage& image, const Failed& onError) {
        std::string reason = message("the image was not found or cannot be used");
        try {
            const RadiographRecord record = resolver_.resolve(image);
            reason = message("its labels cannot be imported");
            import(image, record);
        } catch (const std::exception& error) {
            const std::string cause = describeReadError(error);
            summary_.add(Unit::Radiograph, Outcome::Failed, reason, cause);
            if (image.shapeCount > 0)
                summary_.add(Unit::Shape, Outcome::Failed, message("their radiograph failed"), toUtf8(image.statedPath),
                             image.shapeCount);
            onError(cause);
        }
    }

    /// Extends the quadrant check to the radiographs with too few teeth to decide alone.
    ImportSummary finish() {
        JawVotes total;
        for (const NumberedImage& image : numberedImages_) {
            for (const auto& [sum, votes] : std::views::zip(total, image.votes)) {
                sum.consistentCount += votes.consistentCount;
                sum.contradictingCount += votes.contradictingCount;
            }
        }
        Transaction transaction(project_.database());
        for (const NumberedImage& image : numberedImages_) {
            const auto isDoubted = [&](std::size_t jaw) {
                const SideVotes& votes = image.votes.at(jaw);
                return votes.isContradicting() || (total.at(jaw).isContradicting() && votes.toothCount > 0 &&
                                                   votes.contradictingCount >= votes.consistentCount);
            };
            if (!isDoubted(0) && !isDoubted(1))
                continue;
            addDoubts(image, {isDoubted(0), isDoubted(1)});
            summary_.add(Unit::Radiograph, Outcome::Warning,
                         message("the quadrants contradict the sides of the image (%1). The radiograph stays out of "
                                 "training and studies until its numbers are confirmed or swapped",
                                 describeJaws({{}, isDoubted(0), isDoubted(1)})),
                         image.name);
        }
        transaction.commit();
        return summary_;
    }

private:
    using Unit = ImportSummary::Unit;
    using Outcome = ImportSummary::Outcome;

    struct NumberedImage {
        Id radiograph = 0;
        std::string name;
        JawVotes votes;
        std::vector<Id> layers;
    };

    void import(const LabelledImage& image, RadiographRecord record) {
        const std::string name =
            toUtf8(image.statedPath.is_absolute() ? image.statedPath.filename() : image.statedPath);
        if (const auto earlier = nameByRadiograph_.find(record.id); earlier != nameByRadiograph_.end())
            throw Error("%1: this is the same radiograph as %2, whose labels were kept", image.getStatedFile(),
                        earlier->second);
        const cv::Size size(record.width, record.height);
        LinkedShapes linked =
            linkShapes(image.shapes(size), {classes_, minScore_, size, name}, [&] { return getTeeth(record); });

        Transaction transaction(project_.database());
        if (!image.split.empty() && record.split.empty()) {
            record.split = image.split;
            cases_.updateDetails(record);
        }
        if (image.isMirrored && !record.mirrored) {
            record.mirrored = true;
            cases_.updateImage(record);
        }
        std::set<std::string> complete = assessed_;
        std::erase_if(complete,
                      [&](const std::string& condition) { return linked.unresolvedConditions.contains(condition); });
        NumberedImage numbered{record.id, name, countSideVotes(linked.statedNumbers, record.width)};
        numbered.layers =
            minScore_
                ? savePredictionLayer(project_, record, linked, {source_, complete, *minScore_, image.caution})
                : saveLabelLayers(project_, record, linked, {source_, assessed_, complete, set_.onlyDiseasedTeeth});
        // Marked at once, so that a killed import leaves no contradicting radiograph unmarked.
        if (numbered.votes[0].isContradicting() || numbered.votes[1].isContradicting())
            addDoubts(numbered, {numbered.votes[0].isContradicting(), numbered.votes[1].isContradicting()});
        transaction.commit();

        nameByRadiograph_[record.id] = name;
        count(record, name, linked);
        if (!numbered.layers.empty())
            numberedImages_.push_back(std::move(numbered));
    }

    void addDoubts(const NumberedImage& image, std::array<bool, 2> jaws) {
        for (const Id layer : image.layers)
            addNumberingDoubt(project_, image.radiograph, layer, jaws);
    }

    std::vector<Tooth> getTeeth(const RadiographRecord& record) {
        if (assessed_.empty())
            return {}; // a set of teeth alone has no finding to link, so its empty images need no analysis
        if (!cases_.currentOutlines(record.id))
            cases_.saveAnalysis(record.id, engine_.analyse(record.file));
        return cases_.currentOutlines(record.id).value_or(Analysis()).teeth;
    }

    void count(const RadiographRecord& record, const std::string& name, const LinkedShapes& linked) {
        summary_.merge(linked.summary);
        summary_.addImported(Unit::Radiograph);
        summary_.addImported(Unit::Tooth, linked.teeth.size());
        summary_.addImported(Unit::Finding,
                             static_cast<std::size_t>(std::ranges::count_if(linked.findings, [this](const auto& entry) {
                                 return !minScore_ || entry.second.score >= *minScore_;
                             })));
        if (record.mirrored)
            summary_.add(Unit::Radiograph, Outcome::Warning, mirroredWarning(), name);
        const auto model = minScore_ || linked.statedNumbers.empty() ? std::nullopt : cases_.modelAnalysis(record.id);
        if (!model)
            return;
        for (const auto& [modelId, statedId] : matchStatedNumbers(model->teeth, linked.statedNumbers))
            if (modelId != statedId)
                summary_.add(
                    Unit::Tooth, Outcome::Warning,
                    message("the file's tooth number differs from the model's, and was kept"),
                    message("%1: %2 in the file, %3 by the model", name, toothLabel(statedId), toothLabel(modelId)));
    }

    Project& project_;
    CaseStore cases_;
    const LabelledSet& set_;
    ImageResolver resolver_;
    ClassInterpreter classes_;
    std::string source_;
    ImportSummary summary_;
    std::optional<double> minScore_;
    std::set<std::string> assessed_;
    Engine engine_{project_.folder()};
    std::map<Id, std::string> nameByRadiograph_;
    std::vector<NumberedImage> numberedImages_;
};

} // namespace

ImportSummary importLabels(Project& project, const LabelImport& request, const LabelledSet& set,
                           const Progress& progress, const Failed& onError) {
    LabelImporter importer(project, request, set);
    for (const ImportSummary::Entry& entry : set.summary.getEntries())
        if (entry.outcome == ImportSummary::Outcome::Failed)
            std::ranges::for_each(entry.items, onError);
    try {
        for (std::size_t index = 0; index < set.images.size(); ++index) {
            progress(index, set.images.size());
            importer.add(set.images[index], onError);
        }
    } catch (const Cancelled&) {
        importer.finish();
        throw;
    }
    ImportSummary summary = importer.finish();
    progress(set.images.size(), set.images.size());
    return summary;
}

std::string formatLabelSummary(const ImportSummary& summary) {
    using enum ImportSummary::Unit;
    const auto getImportedCount = [&](ImportSummary::Unit unit) {
        return summary.getCount(unit, ImportSummary::Outcome::Imported);
    };
    const std::string counts = message("Radiographs: %1. Teeth: %2. Findings: %3.", getImportedCount(Radiograph),
                                       getImportedCount(Tooth), getImportedCount(Finding));
    return summary.isClean() ? counts : counts + '\n' + summary.formatText();
}

} // namespace pantomo
