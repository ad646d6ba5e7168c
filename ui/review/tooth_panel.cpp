#include "ui/review/tooth_panel.h"

#include "core/base/qt/convert.h"
#include "core/domain/condition_catalog.h"
#include "core/domain/implant_verdict.h"
#include "core/imaging/crop.h"
#include "core/imaging/overlay/findings_overlay.h"
#include "core/imaging/overlay/mask_path.h"
#include "core/imaging/overlay/teeth_overlay.h"
#include "ui/common/app_context.h"
#include "ui/common/theme.h"
#include "ui/review/findings_table.h"
#include "ui/review/review_session.h"
#include "ui/viewer/image_view.h"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QTextDocument>

namespace pantomo {

ToothPanel::ToothPanel(ReviewSession& session, ImageView& mainView)
    : session_(session), mainView_(mainView), title_(theme::label({}, theme::Role::Heading)), crop_(new ImageView),
      findings_(new FindingsTable(session)), details_(theme::label({}, theme::Role::Muted)) {
    title_->setObjectName("toothTitle");
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    crop_->setObjectName("toothCrop");
    crop_->setAccessibleName(tr("The selected tooth"));
    crop_->setMinimumHeight(100);
    crop_->setOverlay([this](QPainter& painter) { paintCropOverlay(painter); });
    details_->setObjectName("findingDetails");
    details_->setWordWrap(true);
    details_->setAlignment(Qt::AlignTop);
    details_->setMinimumHeight(fontMetrics().lineSpacing() * 4);
    findings_->setMaximumHeight((fontMetrics().height() + 4) * 19);
    setFocusProxy(findings_);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 8, 8, 6);
    layout->addWidget(title_);
    layout->addWidget(crop_, 1);
    layout->addWidget(findings_, 100);
    layout->addWidget(details_);

    connect(&session, &ReviewSession::selectionChanged, this, &ToothPanel::showSelection);
    connect(&session, &ReviewSession::imageChanged, this, &ToothPanel::showCrop);
    connect(&session, &ReviewSession::opened, crop_, [this] { crop_->setImage({}); });
    connect(&mainView, &ImageView::windowChanged, crop_, [this] {
        crop_->setInverted(mainView_.isInverted());
        crop_->setDisplayWindow(mainView_.displayWindow());
    });
    showSelection();
}

void ToothPanel::addButtons(const QList<QAction*>& actions) {
    auto* row = new QHBoxLayout;
    for (QAction* action : actions) {
        auto* button = new QPushButton(
            tr("%1 (%2)").arg(action->iconText(), action->shortcut().toString(QKeySequence::NativeText)));
        button->setObjectName(action->objectName() + "Button");
        button->setFocusPolicy(Qt::TabFocus);
        button->setEnabled(action->isEnabled());
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
        row->addWidget(button);
    }
    static_cast<QVBoxLayout*>(layout())->addLayout(row);
}

void ToothPanel::setOverlays(bool shown) {
    overlays_ = shown;
    crop_->update();
}

void ToothPanel::setHeatMap(bool shown) {
    heatMap_ = shown;
    crop_->update();
}

void ToothPanel::showSelection() {
    const int tooth = session_.selection().tooth;
    title_->setText(tooth == 0 ? tr("No tooth selected")
                               : toQt(toothLabel(tooth, session_.notation()) + "   " + toothDescription(tooth)));
    details_->setText(session_.document() != nullptr && tooth != 0 ? provenance() : QString());
    details_->setToolTip(Qt::convertFromPlainText(details_->text(), Qt::WhiteSpaceNormal));
    showCrop();
}

