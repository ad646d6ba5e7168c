#include "core/features/review/tools.h"

#include "core/base/message.h"
#include "core/domain/annotation.h"
#include "core/domain/tooth_id.h"
#include "core/domain/tooth_matching.h"
#include "core/features/review/case_document.h"
#include "core/features/review/clinical_wording.h"
#include "core/features/review/tooth_edits.h"

#include <cmath>
#include <utility>

namespace pantomo {
namespace {

cv::Size imageSize(const ToolTarget& target) {
    return {target.document.record().width, target.document.record().height};
}

void requireTooth(const ToolTarget& target) {
    target.document.requireUnlocked();
    if (!isToothId(target.tooth))
        throw EditError("Select a tooth or an empty site on the chart first.");
}

void saveOutline(const ToolTarget& target, const LogEvent& action, const Mask& outline) {
    target.document.edit(action, [&](Review& review) { edits::setOutline(review, target.tooth, outline); });
}

void saveAnnotation(const ToolTarget& target, AnnotationKind kind, const Polygon& points, const Finding& finding = {}) {
    Annotation annotation{kind, {}, {}, finding};
    const cv::Size2d size = imageSize(target);
    for (const cv::Point2d& point : points)
        annotation.points.push_back({std::clamp(point.x, 0.0, size.width), std::clamp(point.y, 0.0, size.height)});
    Review changed = target.document.review();
    const int number = addAnnotation(changed, annotation);
    target.document.editFields(makeEvent("add_annotation", number), [&](Review& review) { review = changed; });
}

class Brush : public Tool {
public:
    explicit Brush(bool adds) : adds_(adds) {}

    void press(const ToolTarget& target, cv::Point2d at) override {
        requireTooth(target);
        const Tooth* tooth = findTooth(target.document.teeth(), target.tooth);
        sketch_.outline = tooth != nullptr ? tooth->mask : Mask();
        last_ = at;
        drag(target, at);
    }
    void drag(const ToolTarget& target, cv::Point2d at) override {
        if (sketch_.outline)
            sketch_.outline = edits::stroked(*sketch_.outline, std::exchange(last_, at), at, target.brushRadius, adds_,
                                             imageSize(target));
    }
    void release(const ToolTarget& target) override {
        const std::string tooth = isToothId(target.tooth) ? toothLabel(target.tooth) : "";
        if (const auto outline = std::exchange(sketch_.outline, {}))
            saveOutline(target, makeEvent(adds_ ? "brush" : "eraser", tooth), *outline);
    }

private:
    bool adds_;
    cv::Point2d last_;
};

/// Clicks add corners and dragging draws freehand.
class ClosedPathTool : public Tool {
public:
    void press(const ToolTarget& target, cv::Point2d at) override {
        requireTarget(target);
        if (sketch_.line.size() >= 3 && cv::norm(at - sketch_.line.front()) <= target.snap)
            finish(target);
        else
            sketch_.line.push_back(at);
    }
    void drag(const ToolTarget& target, cv::Point2d at) override {
        if (!sketch_.line.empty() && cv::norm(at - sketch_.line.back()) > target.snap)
            sketch_.line.push_back(at);
    }
    void finish(const ToolTarget& target) override {
        if (sketch_.line.size() < 3)
            return;
        if (const Mask area = fillPolygons({sketch_.line}, imageSize(target)); !area.empty())
            savePath(target, area);
        cancel();
    }

private:
    virtual void requireTarget(const ToolTarget& target) const = 0;
    virtual void savePath(const ToolTarget& target, const Mask& area) const = 0;
};

/// The closed path becomes the tooth's whole outline.
class PolygonTool : public ClosedPathTool {
    void requireTarget(const ToolTarget& target) const override { requireTooth(target); }
    void savePath(const ToolTarget& target, const Mask& area) const override {
        saveOutline(target, makeEvent("outline", toothLabel(target.tooth)), area);
    }
};

/// The closed path delineates the selected finding if that is a reported lesion and the path lies at its tooth.
class LesionTool : public ClosedPathTool {
    void requireTarget(const ToolTarget& target) const override { target.document.requireUnlocked(); }
    void savePath(const ToolTarget& target, const Mask& area) const override {
        const Finding finding{target.tooth, target.condition};
        const Tooth* tooth = findTooth(target.document.teeth(), target.tooth);
        bool isLinked = false;
        if (tooth != nullptr && isLesion(finding.condition) &&
            target.document.review().verdict(finding).value_or(Verdict::Absent) != Verdict::Absent) {
            const Box& box = tooth->mask.box();
            const int margin = box.height / 5;
            isLinked = !intersection({box.x, box.y - margin, box.width, box.height + 2 * margin}, area.box()).empty();
        }
        saveAnnotation(target, AnnotationKind::Lesion, sketch_.line, isLinked ? finding : Finding());
    }
};

/// A straight line from press to release.
class LineTool : public Tool {
public:
    void press(const ToolTarget& /*target*/, cv::Point2d at) override { sketch_.line = {at, at}; }
    void drag(const ToolTarget& /*target*/, cv::Point2d at) override {
        if (!sketch_.line.empty())
            sketch_.line.back() = at;
    }
};

/// On a locked report the line stays as a sketch and is not saved.
class SegmentTool : public LineTool {
public:
    explicit SegmentTool(AnnotationKind kind) : kind_(kind) {}

