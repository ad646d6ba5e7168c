#include "ui/labels/quadrant_dialog.h"

#include "core/base/message.h"
#include "core/project/import/labels/quadrant_check.h"
#include "ui/common/form_dialog.h"
#include "ui/common/project_job.h"
#include "ui/common/tr.h"

namespace pantomo {

void openQuadrantDialog(AppContext& context, QWidget* parent) {
    const std::vector<NumberingDoubt> doubts = listNumberingDoubts(context.project());
    if (doubts.empty())
        return context.showStatus(tr("No imported tooth numbers await confirmation."));
    auto* dialog = new FormDialog(
        tr("Contradicting quadrants"),
        tr("These labels put quadrants 1 or 4 on the right of the image, where the patient's left is. Their "
           "radiographs stay out of training and studies until you decide. Cancel to look at them first."),
        parent);
    dialog->setObjectName("quadrants");
    QStringList sources;
    for (const NumberingDoubt& doubt : doubts)
        sources << tr("%1: %2, radiographs: %3")
                       .arg(toQt(doubt.source), toQt(describeJaws(doubt)), QString::number(doubt.radiographs.size()));
    QComboBox* source = addChoice(dialog->form(), tr("&Labels"), "quadrantSource", sources);
    QComboBox* decision =
        addChoice(dialog->form(), tr("&Decision"), "quadrantDecision",
                  {tr("Swap left and right: the numbers are wrong"), tr("Confirm: the numbers are right")}, -1);
    QObject::connect(&context, &AppContext::projectAboutToClose, dialog, &QDialog::reject);
    dialog->ask([&context, parent, doubts, source, decision] {
        if (decision->currentIndex() < 0)
            throw Error("Choose whether to swap or confirm the numbers.");
        startProjectJob<std::size_t>(
            context, tr("Saving"), parent,
            [doubt = doubts.at(source->currentIndex()),
             swaps = decision->currentIndex() == 0](Project& project, const Progress& progress, const Failed& onError) {
                return resolveNumberingDoubt(
                    project, doubt, swaps ? NumberingDecision::Swap : NumberingDecision::Confirm, progress, onError);
            },
            [&context](std::size_t resolvedCount) {
                context.notifyChanged();
                context.showStatus(toQt(message("Radiographs released for training and studies: %1.", resolvedCount)));
            });
    });
}

} // namespace pantomo
