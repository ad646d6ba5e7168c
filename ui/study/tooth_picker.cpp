#include "ui/study/tooth_picker.h"

#include "core/base/qt/convert.h"
#include "core/features/study/study_crop.h"
#include "core/project/storage/deidentification.h"
#include "ui/common/app_context.h"
#include "ui/common/jobs.h"
#include "ui/viewer/crop_view.h"

#include <QBoxLayout>
#include <QTreeWidget>

namespace pantomo {
namespace {

constexpr int radiographRole = Qt::UserRole;
constexpr int toothBoxRole = Qt::UserRole + 1;

/// `tooth` is a child of a radiograph's item.
ToothPick getToothPick(const QTreeWidgetItem& tooth) {
    return {tooth.parent()->data(0, radiographRole).toLongLong(), tooth.text(0).toInt()};
}

} // namespace

ToothPicker::ToothPicker(AppContext& context, Mode mode)
    : context_(context), mode_(mode), tree_(new QTreeWidget), view_(new CropView) {
    tree_->setObjectName("toothPicker");
    tree_->setAccessibleName(tr("Teeth"));
    tree_->setHeaderHidden(true);
    tree_->setUniformRowHeights(true);
    for (const RadiographRecord& record : CaseStore(context.project()).radiographs()) {
        auto* item = new QTreeWidgetItem(tree_, {toQt(record.name)});
        item->setData(0, radiographRole, qint64{record.id});
        item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    }
    view_->setObjectName("pickedCrop");
    view_->setMinimumSize(260, 260);
    connect(tree_, &QTreeWidget::itemExpanded, this, &ToothPicker::listTeeth);
    connect(tree_, &QTreeWidget::currentItemChanged, this, &ToothPicker::showCrop);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(tree_, 2);
    layout->addWidget(view_, 3);
    setFocusProxy(tree_);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    showCrop(nullptr);
}

std::vector<ToothPick> ToothPicker::getPicks() const {
    std::vector<ToothPick> picks;
    for (QTreeWidgetItemIterator tooth(tree_, QTreeWidgetItemIterator::Checked); *tooth != nullptr; ++tooth)
        picks.push_back(getToothPick(**tooth));
    if (const QTreeWidgetItem* item = tree_->currentItem();
        mode_ == Mode::Single && item != nullptr && item->parent() != nullptr)
        picks.push_back(getToothPick(*item));
    return picks;
}

void ToothPicker::listTeeth(QTreeWidgetItem* radiograph) {
    if (radiograph->childCount() > 0)
        return;
    context_.attempt([&] {
        const Id id = radiograph->data(0, radiographRole).toLongLong();
        for (const Tooth& tooth : CaseStore(context_.project()).currentTeeth(id).value_or(Analysis()).teeth) {
            if (tooth.mask.empty())
                continue;
            auto* item = new QTreeWidgetItem(radiograph, {QString::number(tooth.number)});
            const Box& box = tooth.mask.box();
            item->setData(0, toothBoxRole, QRect(box.x, box.y, box.width, box.height));
            if (mode_ == Mode::Multiple)
                item->setCheckState(0, Qt::Unchecked);
        }
        radiograph->sortChildren(0, Qt::AscendingOrder);
    });
}

void ToothPicker::showCrop(const QTreeWidgetItem* item) {
    context_.jobs().cancel(this);
    view_->setCrop({});
    const bool isTooth = item != nullptr && item->parent() != nullptr;
    view_->setPlaceholder(isTooth ? QString() : tr("Select a tooth to see it."));
    if (!isTooth)
        return;
    const auto crop = std::make_shared<Crop>();
    context_.jobs().start({.owner = this,
                           .kind = Jobs::Kind::Silent,
                           .key = "crop",
                           .onSuccess = [this, crop] { view_->setCrop(*crop); },
                           .onFailure = [this](const QString& cause) { view_->setPlaceholder(cause); }},
                          [crop, directory = context_.project().folder(), pick = getToothPick(*item),
                           box = item->data(0, toothBoxRole).toRect()](const Progress&) {
                              Project project = Project::open(directory);
                              const Radiograph radiograph =
                                  loadDeidentifiedRadiograph(CaseStore(project).radiograph(pick.radiograph));
                              *crop = cropForReaders(radiograph.pixels, {box.x(), box.y(), box.width(), box.height()});
                          });
}

} // namespace pantomo
