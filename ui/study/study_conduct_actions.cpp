#include "ui/study/study_actions.h"

#include "core/features/study/case_key.h"
#include "core/features/study/consensus.h"
#include "core/features/study/lock.h"
#include "core/features/study/model_table.h"
#include "core/features/study/study_events.h"
#include "core/formats/tables/csv.h"
#include "ui/common/form_dialog.h"
#include "ui/common/import_summary_dialog.h"
#include "ui/common/project_job.h"

#include <QDoubleSpinBox>
#include <QFileDialog>

namespace pantomo {

void StudyActions::toggleExclusion(const Study& study, Id reader) const {
    const StudyReader person = study.reader(reader);
    const bool excludes = !person.exclusionReason;
    auto* dialog = new FormDialog(
        (excludes ? tr("Exclude '%1'") : tr("Include '%1' again")).arg(toQt(person.name)),
        tr("The reason is logged. The report gives the results with and without the excluded readers."), parent_);
    QLineEdit* reason = addField(dialog->form(), tr("&Reason"), "reason", new QLineEdit);
    dialog->ask([=, this] {
        Study(study).setExcluded(reader, excludes, reason->text().trimmed().toStdString());
        context_.notifyChanged();
    });
}

void StudyActions::toggleClosed(const Study& study) const {
    const bool closes = !study.isClosed();
    const auto apply = [=, this] {
        Study(study).setClosed(closes);
        context_.notifyChanged();
    };
    const std::vector<LogEvent> incomplete = closes ? study.findIncompleteReaders() : std::vector<LogEvent>();
    if (incomplete.empty())
        return apply();
    constexpr std::size_t maxListedCount = 8;
    QStringList lines = {tr("Readers whom closing the study excludes: %1.").arg(incomplete.size()), {}};
    for (std::size_t index = 0; index < std::min(incomplete.size(), maxListedCount); ++index)
        lines << toQt(describeStudyEvent(incomplete[index]));
    (new FormDialog(tr("Close the study"), lines.join('\n'), parent_))->ask(apply);
}

void StudyActions::chooseAdjudicator(const Study& study, const std::function<void(Adjudication)>& onChosen) const {
    QString explanation = tr("The adjudicator sees each tied case with the experts' anonymous votes, and nothing else. "
                             "An expert's decisions never enter that expert's own reference.");
    if (const TieRule ties = study.protocol().plan.ties; ties != TieRule::Adjudicate)
        explanation += "\n\n" + tr("Decisions are recorded, but change no result: under this protocol ties are %1.")
                                    .arg(toQt(describe(ties)));
    auto* dialog = new FormDialog(tr("Adjudicate ties"), explanation, parent_);
    QComboBox* choice = addChoice(dialog->form(), tr("&Adjudicator"), "adjudicator", {tr("Someone who did not read")});
    for (const StudyReader& reader : study.people())
        if (reader.group == Group::Expert)
            choice->addItem(toQt(reader.name));
    QLineEdit* name = addField(dialog->form(), tr("&Name"), "adjudicatorName", new QLineEdit);
    QObject::connect(choice, &QComboBox::currentIndexChanged, name,
                     [name](int index) { name->setEnabled(index == 0); });
    dialog->ask([=] {
        const bool isOutside = choice->currentIndex() == 0;
        Adjudication adjudication(study, {(isOutside ? name->text() : choice->currentText()).toStdString(), isOutside});
        if (adjudication.getTasks().empty())
            throw Error("There are no ties to decide.");
        onChosen(std::move(adjudication));
    });
}

void StudyActions::importModel(const Study& study) const {
    auto* dialog = new FormDialog(tr("Add a model from a table"),
                                  tr("The table has the columns radiograph and tooth, and either condition with "
                                     "probability or answer, or a column for each condition."),
                                  parent_);
    QLineEdit* file = addField(
        dialog->form(), tr("&Table"), "modelTable",
        makePathField(tr("Your own model's table"), tr("Tables (%1)").arg(toQt(TableReader::getFilePatterns()))));
    QLineEdit* name = addField(dialog->form(), tr("&Name"), "modelName", new QLineEdit);
    QObject::connect(file, &QLineEdit::textChanged, name,
                     [name](const QString& path) { name->setPlaceholderText(QFileInfo(path).completeBaseName()); });
    QDoubleSpinBox* threshold = addField(dialog->form(), tr("Its t&hreshold"), "threshold", new QDoubleSpinBox);
    threshold->setDecimals(3);
    threshold->setRange(0, 1);
    threshold->setSingleStep(0.05);
    threshold->setValue(0.5);
    dialog->ask([=, this] {
        startProjectJob<ImportSummary>(
            context_, tr("Importing the model's output"), parent_,
            [id = study.id(), path = pathFromQt(file->text()), value = threshold->value(),
             model = (name->text().isEmpty() ? name->placeholderText() : name->text()).toStdString()](
                Project& project, const Progress&, const Failed&) {
                Study receiving(project, id);
                return importModelTable(receiving, readModelTable(project, path, model, value));
            },
            [this](const ImportSummary& summary) {
                context_.notifyChanged();
                if (!context_.isBlinded())
                    showImportSummary(parent_, summary);
            });
    });
}

void StudyActions::exportKey(const Study& study) const {
    const QString file =
        QFileDialog::getSaveFileName(parent_, tr("Save the case key"), "key.csv", tr("Tables (%1)").arg("*.csv"),
                                     nullptr, QFileDialog::DontConfirmOverwrite);
    if (file.isEmpty())
        return;
    auto* dialog = new FormDialog(tr("Save the case key"),
                                  tr("This file identifies patients. Keep it away from the readers."), parent_);
    QLineEdit* passphrase = addSecret(dialog->form(), tr("Coordinator's &passphrase"), "passphrase");
    dialog->form()->setRowVisible(passphrase, isLocked(study));
    dialog->ask([=, this, keyed = study]() mutable {
        exportCaseKey(keyed, pathFromQt(file), passphrase->text().toStdString());
        context_.notifyChanged();
    });
}

void StudyActions::toggleConsensusLabels(const Study& study) const {
    const bool publishes = study.store().countPublishedLabels() == 0;
    auto* dialog = new FormDialog(
        tr("Consensus as training labels"),
        publishes ? tr("The experts' majority becomes the label of each of the study's teeth, in place of report and "
                       "imported labels. Ties stay unknown.")
                  : tr("The labels that came from this study are removed from the project."),
        parent_);
    dialog->ask([publishes, this, source = study]() mutable {
        if (publishes)
            context_.showStatus(toQt(publishConsensus(source).describe()));
        else
            withdrawConsensus(source);
        context_.notifyChanged();
    });
}

} // namespace pantomo
