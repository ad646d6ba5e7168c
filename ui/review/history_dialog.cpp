#include "ui/review/history_dialog.h"

#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/review/report_lines.h"
#include "core/features/review/review_events.h"
#include "core/features/review/tooth_edits.h"
#include "core/project/storage/blind_outlining.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"
#include "ui/viewer/image_view.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPushButton>
#include <QTreeWidget>

namespace pantomo {
namespace {

enum Role { LayerRole = Qt::UserRole, RevisionRole };

QString localTime(const std::string& iso) {
    return QDateTime::fromString(toQt(iso), Qt::ISODate).toLocalTime().toString("yyyy-MM-dd HH:mm:ss");
}

} // namespace

HistoryDialog::HistoryDialog(ReviewSession& session, QWidget* parent)
    : QDialog(parent), session_(session), list_(new QTreeWidget), view_(new ImageView),
      summary_(theme::label({}, theme::Role::Muted)), use_(new QPushButton) {
    setWindowTitle(tr("Layers and history"));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(900, 660);
    list_->setObjectName("history");
    list_->setAccessibleName(windowTitle());
    list_->setHeaderLabels({tr("Layer or step"), tr("When")});
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    view_->setImage(session.image().pixels, session.image().window);
    view_->setOverlay([this](QPainter& painter) { overlay_.paint(painter, {.notation = session_.notation()}); });
    summary_->setWordWrap(true);
    use_->setObjectName("useLayer");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(use_, QDialogButtonBox::AcceptRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(view_, 3);
    layout->addWidget(summary_);
    layout->addWidget(list_, 2);
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::accepted, this, &HistoryDialog::use);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &ReviewSession::opened, this, &QDialog::reject);
    connect(list_, &QTreeWidget::currentItemChanged, this,
            [this] { session_.context().attempt([this] { preview(); }); });
    session.context().attempt([this] {
        listEntries();
        preview();
    });
}

void HistoryDialog::listEntries() {
    Project& project = session_.context().project();
    layers_ = CaseStore(project).layers(session_.document()->record().id);
    revisions_ = ReviewStore(project).history(session_.document()->record().id);
    if (const auto start = getBlindStart(project))
        std::erase_if(layers_, [&](const Layer& layer) {
            const bool isModel = layer.kind == LayerKind::Model || layer.kind == LayerKind::OutsideModel;
            return isModel ? *start != BlindStart::Model
                           : layer.kind != LayerKind::Person || layer.source != session_.document()->person();
        });
    const QStringList kinds{tr("Model: %1"),           tr("Outside model: %1"), tr("Imported teeth: %1"),
                            tr("Imported labels: %1"), tr("Report labels: %1"), tr("Reader: %1")};
    for (int index = 0; index < std::ssize(layers_); ++index) {
        const Layer& layer = layers_[index];
        auto* item = new QTreeWidgetItem(
            list_, {kinds[static_cast<int>(layer.kind)].arg(
                        toQt(layer.kind == LayerKind::Person ? layer.source : translateTerm(layer.source))),
                    localTime(layer.created)});
        item->setData(0, LayerRole, index);
        for (int step = 0; layer.kind == LayerKind::Person && step < std::ssize(revisions_); ++step) {
            const Revision& revision = revisions_[step];
            if (revision.person != layer.source)
                continue;
            const QString action = toQt(describeReviewAction(revision.action));
            (new QTreeWidgetItem(item, {action, localTime(revision.created)}))->setData(0, RevisionRole, step);
            item->setData(0, RevisionRole, step);
        }
        item->setExpanded(true);
        list_->setCurrentItem(item);
    }
}

const Revision* HistoryDialog::chosenRevision() const {
    const QVariant index = list_->currentItem() != nullptr ? list_->currentItem()->data(0, RevisionRole) : QVariant();
    return index.isValid() ? &revisions_.at(index.toInt()) : nullptr;
}

const Layer* HistoryDialog::chosenLayer() const {
    const QVariant index = list_->currentItem() != nullptr ? list_->currentItem()->data(0, LayerRole) : QVariant();
    return index.isValid() ? &layers_.at(index.toInt()) : nullptr;
}

void HistoryDialog::preview() {
    Project& project = session_.context().project();
    const CaseDocument& document = *session_.document();
    const Revision* revision = chosenRevision();
    Review review;
    shown_ = {};
    if (revision != nullptr) {
        review = ReviewStore(project).load(document.record().id, revision->person, revision->id);
        shown_ = reviewedTeeth(document.record(), review, {});
    } else if (const Layer* layer = chosenLayer()) {
        if (layer->kind != LayerKind::ImportedLabels)
            shown_ = CaseStore(project).layerTeeth(layer->id);
        for (const ToothLabel& label : CaseStore(project).layerLabels(layer->id))
            review.verdicts[{label.tooth, label.condition}] = Verdict::Present;
    }
    overlay_.setTeeth(shown_.teeth, toothMarks(shown_, review));
    view_->update();
    QStringList lines{tr("Teeth outlined: %1.").arg(shown_.teeth.size())};
    for (const std::string& line : reportLines(review, session_.conditions(), session_.notation()))
        lines << toQt(line);
    summary_->setText(lines.join("  "));
    const bool own = revision != nullptr && revision->person == document.person();
    use_->setText(own ? tr("Go back to this step") : tr("Use these teeth"));
    use_->setEnabled(!document.isLocked() && (own || !shown_.teeth.empty()));
}

void HistoryDialog::use() {
    const Revision* revision = chosenRevision();
    session_.change([&](CaseDocument& document) {
        if (revision != nullptr && revision->person == document.person())
            document.restore(revision->id);
        else
            document.edit(makeEvent("adopt_teeth"),
                          [this](Review& review) { edits::adoptTeeth(review, shown_.teeth); });
    });
    accept();
}

} // namespace pantomo
