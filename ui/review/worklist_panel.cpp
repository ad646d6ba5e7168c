#include "ui/review/worklist_panel.h"

#include "core/base/qt/convert.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"
#include "ui/review/worklist_model.h"

#include "ui/review/worklist_delegate.h"
#include <QComboBox>
#include <QGridLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSettings>
#include <QTableView>

namespace pantomo {
namespace {

QComboBox* makeChoice(const char* objectName, const QString& accessibleName, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(objectName);
    box->setAccessibleName(accessibleName);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    box->setMaxVisibleItems(20);
    box->addItems(items);
    return box;
}

} // namespace

WorklistPanel::WorklistPanel(ReviewSession& session)
    : session_(session), model_(new WorklistModel(session.context().project(), this)), search_(new QLineEdit),
      list_(new QTableView), count_(theme::label({}, theme::Role::Muted)) {
    makeFilters();
    makeList();
    count_->setWordWrap(true);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(8, 8, 6, 0);
    layout->addWidget(search_, 0, 0, 1, 2);
    layout->addWidget(status_, 1, 0);
    layout->addWidget(finding_, 1, 1);
    layout->addWidget(order_, 2, 0, 1, 2);
    layout->addWidget(list_, 3, 0, 1, 2);
    layout->addWidget(count_, 4, 0, 1, 2);

    connect(&session.context(), &AppContext::projectChanged, this, &WorklistPanel::refresh);
    connect(&session.context().analysis(), &AnalysisQueue::analysed, this, &WorklistPanel::refresh);
    connect(&session, &ReviewSession::changed, this, [this] {
        if (model_->query().unaided != session_.isUnaided())
            applyFilters();
    });
    applyFilters();
    // After the other panels are made, so that they hear of the first case.
    QMetaObject::invokeMethod(this, &WorklistPanel::refresh, Qt::QueuedConnection);
}

void WorklistPanel::makeFilters() {
    search_->setObjectName("worklistSearch");
    search_->setAccessibleName(tr("Search the radiographs"));
    search_->setPlaceholderText(tr("Search name, patient or date"));
    search_->setClearButtonEnabled(true);
    status_ = makeChoice("worklistStatus", tr("Filter by status"), {tr("Any status")});
    for (int status = 0; status <= static_cast<int>(CaseStatus::Amending); ++status)
        status_->addItem(toQt(describe(static_cast<CaseStatus>(status))));
    finding_ = makeChoice("worklistFinding", tr("Filter by finding"), {tr("Any finding")});
    status_->view()->setMinimumWidth(fontMetrics().averageCharWidth() * 24);
    listConditions();
    finding_->view()->setMinimumWidth(fontMetrics().averageCharWidth() * 38);
    order_ =
        makeChoice("worklistOrder", tr("Order"),
                   {tr("In order of import"), tr("Newest import first"), tr("By file name"), tr("Most uncertain first"),
                    tr("Latest exposure first"), tr("Earliest exposure first"), tr("By patient")});
    static constexpr const char* orderKey = "review/order";
    order_->setCurrentIndex(std::clamp(
        QSettings().value(orderKey, static_cast<int>(WorklistOrder::DateDescending)).toInt(), 0, order_->count() - 1));
    connect(order_, &QComboBox::activated, this, [](int index) { QSettings().setValue(orderKey, index); });
    for (QComboBox* box : {status_, finding_, order_}) {
        connect(box, &QComboBox::currentIndexChanged, this, &WorklistPanel::applyFilters);
        connect(box, &QComboBox::activated, list_, qOverload<>(&QWidget::setFocus));
    }
    connect(search_, &QLineEdit::textChanged, this, &WorklistPanel::applyFilters);
    connect(search_, &QLineEdit::returnPressed, this, [this] {
        openRow(0);
        emit done();
    });
}

// A table, unlike a list, lays out thousands of rows without visiting each.
void WorklistPanel::makeList() {
    list_->setObjectName("worklist");
    list_->setAccessibleName(tr("Radiographs"));
    list_->setModel(model_);
    list_->setItemDelegate(new WorklistDelegate(list_));
    list_->setSelectionMode(QAbstractItemView::SingleSelection);
    list_->setTabKeyNavigation(false);
    list_->setShowGrid(false);
    list_->horizontalHeader()->hide();
    list_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    list_->verticalHeader()->hide();
    list_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() * 3 + 12);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& current) {
        if (!marking_)
            openRow(current.row());
    });
    connect(list_, &QAbstractItemView::clicked, this, &WorklistPanel::done);
}

