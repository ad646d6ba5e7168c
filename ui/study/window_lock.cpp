#include "ui/study/window_lock.h"

#include "core/features/study/lock.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>

namespace pantomo {

WindowLock::WindowLock(AppContext& context, QStackedWidget* pages)
    : context_(context), pages_(pages), actions_(context, this) {
    setObjectName("windowLock");
    auto* unlock = new QPushButton(tr("&Unlock…"));
    unlock->setObjectName("unlockWindow");
    auto* layout = new QVBoxLayout(this);
    layout->addStretch();
    layout->addWidget(theme::label(tr("This project is locked for blinded reading"), theme::Role::Title), 0,
                      Qt::AlignCenter);
    layout->addWidget(theme::label(tr("This window returns when the reading mode is left."), theme::Role::Muted), 0,
                      Qt::AlignCenter);
    layout->addWidget(unlock, 0, Qt::AlignCenter);
    layout->addStretch();
    pages->addWidget(this);
    connect(unlock, &QPushButton::clicked, this, [this] {
        context_.attempt([this] {
            if (const std::optional<Id> study = getLockingStudy(context_.project()))
                actions_.unlock(Study(context_.project(), *study), [this] {
                    releaseProjectLock(context_.project());
                    refresh();
                });
        });
    });
    connect(&context, &AppContext::projectOpened, this, &WindowLock::refresh);
    connect(&context, &AppContext::projectChanged, this, &WindowLock::refresh);
    connect(&context, &AppContext::projectAboutToClose, this, [this] { setEngaged(false); });
}

void WindowLock::refresh() {
    // A window that is blinded by its own reading screen shows nothing else already.
    if (context_.hasProject() && (isEngaged_ || !context_.isBlinded()))
        context_.attempt([this] { setEngaged(getLockingStudy(context_.project()).has_value()); });
}

void WindowLock::setEngaged(bool isEngaged) {
    if (isEngaged) {
        for (QWidget* child : window()->findChildren<QWidget*>()) {
            if (child->isWindow() && child->isVisible() && child->parentWidget() != this) {
                hiddenWindows_ << child;
                child->hide();
            }
        }
    }
    if (std::exchange(isEngaged_, isEngaged) == isEngaged)
        return;
    if (isEngaged) {
        previousPage_ = pages_->currentWidget();
        pages_->setCurrentWidget(this);
    } else {
        if (previousPage_ != nullptr)
            pages_->setCurrentWidget(previousPage_);
        for (const QPointer<QWidget>& child : std::exchange(hiddenWindows_, {}))
            if (qobject_cast<QDialog*>(child.data()) != nullptr)
                child->show();
    }
    context_.setBlinded(isEngaged);
}

} // namespace pantomo
