#include "ui/review/case_panel.h"

#include "core/base/qt/convert.h"
#include "core/features/review/case_report.h"
#include "core/features/review/report_lines.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/review/charting_dialog.h"
#include "ui/review/report_dialogs.h"
#include "ui/review/review_dialogs.h"
#include "ui/review/review_session.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QTextDocument>

namespace pantomo {
namespace {

enum class LineKind { Other, Tooth, Note, Annotation, Impression };
constexpr int lineKindRole = Qt::UserRole;
/// A tooth id, the index of a note, or the number of an annotation.
constexpr int lineKeyRole = Qt::UserRole + 1;

std::pair<LineKind, int> getLineTarget(const QListWidgetItem* item) {
    return item == nullptr
               ? std::pair(LineKind::Other, 0)
               : std::pair(static_cast<LineKind>(item->data(lineKindRole).toInt()), item->data(lineKeyRole).toInt());
}

/// Measures a line at less than the width at which it is painted. QListView measures at two different widths, which
/// elides a line that almost fits.
class WrappedLineDelegate : public QStyledItemDelegate {
public:
    explicit WrappedLineDelegate(QListView* view) : QStyledItemDelegate(view), view_(view) {}

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        constexpr int marginWidth = 8;
        QStyleOptionViewItem narrowed = option;
        narrowed.rect = {0, 0, view_->width() - view_->verticalScrollBar()->sizeHint().width() - marginWidth,
                         view_->height()};
        return QStyledItemDelegate::sizeHint(narrowed, index);
    }

private:
    const QListView* view_;
};

QStringList usualNotes() {
    return {CasePanel::tr("Anatomical modification in the right mandibular condyle."),
            CasePanel::tr("Anatomical modification in the left mandibular condyle."),
            CasePanel::tr("Anatomical modification in both mandibular condyles."),
            CasePanel::tr("Mucosal thickening in the right maxillary sinus."),
            CasePanel::tr("Mucosal thickening in the left maxillary sinus."),
            CasePanel::tr("Mucosal thickening in both maxillary sinuses."),
            CasePanel::tr("Opacification of the right maxillary sinus."),
            CasePanel::tr("Opacification of the left maxillary sinus."),
            CasePanel::tr("Opacification of both maxillary sinuses."),
            CasePanel::tr("Calcification of the right stylohyoid ligament complex."),
            CasePanel::tr("Calcification of the left stylohyoid ligament complex."),
            CasePanel::tr("Calcification of both stylohyoid ligament complexes."),
            CasePanel::tr("Mild bone loss in the region of the present teeth."),
            CasePanel::tr("Moderate bone loss in the region of the present teeth."),
            CasePanel::tr("Severe bone loss in the region of the present teeth.")};
}

QString getConcludeText(const CaseDocument& document) {
    if (document.hidesPredictions())
        return CasePanel::tr("Commit and show predictions");
    switch (document.getStage()) {
    case ReportStage::Signed:
        return CasePanel::tr("Amend");
    case ReportStage::Submitted:
        return CasePanel::tr("Withdraw");
    case ReportStage::Amending:
        return CasePanel::tr("Sign addendum…");
    case ReportStage::Countersigning:
        return CasePanel::tr("Countersign…");
    case ReportStage::Draft:
        break;
    }
    return document.isResident() ? CasePanel::tr("Submit…") : CasePanel::tr("Sign off…");
}

} // namespace

