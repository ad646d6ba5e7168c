#include "ui/review/prior_pane.h"

#include "core/base/qt/convert.h"
#include "core/domain/tooth_matching.h"
#include "core/imaging/overlay/mask_path.h"
#include "core/imaging/overlay/teeth_overlay.h"
#include "core/project/storage/blind_outlining.h"
#include "ui/common/app_context.h"
#include "ui/review/review_session.h"
#include "ui/viewer/image_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QPainter>

namespace pantomo {
namespace {

/// The least-squares scale and translation from the centres of the teeth of `source` to those with the same numbers in
/// `target`. Empty if fewer than six teeth are on both, or the scale is not positive.
std::optional<QTransform> fitAlignment(const Analysis& source, const Analysis& target) {
    constexpr std::size_t minPairCount = 6;
    std::vector<QLineF> pairs;
    for (const Tooth& tooth : source.teeth)
        if (const Tooth* match = findTooth(target, tooth.number))
            pairs.emplace_back(toRectF(tooth.mask.box()).center(), toRectF(match->mask.box()).center());
    if (pairs.size() < minPairCount)
        return std::nullopt;
    QPointF sourceMean;
    QPointF targetMean;
    for (const QLineF& pair : pairs) {
        sourceMean += pair.p1() / static_cast<double>(pairs.size());
        targetMean += pair.p2() / static_cast<double>(pairs.size());
    }
    double covariance = 0;
    double variance = 0;
    for (const QLineF& pair : pairs) {
        covariance += QPointF::dotProduct(pair.p1() - sourceMean, pair.p2() - targetMean);
        variance += QPointF::dotProduct(pair.p1() - sourceMean, pair.p1() - sourceMean);
    }
    if (covariance <= 0)
        return std::nullopt;
    const double scale = covariance / variance;
    const QPointF offset = targetMean - scale * sourceMean;
    return QTransform(scale, 0, 0, scale, offset.x(), offset.y());
}

} // namespace

PriorPane::PriorPane(ReviewSession& session, ImageView& mainView)
    : session_(session), mainView_(mainView), choice_(new QComboBox), view_(new ImageView) {
    choice_->setObjectName("priorChoice");
    choice_->setAccessibleName(tr("Earlier radiographs of this patient"));
    choice_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    view_->setObjectName("priorView");
    view_->setAccessibleName(tr("Earlier radiograph"));
    view_->setOverlay([this](QPainter& painter) { paintPriorOverlay(painter); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(view_);
    (new QVBoxLayout(view_))->addWidget(choice_, 0, Qt::AlignTop); // over the view, so that both images lie level
    hide();

    connect(&session, &ReviewSession::changed, this, &PriorPane::findPriors);
    connect(&session.context(), &AppContext::projectChanged, this, &PriorPane::findPriors);
    connect(&session, &ReviewSession::selectionChanged, view_, qOverload<>(&QWidget::update));
    connect(choice_, &QComboBox::activated, this, &PriorPane::showChosen);
    connect(&images_, &ImageCache::failed, view_, &ImageView::setPlaceholder);
    connect(&images_, &ImageCache::loaded, this, [this](const Radiograph& image) {
        if (choice_->currentIndex() >= 0)
            view_->setImage(image.pixels, image.window);
        spacing_ = image.spacing;
        follow();
    });
    connect(&mainView, &ImageView::viewChanged, this, &PriorPane::follow);
    connect(&mainView, &ImageView::windowChanged, view_, [this] { view_->setInverted(mainView_.isInverted()); });
}

void PriorPane::setComparing(bool isComparing) {
    isComparing_ = isComparing;
    showChosen();
}

void PriorPane::setOverlays(bool isShown) {
    areOverlaysShown_ = isShown;
    view_->update();
}

void PriorPane::setNumberingView(bool isOn) {
    isNumberingView_ = isOn;
    view_->update();
}

void PriorPane::findPriors() {
    std::vector<RadiographRecord> priors;
    if (const CaseDocument* document = session_.document())
        session_.context().attempt(
            [&] { priors = CaseStore(session_.context().project()).earlierRadiographs(document->record()); });
    if (std::ranges::equal(priors, priors_, {}, &RadiographRecord::file, &RadiographRecord::file)) {
        if (prior_)
            updatePrior();
        return;
    }
    priors_ = std::move(priors);
    choice_->clear();
    for (const RadiographRecord& prior : priors_)
        choice_->addItem(tr("Earlier: %1").arg(toQt(prior.date.empty() ? prior.name : prior.date)));
    emit availabilityChanged(!priors_.empty());
    showChosen();
}

void PriorPane::showChosen() {
    const bool isShown = isComparing_ && !priors_.empty();
    setVisible(isShown);
    view_->setImage({});
    view_->setPlaceholder(tr("Loading…"));
    prior_.reset();
    images_.clear();
    if (isShown) {
        const RadiographRecord& record = priors_.at(choice_->currentIndex());
        session_.context().attempt([&] {
            prior_ = std::make_unique<CaseDocument>(
                session_.context().project(), record.id, session_.reader().toStdString(),
                getBlindStart(session_.context().project()) ? CaseDocument::Mode::Edit : CaseDocument::Mode::Export);
        });
        images_.request(record.file);
    }
    updatePrior();
}

void PriorPane::updatePrior() {
    if (prior_)
        session_.context().attempt([this] {
            prior_->reload();
            prior_->setUnaided(session_.isUnaided());
        });
    overlay_.setCase(prior_.get(), session_.conditions());
    alignment_ = prior_ && session_.document() != nullptr ? fitAlignment(session_.document()->teeth(), prior_->teeth())
                                                          : std::nullopt;
    follow();
    view_->update();
    emit priorChanged();
}

void PriorPane::paintPriorOverlay(QPainter& painter) const {
    if (areOverlaysShown_)
        overlay_.paint(
            painter,
            {.notation = session_.notation(), .selected = session_.selection().tooth, .isMuted = !isNumberingView_},
            spacing_, session_.selection());
    painter.setWorldTransform({});
    paintSides(painter, view_->rect(), 15);
}

void PriorPane::follow() {
    if (view_->image().empty() || mainView_.image().empty())
        return;
    const cv::Size main = mainView_.image().size();
    const cv::Size prior = view_->image().size();
    const double scale = static_cast<double>(prior.width) / main.width;
    const QTransform toPrior =
        alignment_.value_or(QTransform(scale, 0, 0, scale, 0, (prior.height - scale * main.height) / 2));
    view_->showArea((mainView_.imageToWidget().inverted() * toPrior).mapRect(QRectF(mainView_.rect())));
}

} // namespace pantomo
