#include "ui/teaching/teaching_menu.h"

#include "core/base/ids.h"
#include "core/features/study/teaching/class_list.h"
#include "core/features/study/teaching/class_packages.h"
#include "core/features/study/teaching/feedback_page.h"
#include "core/features/study/teaching/grade_sheet.h"
#include "core/features/study/teaching/practice.h"
#include "core/formats/tables/table_reader.h"
#include "ui/common/form_dialog.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/common/project_job.h"
#include "ui/teaching/server_dialog.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>

namespace pantomo {
namespace {

QMessageBox* createTeachingMessage(QWidget* parent, const char* name, const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, {}, QMessageBox::NoButton, parent);
    box->setObjectName(name);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText(text);
    return box;
}

} // namespace

TeachingMenu::TeachingMenu(AppContext& context, std::function<std::optional<Study>()> getStudy, QWidget* parent)
    : QMenu(tr("&Class"), parent), context_(context), getStudy_(std::move(getStudy)) {
    setObjectName("teachingMenu");
    addCommand("addClass", tr("Add a class…"), Requirement::OpenStudy, [this] { showClassListDialog(); });
    addSeparator();
    addCommand("serveStudy", tr("Serve to browsers…"), Requirement::Images, [this] { showServerDialog(); });
    addDirectoryCommand("writePackages", tr("Write all packages…"), Requirement::OpenStudyWithImages,
                        [this](const Path& directory) { writePackages(directory); });
    addDirectoryCommand("mergeReplies", tr("Merge a folder of replies…"), Requirement::OpenStudy,
                        [this](const Path& directory) { mergeDirectory(directory); });
    addSeparator();
    addDirectoryCommand("writeGrades", tr("Grade sheet and hardest cases…"), Requirement::Study,
                        [this](const Path& directory) { writeGrades(directory); });
    addDirectoryCommand("writeFeedback", tr("Feedback pages…"), Requirement::ClosedStudyWithImages,
                        [this](const Path& directory) { writeFeedback(directory); });
    addCommand("writePractice", tr("Practice page…"), Requirement::ClosedStudyWithImages, [this] {
        const QString file =
            QFileDialog::getSaveFileName(parentWidget(), tr("Save the practice page"), "practice.html",
                                         tr("Web pages (*.html)"), nullptr, QFileDialog::DontConfirmOverwrite);
        if (!file.isEmpty())
            writePractice(pathFromQt(file.endsWith(".html") ? file : file + ".html"));
    });
    connect(&context_, &AppContext::projectAboutToClose, this, [this] { delete serverDialog_; });
}

void TeachingMenu::addCommand(const char* name, const QString& text, Requirement requirement,
                              std::function<void()> handler) {
    QAction* action = addAction(text, this, [this, handler = std::move(handler)] { context_.attempt(handler); });
    action->setObjectName(name);
    action->setEnabled(false);
    commands_.emplace_back(action, requirement);
}

void TeachingMenu::addDirectoryCommand(const char* name, const QString& text, Requirement requirement,
                                       std::function<void(const Path&)> handler) {
    addCommand(name, text, requirement, [this, title = QString(text).remove("…"), handler = std::move(handler)] {
        if (const QString directory = QFileDialog::getExistingDirectory(parentWidget(), title); !directory.isEmpty())
            handler(pathFromQt(directory));
    });
}

QWidget* TeachingMenu::createButton() {
    auto* button = new QPushButton(withoutMnemonic(title()));
    button->setMenu(this);
    return button;
}

void TeachingMenu::updateActions() {
    const std::optional<Study> study = getStudy_();
    const bool isOpen = study && !study->isClosed();
    const bool hasImages = study && study->store().hasCrops();
    const std::array isMet = {study.has_value(), isOpen, hasImages, hasImages && isOpen, hasImages && !isOpen};
    for (const auto& [action, requirement] : commands_)
        action->setEnabled(isMet[std::to_underlying(requirement)]);
}