void ToothPanel::showCrop() {
    const Tooth* tooth = session_.selectedTooth();
    const cv::Mat& pixels = session_.image().pixels;
    crop_->setPlaceholder(session_.document() == nullptr ? QString()
                          : session_.selection().tooth == 0
                              ? tr("Click a tooth, or type its FDI number.\nPage Down shows the next radiograph.")
                          : tooth == nullptr ? tr("No tooth is outlined here.\nTo add it, paint (B) or outline (P) it.")
                                             : QString());
    if (tooth == nullptr || pixels.empty()) {
        crop_->setImage({});
        return;
    }
    const Finding& finding = session_.selection();
    const Review& review = session_.document()->review();
    const Prediction* prediction = tooth->prediction(finding.condition);
    const bool isProposed = finding.condition == implantFinding || (prediction != nullptr && prediction->positive());
    const std::optional<Verdict> verdict = review.verdict(finding);
    const bool isShown = verdict ? verdict != Verdict::Absent : isProposed;
    findingLineStyle_ = getFindingLineStyle(verdict ? markOf(*verdict) : ToothMark::Proposed);
    toothPath_ = maskPath(tooth->mask);
    findingPath_ = isShown ? makeFindingPath(*tooth, finding, review) : QPainterPath();
    findingColour_ = getFindingColour(ConditionCatalog(session_.conditions()), finding.condition);
    crop_->update();
    const Box area = cropArea(tooth->mask.box(), pixels.size(), CropContext::More);
    if (std::exchange(area_, toRectF(area).toRect()) == area_ && !crop_->image().empty())
        return;
    // Wider than the paper's crop, to fill the panel; the view is fitted to the crop itself.
    crop_->setImage(cutOut(pixels, {area.x - area.width / 2, area.y, area.width * 2, area.height}),
                    mainView_.displayWindow());
    crop_->showArea(QRectF(QPointF(area.width / 2.0, 0), QSizeF(area_.size())));
}

void ToothPanel::paintCropOverlay(QPainter& painter) const {
    const Tooth* tooth = session_.selectedTooth();
    if (tooth == nullptr || !overlays_)
        return;
    painter.translate(QPoint(area_.width() / 2, 0) - area_.topLeft());
    if (const Prediction* prediction = tooth->prediction(session_.selection().condition); heatMap_ && prediction)
        paintHeatMap(painter, prediction->evidence);
    painter.strokePath(toothPath_, QPen(QColor(255, 255, 255, 110), 0));
    strokeOutline(painter, findingPath_, findingColour_, 2, findingLineStyle_);
}

QString ToothPanel::provenance() const {
    const CaseDocument& document = *session_.document();
    const Finding& finding = session_.selection();
    const Tooth* tooth = session_.selectedTooth();
    QStringList lines;
    if (const ToothLabel* label = document.label(finding, LabelSource::Report))
        lines << tr("¶ The report says: %1")
                     .arg(toQt(label->evidence.empty() ? session_.conditionName(finding.condition) : label->evidence));
    if (document.label(finding, LabelSource::Imported) != nullptr)
        lines << tr("¶ Present in the imported labels.");
    const std::string model = document.predictorOf(finding.condition);
    if (tooth == nullptr)
        lines << tr("A tooth is reported as missing only if you confirm it. Shift+A confirms all empty sites.")
              << tr("T charts an implant or a pontic here.");
    else if (finding.condition == implantFinding)
        lines << tr("An implant is reported only if you confirm it. Ctrl+Left and Ctrl+Right change its site.");
    else if (document.hidesPredictions())
        lines << tr("Predictions are hidden until you commit your own reading.");
    else if (const Prediction* prediction = tooth->prediction(finding.condition))
        lines << describeReliability(session_.findReliability(*prediction))
              << (prediction->experimental ? tr("* Experimental: trained and tested on a model's labels.") : QString())
              << tr("Threshold %1%.").arg(qRound(prediction->threshold * 100)) + ' ' +
                     tr("Model: %1").arg(toQt(session_.getPredictorId(*prediction)));
    else
        lines << (model.empty() ? tr("The model does not assess this condition. That does not mean that it is absent.")
                                : tr("The model did not assess this outline. That does not mean that it is absent."));
    lines.removeAll(QString());
    return lines.join('\n');
}

} // namespace pantomo
