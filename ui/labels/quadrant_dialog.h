#pragma once

class QWidget;

namespace pantomo {

class AppContext;

/// Opens the dialog "quadrants", which confirms or swaps one label file's contradicting quadrants. Shows a status
/// message instead if there are none.
void openQuadrantDialog(AppContext& context, QWidget* parent);

} // namespace pantomo