void TeachingMenu::showClassListDialog() {
    auto* dialog = new FormDialog(tr("Add a class"),
                                  tr("Paste the students' names, one on each line, or choose a spreadsheet. Students "
                                     "whom the study already has are skipped."),
                                  parentWidget());
    auto* names = addField(dialog->form(), tr("&Names"), "classNames", new QPlainTextEdit);
    names->setTabChangesFocus(true);
    const QLineEdit* file = addField(dialog->form(), tr("Or a &file"), "classFile",
                                     makePathField(tr("Add a class"), TableReader::getFilePatterns()));
    dialog->ask([this, names, file, id = getStudy_().value().id()] {
        const std::string text = names->toPlainText().toStdString();
        std::vector<ClassListEntry> entries;
        if (!file->text().isEmpty())
            entries = readClassList(pathFromQt(file->text()));
        if (entries.empty() || !names->toPlainText().trimmed().isEmpty())
            entries.append_range(parseClassList(text));
        startProjectJob<ImportSummary>(
            context_, tr("Adding the class"), this,
            [id, entries](Project& project, const Progress&, const Failed&) {
                Study study(project, id);
                return addClass(study, entries);
            },
            [this](const ImportSummary& summary) {
                context_.notifyChanged();
                context_.showStatus(
                    tr("Students added: %1.")
                        .arg(summary.getCount(ImportSummary::Unit::Row, ImportSummary::Outcome::Imported)));
                if (!summary.isClean() && !context_.isBlinded())
                    showImportSummary(parentWidget(), summary);
            });
    });
}

void TeachingMenu::showServerDialog() {
    const Id study = getStudy_().value().id();
    if (serverDialog_ && !serverDialog_->isServing() && serverDialog_->getStudyId() != study)
        delete serverDialog_;
    if (!serverDialog_)
        serverDialog_ = new ServerDialog(context_, study, parentWidget());
    serverDialog_->show();
    serverDialog_->raise();
}

void TeachingMenu::startOutputJob(const QString& title, const Path& output,
                                  const std::function<std::string(Study&, const Progress&)>& work) {
    startProjectJob<std::string>(
        context_, title, this,
        [id = getStudy_().value().id(), work](Project& project, const Progress& progress, const Failed&) {
            Study study(project, id);
            return work(study, progress);
        },
        [this, title, location = pathToQt(output)](const std::string& description) {
            context_.notifyChanged();
            if (context_.isBlinded())
                return;
            QMessageBox* box =
                createTeachingMessage(parentWidget(), "teachingOutput", title, toQt(description) + "\n\n" + location);
            box->setStandardButtons(QMessageBox::Open | QMessageBox::Close);
            connect(box->button(QMessageBox::Open), &QPushButton::clicked, this,
                    [location] { QDesktopServices::openUrl(QUrl::fromLocalFile(location)); });
            box->open();
        });
}

void TeachingMenu::writePackages(const Path& directory) {
    startOutputJob(tr("Writing the packages"), directory, [directory](Study& study, const Progress& progress) {
        return writeAllPackages(study, directory, {}, progress).describe() + ' ' +
               message("Send each reader only their own file.");
    });
}

void TeachingMenu::writeGrades(const Path& directory) {
    startOutputJob(tr("Writing the grade sheet"), directory, [directory](Study& study, const Progress&) {
        writeGradeSheet(study, directory);
        return message("The grade sheet is grades.xlsx, with CSV copies. The hardest cases are in hardest-cases.html.");
    });
}

void TeachingMenu::writeFeedback(const Path& directory) {
    startOutputJob(tr("Writing the feedback pages"), directory, [directory](Study& study, const Progress& progress) {
        return message("Feedback pages written: %1.", writeFeedbackPages(study, directory, progress)) + ' ' +
               message("Send each reader only their own file.");
    });
}

void TeachingMenu::writePractice(const Path& file) {
    startOutputJob(tr("Writing the practice page"), file, [file](Study& study, const Progress& progress) {
        writePracticePage(study, file, defaultPracticeCaseCount, progress);
        return message("The practice page opens in any browser. The whole class can use the same file.");
    });
}

void TeachingMenu::mergeDirectory(const Path& directory, OnConflict rule) {
    startProjectJob<RepliesResult>(
        context_, tr("Merging the replies"), this,
        [directory, rule](Project& project, const Progress& progress, const Failed&) {
            return mergeReplies(project, directory, rule, progress);
        },
        [this, directory, rule](const RepliesResult& result) {
            context_.notifyChanged();
            if (context_.isBlinded())
                return;
            context_.showStatus(toQt(result.total.summary()));
            if (!result.files.isClean())
                showImportSummary(parentWidget(), result.files);
            if (result.total.conflicts.empty() || rule == OnConflict::TakeNew)
                return;
            QMessageBox* box =
                createTeachingMessage(parentWidget(), "replyConflicts", tr("Conflicting answers"),
                                      toQt(result.total.summary()) + "\n\n" +
                                          tr("Where the project already had another answer, it was kept."));
            box->setDetailedText(toQt(joined(result.total.conflicts, "\n")));
            box->setDefaultButton(box->addButton(tr("&Keep the project's"), QMessageBox::RejectRole));
            connect(box->addButton(tr("&Take the file's"), QMessageBox::AcceptRole), &QPushButton::clicked, this,
                    [this, directory] { mergeDirectory(directory, OnConflict::TakeNew); });
            box->open();
        });
}

} // namespace pantomo
