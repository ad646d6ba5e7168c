#pragma once

#include "ui/study/study_actions.h"

#include <QPointer>
#include <QWidget>

class QStackedWidget;

namespace pantomo {

/// The page that replaces a window's content and hides its dialogs while a reader or an adjudicator works under the
/// lock in another window on the same project. The coordinator's passphrase lifts it.
class WindowLock : public QWidget {
    Q_OBJECT

public:
    /// Adds itself to `pages`. Construct it after connecting whatever shows a page on AppContext::projectOpened.
    WindowLock(AppContext& context, QStackedWidget* pages);

private:
    void refresh();
    void setEngaged(bool isEngaged);

    AppContext& context_;
    QStackedWidget* pages_;
    StudyActions actions_;
    bool isEngaged_ = false;
    QPointer<QWidget> previousPage_;
    QList<QPointer<QWidget>> hiddenWindows_;
};

} // namespace pantomo
