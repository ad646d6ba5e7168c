#include "ui/study/study_actions.h"

#include "core/base/ids.h"
#include "core/features/study/lock.h"
#include "core/features/study/ratings_import.h"
#include "core/features/study/ratings_table.h"
#include "core/features/study/teaching/class_packages.h"
#include "ui/common/form_dialog.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/common/project_job.h"
#include "ui/study/plan_editor.h"
#include "ui/teaching/package_dialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace pantomo {

void StudyActions::addReader(const Study& study) const {
    auto* dialog = new FormDialog(tr("Add a reader"), tr("Only experts vote for the reference."), parent_);
    QLineEdit* name = addField(dialog->form(), tr("&Name"), "readerName", new QLineEdit);
    QComboBox* group = addChoice(dialog->form(), tr("&Group"), "readerGroup", {tr("Expert"), tr("Student")});
    dialog->ask([=, this] {
        Study(study).addReader({name->text().trimmed().toStdString(), static_cast<Group>(group->currentIndex())});
        context_.notifyChanged();
    });
}

void StudyActions::amend(const Study& study) const {
    const Protocol protocol = study.protocol();
    auto* editor = new PlanEditor(protocol.plan, protocol.minimumCompletion);
    editor->setComparison(study.ratings().raters(), protocol.plan.primary);
    const double shownMinimum = editor->getMinimumCompletion();
    auto* dialog = new FormDialog(
        tr("Amend the analysis"),
        tr("After the first answer, a change is logged with its reason and shows in the report."), parent_);
    dialog->form()->addRow(editor);
    QLineEdit* reason = addField(dialog->form(), tr("&Reason"), "reason", new QLineEdit);
    dialog->ask([=, this] {
        const double minimum = editor->getMinimumCompletion();
        Study(study).amend(editor->plan(), reason->text().trimmed().toStdString(),
                           minimum != shownMinimum ? std::optional(minimum) : std::nullopt);
        context_.notifyChanged();
    });
}

void StudyActions::changePassphrase(const Study& study) const {
    auto* dialog = new FormDialog(tr("Passphrase"),
                                  tr("It is needed to leave the reading mode. Leave it empty for no lock."), parent_);
    QLineEdit* first = addSecret(dialog->form(), tr("&New passphrase"), "passphrase");
    QLineEdit* second = addSecret(dialog->form(), tr("&Again"), "passphraseAgain");
    dialog->ask([=, this, changed = study]() mutable {
        if (first->text() != second->text())
            throw Error("The two passphrases differ.");
        replacePassphrase(changed, first->text().toStdString());
        context_.notifyChanged();
    });
}

void StudyActions::confirmRemoval(const QString& title, const std::string& name,
                                  const std::vector<std::string>& packages, const std::function<void()>& action) const {
    QString question = tr("Delete '%1'? This cannot be undone.").arg(toQt(name));
    if (!packages.empty())
        question += "\n\n" +
                    tr("A package is out with %1. Its answers could then never be merged.").arg(toQt(joined(packages)));
    (new FormDialog(title, question, parent_))->ask([action, this] {
        action();
        context_.notifyChanged();
    });
}

void StudyActions::removeReader(const Study& study, Id reader) const {
    confirmRemoval(tr("Remove reader"), study.reader(reader).name, study.packagesOut(reader),
                   [=] { Study(study).removeReader(reader, Study::Packages::Abandon); });
}

void StudyActions::remove(const Study& study) const {
    confirmRemoval(tr("Delete the study"), study.protocol().name, study.packagesOut(),
                   [=] { Study(study).remove(Study::Packages::Abandon); });
}

void StudyActions::unlock(const Study& study, const std::function<void()>& then) const {
    if (!isLocked(study)) {
        then();
        return;
    }
    auto* dialog = new FormDialog(tr("Leave the reading mode"),
                                  tr("Every confirmed answer is saved. Please call the coordinator."), parent_);
    QLineEdit* passphrase = addSecret(dialog->form(), tr("Coordinator's &passphrase"), "passphrase");
    dialog->ask([=] {
        if (!acceptsPassphrase(study, passphrase->text().toStdString())) {
            passphrase->clear();
            throw Error("That is not the passphrase.");
        }
        then();
    });
}

void StudyActions::makePackage(const Study& study, Id reader) const {
    const QString file = askForPackageFile(parent_, study.reader(reader));
    if (file.isEmpty())
        return;
    startProjectJob<QString>(
        context_, tr("Making the package"), parent_,
        [id = study.id(), reader, file](Project& project, const Progress& progress, const Failed&) {
            Study packed(project, id);
            writeReaderPackage(packed, reader, pathFromQt(file), progress);
            return tr("Send %1 to the reader.").arg(file);
        },
        std::bind_front(&AppContext::showStatus, &context_));
}

