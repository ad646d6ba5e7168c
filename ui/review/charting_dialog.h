#pragma once

class QWidget;

namespace pantomo {

class ReviewSession;

/// Opens the form for the selected tooth's surfaces, depths, prosthesis, bone levels, angulation and note.
void askForCharting(ReviewSession& session, QWidget* parent, bool startsAtNote);

} // namespace pantomo