void WorklistPanel::listConditions() {
    for (const Condition& condition : session_.conditions())
        if (finding_->findData(toQt(condition.id)) < 0)
            finding_->addItem(toQt(condition.name), toQt(condition.id));
}

void WorklistPanel::refresh() {
    listConditions();
    session_.context().attempt([this] { model_->refresh(); });
    if (session_.document() == nullptr && !openNextUnreviewed())
        openRow(0);
    markCurrent();
}

void WorklistPanel::applyFilters() {
    WorklistQuery query{search_->text().toStdString()};
    if (status_->currentIndex() > 0)
        query.status = static_cast<CaseStatus>(status_->currentIndex() - 1);
    query.condition = finding_->currentData().toString().toStdString();
    query.order = static_cast<WorklistOrder>(order_->currentIndex());
    query.unaided = session_.isUnaided();
    model_->setQuery(query);
    markCurrent();
}

int WorklistPanel::currentRow() const {
    return session_.document() != nullptr ? model_->rowOf(session_.document()->record().id) : -1;
}

void WorklistPanel::markCurrent() {
    const QScopedValueRollback guard(marking_, true);
    const int row = currentRow();
    if (row >= 0)
        model_->keep(model_->at(row).id);
    // While rows stream in, the list must not jump back to the open case under a user who is scrolling.
    list_->setAutoScroll(false);
    list_->setCurrentIndex(model_->index(row));
    list_->setAutoScroll(true);
    const auto total = static_cast<qsizetype>(model_->total());
    count_->setText(model_->rowCount() == 0 && total > 0 ? tr("Nothing matches. Clear the search or the filters.")
                    : model_->rowCount() == total ? tr("Radiographs: %L1").arg(total)
                                                  : tr("Radiographs: %L1 of %L2").arg(model_->rowCount()).arg(total));
}

void WorklistPanel::openRow(int row) {
    if (row < 0 || row >= model_->rowCount())
        return;
    std::vector<Id> likelyNext;
    for (const int near : {row + 1, row - 1, row + 2})
        if (near >= 0 && near < model_->rowCount())
            likelyNext.push_back(model_->at(near).id);
    session_.open(model_->at(row).id, likelyNext);
    markCurrent();
    list_->scrollTo(list_->currentIndex());
}

void WorklistPanel::open(Id radiograph) {
    session_.context().attempt([this] { model_->refresh(); });
    if (model_->rowOf(radiograph) < 0) {
        search_->clear();
        status_->setCurrentIndex(0);
        finding_->setCurrentIndex(0);
    }
    openRow(model_->rowOf(radiograph));
}

void WorklistPanel::step(int rows) {
    const int current = currentRow();
    openRow(current < 0 ? 0 : current + rows);
}

bool WorklistPanel::openNextUnreviewed() {
    const int current = currentRow();
    for (int ahead = 1; ahead <= model_->rowCount(); ++ahead) {
        const int row = (current + ahead) % model_->rowCount();
        if (row != current && model_->at(row).status < CaseStatus::Reviewed) {
            openRow(row);
            return true;
        }
    }
    return false;
}

void WorklistPanel::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

std::vector<Id> WorklistPanel::listed() const {
    std::vector<Id> ids(model_->rowCount());
    for (int row = 0; row < model_->rowCount(); ++row)
        ids[row] = model_->at(row).id;
    return ids;
}

} // namespace pantomo
