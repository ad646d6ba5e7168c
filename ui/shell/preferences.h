#pragma once

class QMenu;
class QWidget;

namespace pantomo {

class AppContext;

/// Takes up the user's language and appearance. Call it before any widget is made.
void applyPreferences();

/// The menu in which they are chosen. A choice applies from the next start, which it offers to make at once.
QMenu* makeSettingsMenu(AppContext& context, QWidget* window);

} // namespace pantomo
