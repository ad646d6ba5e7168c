#pragma once

#include "tests/support/study_fixture.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"

#include <QAction>
#include <QLabel>

namespace pantomo::test {

/// A main window on a project, at the size that a 1366 x 768 laptop leaves for it.
class StudyWindow : public MainWindow {
public:
    explicit StudyWindow(const Project& project, const QString& workspace = {}) {
        theme::apply();
        resize(1366, 700);
        show();
        open({project.folder()});
        if (!workspace.isEmpty())
            showWorkspace(workspace);
        activate();
    }

    void activate() {
        activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(this));
    }
    template <class T = QWidget>
    T* child(const QString& name) const {
        T* found = findChild<T*>(name);
        if (found == nullptr)
            throw std::runtime_error("no widget " + name.toStdString());
        return found;
    }
    void trigger(const QString& action) const { child<QAction>(action)->trigger(); }
    QString text(const QString& label) const { return child<QLabel>(label)->text(); }
    /// As from the keyboard: to whatever has the focus. A line break is Enter.
    void type(std::string_view keys) const {
        for (const char key : keys)
            QTest::keyClick(focusWidget(), key == '\n' ? '\r' : key);
    }
};

} // namespace pantomo::test