/// Keeps the project's answers first, and offers to do it again the other way if there were conflicts.
void StudyActions::merge(const QString& title, const Merge& action, OnConflict rule,
                         const std::function<void()>& onMerged) const {
    const auto work = [=](Project& project, const Progress&, const Failed&) { return action(project, rule); };
    startProjectJob<MergeResult>(context_, title, parent_, work, [=, this](const MergeResult& result) {
        context_.notifyChanged();
        const QString summary = title + ": " + toQt(result.summary());
        context_.showStatus(summary);
        if (onMerged)
            onMerged();
        if (result.conflicts.empty() || rule == OnConflict::TakeNew || context_.isBlinded())
            return;
        auto* box =
            new QMessageBox(QMessageBox::Warning, tr("Conflicting answers"), {}, QMessageBox::NoButton, parent_);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->setText(summary + "\n\n" + tr("Where the project already had another answer, it was kept."));
        box->setDetailedText(toQt(joined(result.conflicts, "\n")));
        box->setDefaultButton(box->addButton(tr("&Keep the project's"), QMessageBox::RejectRole));
        QObject::connect(box->addButton(tr("&Take the file's"), QMessageBox::AcceptRole), &QPushButton::clicked,
                         parent_, [=, this] { merge(title, action, OnConflict::TakeNew); });
        box->open();
    });
}

void StudyActions::mergePackages(const QStringList& files) const {
    for (const QString& file : files)
        merge(
            QFileInfo(file).fileName(),
            [file](Project& project, OnConflict rule) { return mergeReply(project, pathFromQt(file), rule); },
            OnConflict::KeepProject);
}

void StudyActions::importRatings(const QString& file, const std::optional<Study>& study) const {
    auto* dialog = new FormDialog(tr("Import ratings"),
                                  tr("The table has a row for each answer, or a column for each condition or reader. "
                                     "The other fields only fill in what it does not say."),
                                  parent_);
    QStringList targets = {tr("A new study, without images")};
    if (study)
        targets << toQt(study->protocol().name);
    QComboBox* target = addChoice(dialog->form(), tr("&Into"), "importTarget", targets);
    QLineEdit* name =
        addField(dialog->form(), tr("&Name"), "studyName", new QLineEdit(QFileInfo(file).completeBaseName()));
    QObject::connect(target, &QComboBox::currentIndexChanged, name,
                     [name](int index) { name->setEnabled(index == 0); });
    QComboBox* group = addChoice(dialog->form(), tr("Readers &are"), "importGroup",
                                 {tr("As the table says"), tr("Experts"), tr("Students")});
    QComboBox* condition = addChoice(dialog->form(), tr("&Condition"), "importCondition", {tr("As the table says")});
    for (const Condition& known : context_.project().conditions())
        condition->addItem(toQt(known.name), toQt(known.id));
    QLineEdit* confirmed = addField(dialog->form(), tr("Also &read columns"), "importConfirmed", new QLineEdit);
    QLineEdit* ignored = addField(dialog->form(), tr("I&gnore columns"), "importIgnored", new QLineEdit);
    for (QLineEdit* field : {confirmed, ignored})
        field->setPlaceholderText(tr("Headings, separated by commas"));
    dialog->ask([=, this] {
        RatingsDefaults defaults{{}, condition->currentData().toString().toStdString()};
        if (group->currentIndex() > 0)
            defaults.group = static_cast<Group>(group->currentIndex() - 1);
        for (const auto& [field, names] :
             {std::pair(confirmed, &defaults.confirmedNames), {ignored, &defaults.ignoredColumns}})
            for (const QString& heading : field->text().split(',', Qt::SkipEmptyParts))
                names->push_back(heading.trimmed().toStdString());
        const auto summary = std::make_shared<ImportSummary>();
        const auto action = [file, defaults, summary, into = target->currentIndex() == 1 ? study->id() : 0,
                             newName = name->text().trimmed().toStdString()](Project& project, OnConflict rule) {
            const Ratings ratings = readRatings(pathFromQt(file), withKnownConditions(defaults, project),
                                                rule == OnConflict::KeepProject ? summary.get() : nullptr);
            if (into == 0)
                return importAsStudy(project, ratings, newName);
            Study receiving(project, into);
            return importIntoStudy(receiving, ratings, rule);
        };
        merge(QFileInfo(file).fileName(), action, OnConflict::KeepProject, [this, summary] {
            if (!summary->isClean())
                showImportSummary(parent_, *summary);
        });
    });
}

} // namespace pantomo
