#include "tests/support/ui/review_window.h"

#include <QApplication>
#include <QSettings>

namespace pantomo::test {

ReviewWindow::ReviewWindow(int cases) : sample(cases) {
    QSettings().clear();
    context.openProject(Project::open(sample.project.folder()));
    QObject::connect(&context, &AppContext::errorRaised, [this](const QString& text) { errors << text; });
    QObject::connect(&context, &AppContext::statusRaised, [this](const QString& text) { status = text; });
    reopen();
}

void ReviewWindow::setPatient() {
    for (RadiographRecord record : sample.cases.radiographs()) {
        record.patient = "P7";
        sample.cases.updateDetails(record);
    }
    session().setReader("Ana", true);
    context.notifyChanged();
}

void ReviewWindow::reopen() {
    workspace_.reset();
    workspace_ = std::make_unique<ReviewWorkspace>(context);
    workspace_->resize(1500, 860);
    workspace_->show();
    workspace_->setFocus();
    QVERIFY(QTest::qWaitForWindowActive(workspace_.get()));
    waitForImage();
}

void ReviewWindow::waitForImage() {
    QVERIFY(QTest::qWaitFor([this] { return !view().image().empty(); }));
}

void ReviewWindow::press(const QString& keys) {
    QApplication::processEvents(); // a dialog that has just opened gets the focus
    for (const QString& key : keys.split(' ')) {
        QWidget* window =
            QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : workspace_.get();
        window->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window));
        QTest::keySequence(QApplication::focusWidget(), QKeySequence(key));
        QApplication::processEvents();
    }
}

void ReviewWindow::drag(const QList<QPointF>& points) {
    const auto send = [this](QEvent::Type type, QPointF point, Qt::MouseButton button, Qt::MouseButtons held) {
        const QPointF place = view().imageToWidget().map(point);
        QMouseEvent event(type, place, view().mapToGlobal(place), button, held, Qt::NoModifier);
        QApplication::sendEvent(&view(), &event);
    };
    send(QEvent::MouseButtonPress, points.first(), Qt::LeftButton, Qt::LeftButton);
    for (const QPointF& point : points.mid(1))
        send(QEvent::MouseMove, point, Qt::NoButton, Qt::LeftButton);
    send(QEvent::MouseButtonRelease, points.last(), Qt::LeftButton, Qt::NoButton);
}

Review ReviewWindow::saved() {
    return ReviewStore(sample.project).load(document().record().id, document().person());
}

} // namespace pantomo::test
