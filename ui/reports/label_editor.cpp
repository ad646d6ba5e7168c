#include "ui/reports/label_editor.h"

#include "core/base/qt/convert.h"
#include "core/domain/fdi.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/reports/reports_model.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>

namespace pantomo {
namespace {

/// A sentence of a list begins with its heading, which stands apart in the report, so its first words may be left off.
QRegularExpressionMatch findSentence(const QString& text, const QString& sentence) {
    QStringList words = sentence.simplified().split(' ', Qt::SkipEmptyParts);
    for (QString& word : words)
        word = QRegularExpression::escape(word);
    for (; !words.isEmpty(); words.removeFirst())
        if (auto match = QRegularExpression(words.join("\\s+")).match(text); match.hasMatch())
            return match;
    return {};
}

} // namespace

LabelEditor::LabelEditor(ReportsModel& model)
    : model_(model), title_(theme::label({}, theme::Role::Heading)), pairing_(theme::label({}, theme::Role::Muted)),
      text_(new QPlainTextEdit), tooth_(new QComboBox), condition_(new QComboBox) {
    for (QLabel* line : {title_, pairing_})
        line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    text_->setReadOnly(true);
    text_->setTabChangesFocus(true);
    text_->setAccessibleName(tr("The report"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 0, 0, 0);
    layout->addWidget(title_);
    layout->addWidget(pairing_);
    layout->addLayout(makeReportControls());
    layout->addWidget(text_, 1);
    layout->addLayout(makeLabelControls());
}

QPushButton* LabelEditor::addButton(QLayout* layout, const char* name, const QString& text,
                                    const std::function<void()>& action) {
    auto* button = new QPushButton(text);
    button->setObjectName(name);
    connect(button, &QPushButton::clicked, this, action);
    layout->addWidget(button);
    return button;
}

QLayout* LabelEditor::makeReportControls() {
    auto* row = new QHBoxLayout;
    review_ = addButton(row, "review", tr("Show radio&graph"),
                        [this] { emit model_.context().reviewRequested(*radiograph_, label_.tooth); });
    addButton(row, "pair", tr("Pair &with…"), [this] { pair(); });
    addButton(row, "remove", tr("Re&move report…"), [this] { removeReport(); });
    return row;
}

QLayout* LabelEditor::makeLabelControls() {
    tooth_->setObjectName("tooth");
    tooth_->setAccessibleName(tr("Tooth"));
    tooth_->setPlaceholderText(tr("Tooth"));
    for (const int number : fdi::all())
        tooth_->addItem(QString::number(number), number);
    condition_->setObjectName("condition");
    condition_->setAccessibleName(tr("Condition"));
    condition_->setPlaceholderText(tr("Condition"));
    auto* fields = new QHBoxLayout;
    fields->addWidget(tooth_);
    fields->addWidget(condition_, 1);
    auto* buttons = new QHBoxLayout;
    change_ = addButton(buttons, "change", tr("Chang&e to this"), [this] { enter(true); });
    addButton(buttons, "add", tr("&Add as well"), [this] { enter(false); });
    reject_ = addButton(buttons, "reject", {}, [this] { toggleRejected(); });
    auto* column = new QVBoxLayout;
    column->addLayout(fields);
    column->addLayout(buttons);
    return column;
}

void LabelEditor::showLabel(const ReportLabel* label) {
    const bool same = label && label->report == label_.report && static_cast<const ToothLabel&>(*label) == label_;
    label_ = label ? *label : ReportLabel();
    setEnabled(label != nullptr);
    const ReportRecord report = label ? model_.overview().reports.at(label->report) : ReportRecord();
    radiograph_ = report.radiograph;
    title_->setText(toQt(report.name));
    pairing_->setText(radiograph_ ? tr("Radiograph: %1").arg(toQt(model_.overview().radiographNames.at(*radiograph_)))
                      : label     ? tr("No radiograph is paired with this report.")
                                  : QString());
    review_->setEnabled(radiograph_.has_value());
    change_->setEnabled(!label_.condition.empty());
    reject_->setEnabled(!label_.condition.empty());
    reject_->setText(label_.state == ReportLabel::State::Rejected ? tr("Res&tore") : tr("Rejec&t"));
    if (same && std::cmp_equal(condition_->count(), model_.conditions().size()))
        return; // what the user is entering stays
    condition_->clear();
    for (const Condition& condition : model_.conditions())
        condition_->addItem(toQt(condition.name), toQt(condition.id));
    condition_->setCurrentIndex(condition_->findData(toQt(label_.condition)));
    tooth_->setCurrentIndex(tooth_->findData(label_.tooth));
    showText(report.text);
}

void LabelEditor::showText(const std::string& text) {
    text_->setPlainText(toQt(text));
    const QRegularExpressionMatch sentence = findSentence(text_->toPlainText(), toQt(label_.evidence));
    if (!sentence.hasMatch())
        return text_->setExtraSelections({});
    QTextEdit::ExtraSelection mark{text_->textCursor()};
    mark.cursor.setPosition(static_cast<int>(sentence.capturedStart()));
    text_->setTextCursor(mark.cursor);
    mark.cursor.setPosition(static_cast<int>(sentence.capturedEnd()), QTextCursor::KeepAnchor);
    mark.format.setBackground(theme::warningOnCanvas);
    mark.format.setForeground(theme::canvas);
    text_->setExtraSelections({mark});
}

void LabelEditor::enter(bool instead) {
    if (tooth_->currentIndex() < 0 || condition_->currentIndex() < 0)
        return model_.context().showStatus(tr("Choose a tooth and a condition first."));
    const ToothLabel right{tooth_->currentData().toInt(), condition_->currentData().toString().toStdString(),
                           label_.evidence};
    model_.change([&](reports::Archive& archive) {
        archive.correct(label_.report, instead ? std::optional<ToothLabel>(label_) : std::nullopt, right);
        label_ = {right, label_.report};
    });
}

void LabelEditor::toggleRejected() {
    if (label_.condition.empty())
        return;
    std::optional<ToothLabel> wrong = label_;
    std::optional<ToothLabel> right;
    if (label_.state == ReportLabel::State::Rejected)
        wrong.swap(right);
    model_.change([&](reports::Archive& archive) { archive.correct(label_.report, wrong, right); });
}

void LabelEditor::pair() {
    const Id report = label_.report;
    QMap<QString, Id> radiographs;
    for (const auto& [id, name] : model_.overview().radiographNames)
        radiographs.insert(radiographs.contains(toQt(name)) ? tr("%1 (import %2)").arg(toQt(name), QString::number(id))
                                                            : toQt(name),
                           id);
    if (radiographs.isEmpty())
        return model_.context().showStatus(tr("This project has no radiographs yet."));
    bool chosen = false;
    const QString name = QInputDialog::getItem(this, tr("Pair the report"), tr("Its radiograph:"), radiographs.keys(),
                                               0, false, &chosen);
    if (chosen)
        model_.change([&](reports::Archive& archive) { archive.pair(report, radiographs.value(name)); });
}

void LabelEditor::removeReport() {
    const Id report = label_.report;
    if (QMessageBox::question(this, tr("Remove the report?"),
                              tr("Its labels and your corrections to them are removed too. The original file stays."),
                              QMessageBox::Yes | QMessageBox::No, QMessageBox::No) == QMessageBox::Yes)
        model_.change([&](reports::Archive& archive) { archive.remove(report); });
}

} // namespace pantomo
