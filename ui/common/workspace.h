#pragma once

#include <QWidget>

class QMenu;

namespace pantomo {

/// One page of the main window. It is made when first shown, for one open project, and is destroyed before that
/// project closes.
class Workspace : public QWidget {
    Q_OBJECT

public:
    using QWidget::QWidget;

    /// Menus for the menu bar while this page shows. The workspace owns them.
    virtual QList<QMenu*> menus() { return {}; }

    /// Another page, or an import, asks to show a radiograph; `tooth` is an FDI number or 0.
    virtual void showRadiograph(qint64 /*radiograph*/, int /*tooth*/) {}

    /// Whether destroying it would stop work other than Jobs.
    virtual bool isWorking() const { return false; }

protected:
    /// Where the keyboard goes when the page is given it. A focus proxy would take other controls out of Tab's round.
    void setDefaultFocus(QWidget* widget) { defaultFocus_ = widget; }
    void focusInEvent(QFocusEvent* /*event*/) override {
        if (defaultFocus_ != nullptr)
            defaultFocus_->setFocus();
    }

private:
    QWidget* defaultFocus_ = nullptr;
};

} // namespace pantomo
