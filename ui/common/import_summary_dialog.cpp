#include "ui/common/import_summary_dialog.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"

#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QStyle>
#include <QTreeWidget>

namespace pantomo {

void showImportSummary(QWidget* parent, const ImportSummary& summary) {
    using Outcome = ImportSummary::Outcome;
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("importSummary");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(toQt(message("Import summary")));
    auto* table = new QTreeWidget;
    table->setAccessibleName(dialog->windowTitle());
    table->setHeaderLabels(
        {toQt(message("Input")), toQt(message("Outcome")), toQt(message("Count")), toQt(message("Reason"))});
    for (const ImportSummary::Entry& entry : summary.getEntries()) {
        auto* row = new QTreeWidgetItem(table, {toQt(ImportSummary::getName(entry.unit)),
                                                toQt(ImportSummary::getName(entry.outcome)),
                                                QString::number(entry.count), toQt(entry.reason)});
        row->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        if (entry.outcome == Outcome::Failed || entry.outcome == Outcome::Warning)
            row->setIcon(1, dialog->style()->standardIcon(entry.outcome == Outcome::Failed
                                                              ? QStyle::SP_MessageBoxCritical
                                                              : QStyle::SP_MessageBoxWarning));
        for (const std::string& item : entry.items)
            (new QTreeWidgetItem(row, {toQt(item)}))->setFirstColumnSpanned(true);
    }
    table->header()->resizeSections(QHeaderView::ResizeToContents);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* layout = new QVBoxLayout(dialog);
    layout->addWidget(table);
    layout->addWidget(buttons);
    dialog->resize(900, 380);
    dialog->show();
}

} // namespace pantomo