    void release(const ToolTarget& target) override {
        if (target.document.isLocked())
            return;
        if (const Polygon line = std::exchange(sketch_.line, {});
            !line.empty() && cv::norm(line[1] - line[0]) > target.snap)
            saveAnnotation(target, kind_, line);
    }

private:
    AnnotationKind kind_;
};

/// Three clicks: an end point, the vertex and the other end point. On a locked report the angle stays as a sketch.
class AngleTool : public Tool {
public:
    void press(const ToolTarget& target, cv::Point2d at) override {
        if (sketch_.line.size() == 3)
            cancel();
        if (sketch_.line.empty() || cv::norm(at - sketch_.line.back()) > target.snap)
            sketch_.line.push_back(at);
    }
    void drag(const ToolTarget& /*target*/, cv::Point2d at) override {
        if (!sketch_.line.empty())
            sketch_.line.back() = at;
    }
    void release(const ToolTarget& target) override {
        if (sketch_.line.size() == 3 && !target.document.isLocked())
            saveAnnotation(target, AnnotationKind::Angle, std::exchange(sketch_.line, {}));
    }
};

class Knife : public LineTool {
public:
    void release(const ToolTarget& target) override {
        const Polygon line = std::exchange(sketch_.line, {});
        if (line.empty() || cv::norm(line[1] - line[0]) <= target.snap)
            return;
        requireTooth(target);
        target.document.edit(makeEvent("split", toothLabel(target.tooth)),
                             [&](Review& review) { edits::split(review, target.tooth, line[0], line[1]); });
    }
};

} // namespace

std::unique_ptr<Tool> makeTool(ToolKind kind) {
    switch (kind) {
    case ToolKind::Brush:
    case ToolKind::Eraser:
        return std::make_unique<Brush>(kind == ToolKind::Brush);
    case ToolKind::Polygon:
        return std::make_unique<PolygonTool>();
    case ToolKind::Split:
        return std::make_unique<Knife>();
    case ToolKind::Ruler:
        return std::make_unique<SegmentTool>(AnnotationKind::Length);
    case ToolKind::Arrow:
        return std::make_unique<SegmentTool>(AnnotationKind::Arrow);
    case ToolKind::Angle:
        return std::make_unique<AngleTool>();
    case ToolKind::Lesion:
        return std::make_unique<LesionTool>();
    case ToolKind::Select:
        break;
    }
    return nullptr;
}

} // namespace pantomo
