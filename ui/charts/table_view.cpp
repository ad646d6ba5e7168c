#include "ui/charts/table_view.h"

#include "core/base/ids.h"
#include "core/base/qt/convert.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QPainter>
#include <QStaticText>
#include <QTableView>
#include <QTextDocument>
#include <QToolButton>
#include <set>

namespace pantomo {

namespace {

/// One line of plain text. The style's own drawing takes several times as long, and a page has hundreds of cells.
class PlainCells : public QAbstractItemDelegate {
public:
    using QAbstractItemDelegate::QAbstractItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& at) const override {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        if (const QVariant ground = at.data(Qt::BackgroundRole); selected || ground.isValid())
            painter->fillRect(option.rect, selected ? option.palette.highlight().color() : ground.value<QColor>());
        const QString text = at.data().toString();
        if (texts_.size() > 5000)
            texts_.clear();
        auto found = texts_.find(text);
        if (found == texts_.end()) {
            found = texts_.insert(text, QStaticText(text));
            found->setTextFormat(Qt::PlainText);
            found->prepare({}, option.font);
        }
        painter->setPen(option.palette.text().color());
        const QRect room = option.rect.adjusted(6, (option.rect.height() - qRound(found->size().height())) / 2, 0, 0);
        if (found->size().width() <= room.width())
            painter->drawStaticText(room.topLeft(), *found);
        else
            painter->drawText(room, option.fontMetrics.elidedText(text, Qt::ElideRight, room.width()));
    }
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& at) const override {
        return option.fontMetrics.size(Qt::TextSingleLine, at.data().toString()) + QSize(16, 6);
    }

private:
    mutable QHash<QString, QStaticText> texts_;
};

} // namespace

class ResultTableView::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    const ResultTable& table() const { return table_; }

    void setTable(ResultTable table) {
        if (table.columns() != table_.columns() || table.rows().size() != table_.rows().size()) {
            beginResetModel();
            table_ = std::move(table);
            endResetModel();
        } else {
            table_ = std::move(table);
            if (rowCount({}) > 0)
                emit dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
        }
    }

    /// Null past the end of a short row.
    const TableCell* cellAt(const QModelIndex& at) const {
        const std::vector<TableCell>& cells = table_.rows()[at.row()].cells;
        return at.column() < std::ssize(cells) ? &cells[at.column()] : nullptr;
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : std::ssize(table_.rows()); }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : std::ssize(table_.columns());
    }

    QVariant data(const QModelIndex& at, int role) const override {
        const TableCell* cell = at.isValid() ? cellAt(at) : nullptr;
        if (cell != nullptr && role == Qt::DisplayRole)
            return toQt(cell->text);
        if (cell != nullptr && role == Qt::ToolTipRole && !cell->remark.empty())
            return Qt::convertFromPlainText(toQt(cell->remark));
        if (at.isValid() && role == Qt::BackgroundRole && table_.rows()[at.row()].summary)
            return theme::raised;
        return {};
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation == Qt::Horizontal && role == Qt::DisplayRole && section < columnCount({}))
            return toQt(table_.columns()[section]);
        return {};
    }

private:
    ResultTable table_;
};

ResultTableView::ResultTableView(QWidget* parent)
    : QWidget(parent), model_(new Model(this)), title_(theme::label({}, theme::Role::Heading)), view_(new QTableView),
      notes_(theme::label({}, theme::Role::Muted)), notesButton_(new QToolButton) {
    view_->setModel(model_);
    view_->setItemDelegate(new PlainCells(this));
    view_->setShowGrid(false);
    view_->setWordWrap(false);
    view_->setTabKeyNavigation(false);
    view_->setSelectionMode(QAbstractItemView::SingleSelection);
    view_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view_->verticalHeader()->hide();
    view_->verticalHeader()->setMinimumSectionSize(fontMetrics().height());
    view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    view_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    view_->horizontalHeader()->setDefaultSectionSize(40);
    view_->horizontalHeader()->setHighlightSections(false);
    view_->horizontalHeader()->setStretchLastSection(true);
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    notes_->setWordWrap(true);
    setFocusProxy(view_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    auto* copyButton = new QToolButton;
    copyButton->setObjectName("copyTable");
    copyButton->setText(tr("Copy"));
    copyButton->setToolTip(tr("Copy the whole table"));
    copyButton->setFocusPolicy(Qt::TabFocus);
    connect(copyButton, &QToolButton::clicked, this, &ResultTableView::copyToClipboard);
    view_->installEventFilter(this);
    notesButton_->setObjectName("showNotes");
    notesButton_->setText(tr("Notes"));
    notesButton_->setCheckable(true);
    notesButton_->hide();
    notes_->hide();
    connect(notesButton_, &QToolButton::toggled, notes_, &QWidget::setVisible);
    auto* header = new QHBoxLayout;
    header->addWidget(title_, 1);
    for (QToolButton* button : {notesButton_, copyButton}) {
        button->setAutoRaise(true);
        button->setFixedHeight(fontMetrics().height() + 8);
        header->addWidget(button);
    }
    layout->addWidget(view_, 1); // the focus proxy must precede the buttons in the tab order, or Tab skips them
    layout->insertLayout(0, header);
    layout->addWidget(notes_);
    connect(view_, &QTableView::activated, this, [this](const QModelIndex& at) {
        if (const TableCell* cell = model_->cellAt(at); cell != nullptr && cell->link.has_value())
            emit linkActivated(cell->link);
    });
}

const ResultTable& ResultTableView::table() const {
    return model_->table();
}

void ResultTableView::setNotesVisible(bool isVisible) {
    notesButton_->setChecked(isVisible);
}

void ResultTableView::copyToClipboard() const {
    QGuiApplication::clipboard()->setText(toQt(table().toTabSeparatedText()));
}

bool ResultTableView::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::KeyPress || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy))
        return QWidget::eventFilter(watched, event);
    copyToClipboard();
    return true;
}

void ResultTableView::setTable(ResultTable table) {
    title_->setText(toQt(table.title()));
    view_->setAccessibleName(title_->text());
    notes_->setText(toQt(joined(table.notes(), " ")));
    title_->setToolTip(Qt::convertFromPlainText(title_->text()));
    if (notesButton_->isHidden() != notes_->text().isEmpty())
        notesButton_->setHidden(notes_->text().isEmpty());
    model_->setTable(std::move(table));
    widenColumns();
}

// Columns never shrink, so they keep still while intervals come and go. Digits are all equally wide, so
// of a column's figures only the longest is measured.
void ResultTableView::widenColumns() {
    for (std::size_t column = 0; column < table().columns().size(); ++column) {
        std::string_view longest;
        std::set<std::string_view> texts = {table().columns()[column]};
        for (const ResultTable::Row& row : table().rows()) {
            const std::string_view text = column < row.cells.size() ? row.cells[column].text : std::string_view();
            if (text.find_first_of("-0123456789") != 0)
                texts.insert(text);
            else if (terminalWidth(text) > terminalWidth(longest))
                longest = text;
        }
        texts.insert(longest);
        int width = 0;
        for (const std::string_view text : texts)
            width = std::max(width, 16 + view_->fontMetrics().horizontalAdvance(toQt(text)));
        if (width > view_->columnWidth(static_cast<int>(column)))
            view_->setColumnWidth(static_cast<int>(column), width);
    }
}

} // namespace pantomo
