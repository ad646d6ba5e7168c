// Does a project's batch work through the real window's menus, for bench.py: bench-project DATA_SET SCRATCH CASES.
// Prints a line for each step: its name, its milliseconds, and the longest time for which the window did not respond.
#include "core/base/qt/convert.h"
#include "core/features/review/export/export_cases.h"
#include "core/features/study/package.h"
#include "core/features/study/protocol.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"
#include "ui/study/study_wizard.h"

#include "core/base/installation.h"
#include "core/imaging/process_settings.h"
#include <QAbstractButton>
#include <QApplication>
#include <QComboBox>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSpinBox>
#include <iostream>

using namespace pantomo;

namespace {

class Driver : public MainWindow {
public:
    Driver() {
        resize(1920, 1080);
        show();
        connect(&pulse_, &QTimer::timeout, this, [this] { longest_ = std::max(longest_, sincePulse_.restart()); });
        pulse_.start(2);
    }

    void measure(const std::string& name, const std::function<void()>& start) {
        QApplication::processEvents();
        restart();
        start();
        do
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        while (!context().jobs().isIdle() || !context().analysis().isIdle());
        longest_ = std::max(longest_, sincePulse_.elapsed());
        std::cout << name << '\t' << sinceStart_.elapsed() << '\t' << longest_ << '\n';
        qDeleteAll(findChildren<QMessageBox*>());
    }

    template <class T>
    T* child(const QString& name) const {
        const QList<T*> found = findChildren<T*>(name);
        if (found.isEmpty())
            throw std::runtime_error("the window has no " + name.toStdString());
        return found.last();
    }

    /// The time in the file dialog does not count.
    void trigger(const QString& action, const Path& chosen = {}) {
        if (!chosen.empty())
            chooseNext(chosen);
        child<QAction>(action)->trigger();
    }

    void chooseNext(const Path& chosen) {
        QTimer::singleShot(0, this, [this, chosen] {
            auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(pathToQt(chosen));
            dialog->accept();
            restart();
        });
    }

private:
    void restart() {
        sinceStart_.start();
        sincePulse_.start();
        longest_ = 0;
    }

    QTimer pulse_;
    QElapsedTimer sinceStart_;
    QElapsedTimer sincePulse_;
    qint64 longest_ = 0;
};

void measureLabelImport(Driver& window, const std::string& name, const QString& action, const Path& source) {
    window.measure(name + ", reading", [&] { window.trigger(action, source); });
    window.measure(name, [&] { window.child<QDialog>("classMapping")->accept(); });
    qDeleteAll(window.findChildren<QDialog*>("importSummary"));
}

void exportAll(Driver& window, const Path& scratch) {
    int index = 0;
    for (const ExportFormatInfo& format : exportFormats()) {
        window.trigger("export");
        window.child<QComboBox>("exportFormat")->setCurrentIndex(index++);
        window.child<QComboBox>("exportScope")->setCurrentIndex(1);
        auto* folder = window.child<QLineEdit>("exportFolder");
        folder->setText(pathToQt(scratch / format.id));
        window.measure("export " + format.id, [&] { qobject_cast<QDialog*>(folder->window())->accept(); });
    }
}

void createStudy(Driver& window, int cases) {
    window.showWorkspace("study");
    window.trigger("newStudy");
    window.child<QComboBox>("samplingMethod")->setCurrentIndex(static_cast<int>(SamplingMethod::Random));
    window.child<QSpinBox>("randomCases")->setValue(cases);
    window.child<QPlainTextEdit>("experts")->setPlainText("Ana\nBo\nCy");
    window.child<QAbstractButton>("locked")->setChecked(false);
    window.measure("study create", [&] { window.child<StudyWizard>("studyWizard")->accept(); });
}

void finishStudy(Driver& window, const Path& scratch, int cases) {
    const Path package = scratch / ("Ana" + std::string(packageExtension));
    window.measure("study package", [&] { window.trigger("makePackage", package); });
    QProcess reader;
    reader.start(pathToQt(programPath("pantomo-cli")), {"study", "read", pathToQt(package)});
    reader.write(QByteArray("none\ncaries\n").repeated(cases / 2));
    reader.closeWriteChannel();
    reader.waitForFinished();
    window.measure("study merge", [&] { window.trigger("mergePackages", package); });
    window.showWorkspace("agreement");
    create_directory(scratch / "study");
    window.measure("study export", [&] { window.trigger("exportStudy", scratch / "study"); });
}

void run(Driver& window, const Path& set, const Path& scratch, int cases) {
    window.context().openProject(Project::openOrCreate(scratch / "project"));
    window.measure("import and analyse", [&] { window.open({set / "images"}); });
    measureLabelImport(window, "import-labels coco", "importLabels", set / "teeth.json");
    measureLabelImport(window, "import-labels yolo", "importLabels", set / "data.yaml");
    exportAll(window, scratch);
    measureLabelImport(window, "import-labels labelme", "importLabelFolder", scratch / "labelme");
    window.showWorkspace("reports");
    window.measure("reports import", [&] { window.trigger("importReportFolder", set / "reports"); });
    createStudy(window, cases);
    finishStudy(window, scratch, cases);
    window.measure("project backup", [&] { window.trigger("backUp", scratch / "p.pantomo-backup"); });
    window.measure("project check", [&] { window.trigger("checkProject"); });
    window.measure("project restore", [&] {
        window.chooseNext(scratch / "restored");
        window.open({scratch / "p.pantomo-backup"});
    });
    for (const WorkspaceEntry& entry : workspaceList())
        window.measure("first show of " + entry.id.toStdString(), [&] { window.showWorkspace(entry.id); });
}

} // namespace

int main(int argc, char** argv) {
    pantomo::configureProcess();
    const QApplication application(argc, argv);
    const QStringList arguments = QApplication::arguments();
    theme::apply();
    Driver window;
    run(window, pathFromQt(arguments.value(1)), pathFromQt(arguments.value(2)), arguments.value(3).toInt());
    std::cerr << window.errors().join('\n').toStdString();
    return window.errors().isEmpty() ? 0 : 1;
}