CasePanel::CasePanel(ReviewSession& session)
    : session_(session), linesPage_(new QWidget), buttonRow_(new QHBoxLayout), lines_(new QListWidget),
      note_(new QLineEdit), quality_(new QComboBox), impression_(new QPushButton(tr("Impression…"))),
      conclude_(new QPushButton(tr("Sign off…"))) {
    lines_->setObjectName("reportLines");
    lines_->setAccessibleName(tr("The report: confirmed findings"));
    lines_->setMinimumHeight(fontMetrics().height() * 4 + 6);
    lines_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    lines_->setWordWrap(true);
    lines_->setItemDelegate(new WrappedLineDelegate(lines_));
    lines_->setResizeMode(QListView::Adjust);
    lines_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    lines_->setSpacing(1);
    lines_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    makeNote();
    quality_->setObjectName("quality");
    quality_->setAccessibleName(tr("Image quality"));
    quality_->addItem(tr("Image quality not graded"));
    for (const auto& [id, name] : qualityGrades())
        quality_->addItem(toQt(name), toQt(id));
    impression_->setObjectName("impressionButton");
    conclude_->setObjectName("concludeButton");
    theme::setRole(conclude_, theme::Role::Primary);

    auto* linesRow = new QHBoxLayout(linesPage_);
    linesRow->setContentsMargins({});
    linesRow->addWidget(lines_, 3);
    buttonRow_->addWidget(note_, 1);
    buttonRow_->addWidget(quality_);
    buttonRow_->addWidget(impression_);
    buttonRow_->addWidget(conclude_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 0, 0, 6);
    layout->addWidget(linesPage_);
    layout->addLayout(buttonRow_);

    connect(lines_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (const auto [kind, key] = getLineTarget(item); kind == LineKind::Tooth)
            session_.select(key);
        else if (kind == LineKind::Annotation)
            session_.selectAnnotation(key);
    });
    connect(lines_, &QListWidget::itemDoubleClicked, this, &CasePanel::editCurrentLine, Qt::QueuedConnection);
    connect(quality_, &QComboBox::activated, this, [this] {
        const std::string grade = quality_->currentData().toString().toStdString();
        session_.change(
            [&](CaseDocument& document) { document.setField(makeEvent("grade_image"), field::quality, grade); });
        emit done();
    });
    connect(impression_, &QPushButton::clicked, this, [this] {
        emit done();
        askForImpression(session_, this);
    });
    connect(conclude_, &QPushButton::clicked, this, [this] {
        emit done();
        if (session_.document()->isLocked())
            session_.change(&CaseDocument::amend);
        else
            conclude();
    });
    connect(&session, &ReviewSession::changed, this, &CasePanel::refresh);
    connect(&session, &ReviewSession::imageChanged, this, &CasePanel::listLines);
    refresh();
}

void CasePanel::addLeadingButton(QWidget* button) {
    buttonRow_->insertWidget(0, button);
}

void CasePanel::addBesideLines(QWidget* widget) {
    static_cast<QBoxLayout*>(linesPage_->layout())->addWidget(widget, 5);
}

void CasePanel::addReplacement(QWidget* widget) {
    static_cast<QBoxLayout*>(layout())->insertWidget(0, replacement_ = widget);
    setReplacementShown(false);
}

void CasePanel::setReplacementShown(bool isShown) {
    replacement_->setVisible(isShown);
    linesPage_->setHidden(isShown);
}

void CasePanel::makeNote() {
    note_->setObjectName("note");
    note_->setAccessibleName(tr("A finding that belongs to no tooth"));
    note_->setPlaceholderText(tr("Other finding (O): condyle, sinus…"));
    auto* usual = new QCompleter(usualNotes(), note_);
    usual->setFilterMode(Qt::MatchContains);
    usual->setCaseSensitivity(Qt::CaseInsensitive);
    usual->setMaxVisibleItems(15);
    usual->popup()->setMinimumWidth(fontMetrics().averageCharWidth() * 70);
    note_->setCompleter(usual);
    // Queued, because the list of usual notes fills the field after it has passed Enter on.
    connect(note_, &QLineEdit::returnPressed, this, &CasePanel::addNote, Qt::QueuedConnection);
    constexpr int saveDelayMilliseconds = 700;
    noteTimer_.setSingleShot(true);
    noteTimer_.setInterval(saveDelayMilliseconds);
    connect(note_, &QLineEdit::textEdited, &noteTimer_, qOverload<>(&QTimer::start));
    connect(&noteTimer_, &QTimer::timeout, this, &CasePanel::storePendingNote);
}

void CasePanel::storePendingNote() {
    noteTimer_.stop();
    if (noteRadiograph_ != 0 && note_->text() != storedNote_ && session_.context().attempt([this] {
            savePendingNote(session_.context().project(), noteRadiograph_, noteReader_, note_->text().toStdString());
        }))
        storedNote_ = note_->text();
}

void CasePanel::switchPendingNote() {
    const CaseDocument* document = session_.document();
    const Id radiograph = document != nullptr ? document->record().id : 0;
    const std::string reader = session_.reader().toStdString();
    if (radiograph == noteRadiograph_ && reader == noteReader_)
        return;
    storePendingNote();
    noteRadiograph_ = radiograph;
    noteReader_ = reader;
    storedNote_.clear();
    session_.context().attempt(
        [this] { storedNote_ = toQt(loadPendingNote(session_.context().project(), noteRadiograph_, noteReader_)); });
    note_->setText(storedNote_);
}

void CasePanel::refresh() {
    switchPendingNote();
    listLines();
    const CaseDocument* document = session_.document();
    conclude_->setEnabled(document != nullptr);
    for (QWidget* widget : std::initializer_list<QWidget*>{note_, quality_, impression_})
        widget->setEnabled(document != nullptr && !document->isLocked());
    if (document == nullptr)
        return;
    conclude_->setText(getConcludeText(*document));
    quality_->setCurrentIndex(std::max(0, quality_->findData(toQt(document->review().field(field::quality)))));
}

