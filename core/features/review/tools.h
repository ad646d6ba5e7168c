#pragma once

#include "core/imaging/polygon.h"

#include <memory>
#include <optional>
#include <string>

namespace pantomo {

class CaseDocument;

/// What a tool works on. Lengths are in image pixels.
struct ToolTarget {
    CaseDocument& document;
    int tooth = 0; ///< the selected tooth id
    double brushRadius = 1;
    double snap = 1;       ///< how near counts as the same point
    std::string condition; ///< the selected condition
};

/// Work in progress, for the view to show.
struct Sketch {
    Polygon line;
    std::optional<Mask> outline; ///< stands for the selected tooth's
};

/// Turns a pointer's moves, in continuous image coordinates, into one undoable step. It never sees a widget.
/// Its calls throw Error if the step cannot be made.
class Tool {
public:
    virtual ~Tool() = default;

    virtual void press(const ToolTarget& target, cv::Point2d at) = 0;
    virtual void drag(const ToolTarget& target, cv::Point2d at) = 0;
    virtual void release(const ToolTarget& /*target*/) {}
    /// Enter or a double click.
    virtual void finish(const ToolTarget& /*target*/) {}

    void cancel() { sketch_ = {}; }
    const Sketch& sketch() const { return sketch_; }

protected:
    Sketch sketch_;
};

enum class ToolKind { Select, Brush, Eraser, Polygon, Split, Ruler, Angle, Arrow, Lesion };

/// Null for Select, which leaves the pointer to the view.
std::unique_ptr<Tool> makeTool(ToolKind kind);

} // namespace pantomo
