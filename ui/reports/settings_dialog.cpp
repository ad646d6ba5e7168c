#include "ui/reports/settings_dialog.h"

#include "core/base/qt/convert.h"
#include "ui/common/theme.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace pantomo {
namespace {

QComboBox* choice(const QString& usual, const QString& other, bool otherChosen) {
    auto* box = new QComboBox;
    box->addItems({usual, other});
    box->setCurrentIndex(otherChosen ? 1 : 0);
    return box;
}

} // namespace

ReportSettingsDialog::ReportSettingsDialog(reports::Settings settings, QWidget* parent)
    : QDialog(parent), settings_(std::move(settings)), numbering_(new QComboBox),
      linking_(choice(tr("Follow clauses, negation and lists"),
                      tr("Every tooth of an item gets every condition (the paper's rule)"),
                      settings_.linking == reports::Linking::Paper)),
      method_(choice(tr("The lexicon (English, Portuguese, Spanish)"), tr("A language model"), settings_.useModel)),
      url_(new QLineEdit(toQt(settings_.endpoint.url))), model_(new QLineEdit(toQt(settings_.endpoint.model))) {
    setWindowTitle(tr("How reports are read"));
    numbering_->setObjectName("numbering");
    numbering_->addItem(tr("Decide from the numbers in the reports"), "auto");
    numbering_->addItem(tr("FDI (11 to 48, 51 to 85)"), "fdi");
    numbering_->addItem(tr("Universal (1 to 32, A to T)"), "universal");
    numbering_->setCurrentIndex(!settings_.numbering ? 0 : settings_.numbering == reports::Numbering::Fdi ? 1 : 2);
    model_->setPlaceholderText(tr("The server's only model"));
    QLabel* help = theme::label(
        tr("Any OpenAI-compatible server will do. If it needs a key, put that in the environment variable %1.")
            .arg(reports::keyVariable),
        theme::Role::Muted);
    help->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow(tr("Tooth &numbers"), numbering_);
    form->addRow(tr("&Linking"), linking_);
    form->addRow(tr("&Phrases come from"), method_);
    form->addRow(tr("&Address"), url_);
    form->addRow(tr("&Model"), model_);
    form->addRow(help);
    form->addRow(buttons);
    const auto showModelRows = [this, form, help] {
        for (QWidget* row : std::initializer_list<QWidget*>{url_, model_, help})
            form->setRowVisible(row, method_->currentIndex() == 1);
    };
    connect(method_, &QComboBox::currentIndexChanged, this, showModelRows);
    showModelRows();
}

reports::Settings ReportSettingsDialog::settings() const {
    reports::Settings chosen = settings_;
    chosen.numbering = reports::parseNumbering(numbering_->currentData().toString().toStdString());
    chosen.linking = linking_->currentIndex() == 1 ? reports::Linking::Paper : reports::Linking::Clauses;
    chosen.useModel = method_->currentIndex() == 1;
    chosen.endpoint.url = url_->text().trimmed().toStdString();
    chosen.endpoint.model = model_->text().trimmed().toStdString();
    return chosen;
}

} // namespace pantomo