void CasePanel::listLines() {
    const QSignalBlocker blocker(lines_);
    QStringList previousLines;
    for (int row = 0; row < lines_->count(); ++row)
        previousLines << lines_->item(row)->text();
    const int scrollPosition = lines_->verticalScrollBar()->value();
    lines_->clear();
    const CaseDocument* document = session_.document();
    if (document == nullptr)
        return;
    const ReportText text = composeReportText(document->reportedReview(), session_.conditions(), session_.notation(),
                                              session_.image().spacing);
    QList<QListWidgetItem*> changedItems;
    const auto addLine = [&](const std::string& line, LineKind kind, int key) {
        auto* item = new QListWidgetItem(toQt(line).simplified(), lines_);
        item->setToolTip(Qt::convertFromPlainText(toQt(line), Qt::WhiteSpaceNormal));
        item->setData(lineKindRole, static_cast<int>(kind));
        item->setData(lineKeyRole, key);
        if (!previousLines.contains(item->text()))
            changedItems << item;
    };
    for (const std::string& line : text.dentition)
        addLine(line, LineKind::Other, 0);
    for (const auto& [tooth, findings] : text.teeth)
        addLine(formatToothHeading(tooth, session_.notation()) + ": " + findings, LineKind::Tooth, tooth);
    for (const auto& [index, note] : std::views::enumerate(text.notes))
        addLine(note, LineKind::Note, static_cast<int>(index));
    for (const auto& [number, line] : text.annotations)
        addLine("[" + std::to_string(number) + "] " + line, LineKind::Annotation, number);
    if (!text.impression.empty())
        addLine(message("Impression") + ": " + text.impression, LineKind::Impression, 0);
    if (!text.recommendations.empty())
        addLine(message("Recommendations") + ": " + text.recommendations, LineKind::Impression, 0);
    if (lines_->count() == 0)
        (new QListWidgetItem(tr("The findings that you confirm are listed here, as the report will word them."),
                             lines_))
            ->setFlags(Qt::NoItemFlags);
    lines_->doItemsLayout();
    lines_->verticalScrollBar()->setValue(scrollPosition);
    if (!changedItems.isEmpty())
        lines_->scrollToItem(changedItems.first());
}

void CasePanel::focusNote() {
    if (ensureEditable(session_))
        note_->setFocus();
}

void CasePanel::focusLines() {
    if (linesPage_->isHidden())
        return replacement_->setFocus();
    lines_->setFocus();
    lines_->setCurrentRow(std::max(0, lines_->currentRow()));
}

void CasePanel::chooseQuality() {
    if (!ensureEditable(session_))
        return;
    quality_->setFocus();
    quality_->showPopup();
}

bool CasePanel::addNote() {
    const std::string note = note_->text().simplified().toStdString();
    const auto add = [&](CaseDocument& document) {
        document.editFields(makeEvent("add_note"), [&](Review& review) { review.fields[field::notes] += note + '\n'; });
    };
    if (!note.empty() && !session_.change(add))
        return false;
    note_->clear();
    storePendingNote();
    emit done();
    return true;
}

void CasePanel::editCurrentLine() {
    const auto [kind, key] = getLineTarget(lines_->currentItem());
    emit done();
    if (kind == LineKind::Tooth) {
        session_.select(key);
        askForCharting(session_, this, false);
    } else if (kind == LineKind::Note) {
        askToEditNote(session_, this, key);
    } else if (kind == LineKind::Annotation) {
        askToLabelAnnotation(session_, this, key);
    } else if (kind == LineKind::Impression) {
        askForImpression(session_, this);
    }
}

void CasePanel::removeCurrentLine() {
    const auto [kind, key] = getLineTarget(lines_->hasFocus() ? lines_->currentItem() : nullptr);
    if (kind == LineKind::Note)
        deleteNote(session_, key);
    else if (kind == LineKind::Annotation)
        deleteAnnotation(session_, key);
    else
        session_.context().showStatus(tr("Only notes and annotations are deleted here. Reject a finding with R."));
}

void CasePanel::conclude() {
    const CaseDocument* document = session_.document();
    if (document == nullptr || (!document->isLocked() && !note_->text().isEmpty() && !addNote()))
        return;
    if (!document->hidesPredictions())
        askToSign(session_, this);
    else if (session_.change(&CaseDocument::commitReading))
        session_.selectNextUnreviewed();
}

} // namespace pantomo
