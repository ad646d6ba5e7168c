#pragma once

class QWidget;

namespace pantomo {

class AppContext;

/// Opens the dialog "conditions", which lists the project's conditions and adds or edits one.
void openConditionsDialog(AppContext& context, QWidget* parent);

} // namespace pantomo
