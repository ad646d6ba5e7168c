#pragma once

#include "core/domain/review.h"

#include <QColor>

class QPainter;
class QPointF;

namespace pantomo {

/// How far the review of a tooth has come. Where its findings differ, the later value shows.
enum class ToothMark { None, Rejected, Unsure, Confirmed, Proposed };

/// By tooth id. Whether a site is missing is not marked.
using ToothMarks = std::map<int, ToothMark>;

ToothMark markOf(Verdict verdict);
ToothMarks toothMarks(const Analysis& teeth, const Review& review);

/// Each mark has its own shape, so that none rests on colour alone.
void paintMark(QPainter& painter, ToothMark mark, QPointF centre, double radius);
QColor markColour(ToothMark mark);

/// The colour of a tooth id's site.
QColor colourOfTooth(int id);

} // namespace pantomo
