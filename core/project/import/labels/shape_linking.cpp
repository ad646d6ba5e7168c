#include "core/project/import/labels/shape_linking.h"

#include "core/base/message.h"
#include "core/formats/annotations/shape_rasterizer.h"
#include "core/imaging/finding_owner.h"
#include "core/imaging/mask_image.h"

#include <algorithm>

namespace pantomo {
namespace {

class ShapeLinker {
public:
    explicit ShapeLinker(const LinkingRules& rules) : rules_(rules), budget_(rules.imageSize) {}

    /// `shape` must outlive the linker.
    void add(const LabelledShape& shape) {
        const ClassMeaning& meaning = rules_.classes.getMeaning(shape.name);
        if (meaning.isSkipped)
            countSkipped(message("the class '%1' was mapped to skip", shape.name));
        else if (meaning.condition && meaning.tooth)
            addNumberedFinding(shape, {*meaning.tooth, *meaning.condition});
        else if (meaning.condition)
            unnumberedFindings_.emplace_back(*meaning.condition, &shape);
        else if (meaning.tooth)
            addTooth(shape, *meaning.tooth);
        else
            countSkipped(describeUnmappedClass(shape.name));
    }

    LinkedShapes finish(const std::function<std::vector<Tooth>()>& getOtherTeeth) {
        std::ranges::sort(linked_.teeth, {}, &Tooth::number);
        for (const Tooth& tooth : linked_.teeth)
            linked_.statedNumbers[tooth.number] = {tooth.mask, true};
        Analysis candidates{rules_.imageSize.width, rules_.imageSize.height, {}, Caution::None, linked_.teeth};
        if (linked_.teeth.empty() && (!unnumberedFindings_.empty() || rules_.minScore)) {
            candidates.teeth = getOtherTeeth();
            applyStatedNumbers(candidates.teeth, linked_.statedNumbers);
        }
        for (const auto& [condition, shape] : unnumberedFindings_)
            addUnnumberedFinding(*shape, condition, candidates);
        for (const Finding& finding : numberedDetections_) {
            const bool hasOwner = std::ranges::contains(candidates.teeth, finding.tooth, &Tooth::number);
            hasOwner ? countImported() : countSkipped(message("the finding's tooth has no outline"));
            if (!hasOwner)
                linked_.findings.erase(finding);
        }
        linked_.owners = std::move(candidates.teeth);
        return std::move(linked_);
    }

private:
    using Unit = ImportSummary::Unit;
    using Outcome = ImportSummary::Outcome;

    static std::string describeUnmappedClass(const std::string& name) {
        return message("the class '%1' is not mapped to a tooth or a condition", name);
    }
    void countImported() { linked_.summary.addImported(Unit::Shape); }
    void countSkipped(const std::string& reason) {
        linked_.summary.add(Unit::Shape, Outcome::Skipped, reason, rules_.imageName);
    }
    void countEmpty(const LabelledShape& shape) {
        countSkipped(shape.emptyReason.empty() ? message("the shape covers no pixel of the image") : shape.emptyReason);
    }
    bool isBelowThreshold(const LabelledShape& shape) const {
        return rules_.minScore && shape.score < *rules_.minScore;
    }

    /// Shapes arrive by descending score, so the first one of a finding has its highest score.
    void addFinding(const Finding& finding, const LabelledShape& shape, bool isOutline) {
        if (!linked_.findings.contains(finding))
            linked_.findings[finding] = {shape.score,
                                         isOutline && rules_.minScore && !shape.isMarker ? shape.mask : Mask()};
    }

    void addLocation(int tooth, const LabelledShape& shape) {
        if (!isBelowThreshold(shape))
            linked_.statedNumbers.try_emplace(tooth, shape.mask, false);
    }

    void addNumberedFinding(const LabelledShape& shape, const Finding& finding) {
        addFinding(finding, shape, true);
        addLocation(finding.tooth, shape);
        if (rules_.minScore)
            numberedDetections_.push_back(finding);
        else
            countImported();
    }

    void addUnnumberedFinding(const LabelledShape& shape, const std::string& condition, const Analysis& candidates) {
        const Tooth* owner = shape.mask.empty() ? nullptr : findingOwner(shape.mask, condition, candidates);
        const auto grouped = toothByGroup_.find(shape.group);
        if (grouped != toothByGroup_.end() && grouped->second != 0) {
            addFinding({grouped->second, condition}, shape, true);
        } else if (owner != nullptr) {
            addFinding({owner->number, condition}, shape, true);
        } else {
            shape.mask.empty() ? countEmpty(shape) : countSkipped(message("the finding lies near no tooth"));
            if (!isBelowThreshold(shape))
                linked_.unresolvedConditions.insert(condition);
            return;
        }
        countImported();
    }

    bool isRepeatedDetection(const LabelledShape& shape, int id) const {
        constexpr double maxOverlap = 0.7;
        return rules_.minScore && std::ranges::any_of(linked_.teeth, [&](const Tooth& tooth) {
                   return tooth.number == id || intersectionOverUnion(tooth.mask, shape.mask) > maxOverlap;
               });
    }

    void addTooth(const LabelledShape& shape, int id) {
        if (isBelowThreshold(shape))
            return countSkipped(message("the score is below the threshold"));
        if (isRepeatedDetection(shape, id))
            return countSkipped(message("a detection with a higher score has this number or outline"));
        addAttributes(shape, id);
        if (shape.mask.empty()) {
            addLocation(id, shape);
            return countEmpty(shape);
        }
        if (!shape.group.empty())
            if (const auto [entry, isNew] = toothByGroup_.try_emplace(shape.group, id); entry->second != id)
                entry->second = 0;
        countImported();
        if (shape.isMarker) {
            addLocation(id, shape);
            linked_.summary.add(Unit::Shape, Outcome::Warning,
                                message("a point or line gives a tooth's number, but no outline"), rules_.imageName);
        } else if (const auto known = std::ranges::find(linked_.teeth, id, &Tooth::number);
                   known != linked_.teeth.end()) {
            known->mask = budget_.admit(united(known->mask, shape.mask));
        } else {
            linked_.teeth.push_back({id, shape.mask, shape.score, shape.predictions});
        }
    }

    void addAttributes(const LabelledShape& shape, int id) {
        for (const std::string& name : shape.denied)
            if (const auto& condition = rules_.classes.getMeaning(name).condition)
                linked_.denied.insert({id, *condition});
        for (const std::string& name : shape.findings) {
            const ClassMeaning& meaning = rules_.classes.getMeaning(name);
            if (meaning.condition)
                addFinding({id, *meaning.condition}, shape, false);
            else
                linked_.summary.add(Unit::Finding, Outcome::Skipped,
                                    meaning.isSkipped ? message("the class '%1' was mapped to skip", name)
                                                      : describeUnmappedClass(name),
                                    rules_.imageName);
        }
    }

    const LinkingRules& rules_;
    ShapeRasterizer budget_;
    LinkedShapes linked_;
    std::vector<std::pair<std::string, const LabelledShape*>> unnumberedFindings_;
    std::vector<Finding> numberedDetections_;
    std::map<std::string, int> toothByGroup_; ///< 0 for a group with several teeth
};

} // namespace

LinkedShapes linkShapes(std::vector<LabelledShape> shapes, const LinkingRules& rules,
                        const std::function<std::vector<Tooth>()>& getOtherTeeth) {
    std::ranges::stable_sort(shapes, std::greater(), &LabelledShape::score);
    ShapeLinker linker(rules);
    for (const LabelledShape& shape : shapes)
        linker.add(shape);
    return linker.finish(getOtherTeeth);
}

} // namespace pantomo
