#include "ui/review/case_view.h"

#include "core/base/qt/convert.h"
#include "core/features/review/measurements.h"
#include "core/imaging/crop.h"
#include "core/imaging/overlay/annotation_overlay.h"
#include "core/imaging/overlay/mask_path.h"
#include "ui/common/theme.h"
#include "ui/review/review_session.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

namespace pantomo {
namespace {

cv::Point2d toCv(QPointF point) {
    return {point.x(), point.y()};
}

void paintCaption(QPainter& painter, const QRectF& area, Qt::Alignment place, const QString& text, QColor colour) {
    const QRectF box = painter.boundingRect(area, static_cast<int>(place), text);
    painter.fillRect(box.adjusted(-4, -1, 4, 1), QColor(0, 0, 0, 205));
    painter.setPen(colour);
    painter.drawText(box, text);
}

} // namespace

CaseView::CaseView(ReviewSession& session) : session_(session) {
    setObjectName("caseView");
    const QString emptyText = tr("Open or drop panoramic radiographs, or a folder of them.") + '\n' +
                              tr("File > PACS retrieves them from an archive.");
    setPlaceholder(emptyText);
    connect(&session, &ReviewSession::opened, this, [this, emptyText] {
        cancelSketch();
        closeUp_ = false;
        setPlaceholder(session_.document() != nullptr ? tr("Loading…") : emptyText);
        setImage({});
    });
    connect(&session, &ReviewSession::imageChanged, this,
            [this] { setImage(session_.image().pixels, session_.image().window); });
    connect(&session, &ReviewSession::imageFailed, this, &ImageView::setPlaceholder);
    connect(&session, &ReviewSession::changed, this, &CaseView::showTeeth);
    connect(&session, &ReviewSession::selectionChanged, this, &CaseView::followSelection);
}

void CaseView::showTeeth() {
    overlay_.setCase(session_.document(), session_.conditions());
    style_.notation = session_.notation();
    emit legendChanged();
    update();
}

bool CaseView::isFindingsView() const {
    const bool editsTeeth = kind_ >= ToolKind::Brush && kind_ <= ToolKind::Split;
    return !isNumberingView_ && !editsTeeth;
}

std::vector<LegendEntry> CaseView::getLegend() const {
    return showsFindings() ? overlay_.getLegend() : std::vector<LegendEntry>();
}

void CaseView::followSelection() {
    update();
    if (std::exchange(style_.selected, session_.selection().tooth) == style_.selected)
        return;
    if (drawing_)
        cancelSketch(); // the stroke began on another tooth
    if (const Tooth* tooth = session_.selectedTooth()) {
        const QRectF onScreen = imageToWidget().mapRect(toRectF(tooth->mask.box()));
        if (!image().empty() && !QRectF(rect()).contains(onScreen) && !onScreen.contains(pointer().value_or(QPointF())))
            panBy(QRectF(rect()).center() - onScreen.center());
    }
}

void CaseView::toggleCloseUp() {
    const Tooth* tooth = session_.selectedTooth();
    closeUp_ = !closeUp_ && tooth != nullptr && !image().empty();
    if (closeUp_)
        showArea(toRectF(cropArea(tooth->mask.box(), image().size(), CropContext::More)));
    else
        fit();
}

void CaseView::showDentition() {
    Box all;
    if (!image().empty())
        for (const Tooth& tooth : session_.document()->teeth().teeth)
            all = enclosure(all, cropArea(tooth.mask.box(), image().size(), CropContext::More));
    all.empty() ? fit() : showArea(toRectF(all));
}

void CaseView::setTool(ToolKind kind) {
    cancelSketch();
    kind_ = kind;
    tool_ = makeTool(kind);
    emit legendChanged();
    setCursor(tool_ ? Qt::CrossCursor : Qt::ArrowCursor);
}

void CaseView::finishSketch() {
    if (tool_ && session_.document() != nullptr)
        useTool([this](const ToolTarget& target) { tool_->finish(target); }, true);
}

bool CaseView::cancelSketch() {
    const bool unfinished = tool_ && (!tool_->sketch().line.empty() || tool_->sketch().outline);
    if (unfinished)
        tool_->cancel();
    drawing_ = false;
    showTeeth();
    return unfinished;
}

void CaseView::scaleBrush(double factor) {
    brushRadius_ = std::clamp(brushRadius_ * factor, 1.5, 80.0);
    update();
}

void CaseView::setOverlays(bool shown) {
    overlays_ = shown;
    emit legendChanged();
    update();
}

void CaseView::setNumberingView(bool isOn) {
    isNumberingView_ = isOn;
    emit legendChanged();
    update();
}

void CaseView::setFilled(bool filled) {
    style_.filled = filled;
    update();
}

void CaseView::setOpacity(double opacity) {
    style_.opacity = opacity;
    update();
}

void CaseView::useTool(const std::function<void(const ToolTarget&)>& step, bool mayChange) {
    constexpr double snap = 5;
    const auto run = [&](CaseDocument& document) {
        step({document, session_.selection().tooth, std::max(0.75, brushRadius_ / zoom()), snap / zoom(),
              session_.selection().condition});
    };
    if (mayChange)
        session_.change(run);
    else
        run(*session_.document());
    if (const auto& outline = tool_->sketch().outline)
        overlay_.setOutline(session_.selection().tooth, *outline);
    update();
}

int CaseView::toothAt(QPointF inWidget) const {
    const QPointF point = toImage(inWidget);
    const Tooth* smallest = nullptr;
    for (const Tooth& tooth : session_.document()->teeth().teeth)
        if (tooth.mask.contains(qFloor(point.x()), qFloor(point.y())) &&
            (smallest == nullptr || tooth.mask.area() < smallest->mask.area()))
            smallest = &tooth;
    return smallest != nullptr ? smallest->number : 0;
}

void CaseView::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
    // With Ctrl, the left button selects and pans whatever the tool.
    drawing_ = tool_ && !image().empty() && event->button() == Qt::LeftButton &&
               !event->modifiers().testFlag(Qt::ControlModifier);
    if (drawing_)
        useTool([&](const ToolTarget& target) { tool_->press(target, toCv(toImage(pressedAt_))); }, true);
    else
        ImageView::mousePressEvent(event);
}

void CaseView::mouseMoveEvent(QMouseEvent* event) {
    ImageView::mouseMoveEvent(event);
    if (drawing_)
        useTool([&](const ToolTarget& target) { tool_->drag(target, toCv(toImage(event->position()))); }, false);
    else if (tool_)
        update();
}

void CaseView::mouseReleaseEvent(QMouseEvent* event) {
    ImageView::mouseReleaseEvent(event);
    if (event->button() != Qt::LeftButton || image().empty())
        return;
    if (std::exchange(drawing_, false))
        useTool([this](const ToolTarget& target) { tool_->release(target); }, true);
    else if ((event->position() - pressedAt_).manhattanLength() < QApplication::startDragDistance())
        selectAt(event->position());
}

void CaseView::selectAt(QPointF inWidget) {
    constexpr double tolerance = 6;
    const QPointF point = toImage(inWidget);
    if (const int number = overlays_ ? overlay_.findAnnotation(point, tolerance / zoom()) : 0; number != 0)
        session_.selectAnnotation(number);
    else if (const auto finding = overlays_ && !isNumberingView_ ? overlay_.findFinding(point) : std::nullopt)
        session_.select(finding->tooth, finding->condition);
    else if (const int tooth = toothAt(inWidget); tooth != 0)
        session_.select(tooth);
}

void CaseView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (!tool_ || event->button() != Qt::LeftButton)
        ImageView::mouseDoubleClickEvent(event);
    else if (kind_ == ToolKind::Polygon || kind_ == ToolKind::Lesion)
        finishSketch();
    else
        mousePressEvent(event);
}

std::optional<Annotation> CaseView::getSketchedAnnotation() const {
    if ((kind_ != ToolKind::Ruler && kind_ != ToolKind::Angle && kind_ != ToolKind::Arrow) ||
        tool_->sketch().line.empty())
        return std::nullopt;
    Annotation annotation{kind_ == ToolKind::Ruler   ? AnnotationKind::Length
                          : kind_ == ToolKind::Angle ? AnnotationKind::Angle
                                                     : AnnotationKind::Arrow};
    for (const cv::Point2d& point : tool_->sketch().line)
        annotation.points.push_back({point.x, point.y});
    if (kind_ == ToolKind::Angle && annotation.points.size() < 3 && pointer())
        annotation.points.push_back({toImage(*pointer()).x(), toImage(*pointer()).y()});
    return annotation;
}

QString CaseView::measurement() const {
    const auto annotation = getSketchedAnnotation();
    if (annotation && kind_ == ToolKind::Ruler)
        return toQt(
            describeLength(tool_->sketch().line.front(), tool_->sketch().line.back(), session_.image().spacing));
    return annotation && annotation->points.size() == 3 ? toQt(formatMeasurement(*annotation, session_.image().spacing))
                                                        : QString();
}

void CaseView::paintOverlay(QPainter& painter) {
    style_.isMuted = isFindingsView();
    if (overlays_)
        overlay_.paint(painter, style_, session_.image().spacing, session_.selection(),
                       session_.getSelectedAnnotation());
    const auto annotation = getSketchedAnnotation();
    if (annotation)
        paintAnnotation(painter, *annotation, measurement(), 12, true);
    painter.setWorldTransform({});
    if (tool_ && !annotation)
        paintSketch(painter);
    paintSides(painter, rect(), 15);
    paintCaptions(painter);
}

void CaseView::paintSketch(QPainter& painter) const {
    QPolygonF line;
    for (const cv::Point2d& point : tool_->sketch().line)
        line.append(imageToWidget().map(QPointF(point.x, point.y)));
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme::accentOnCanvas, 1.5));
    for (const QPointF& corner : line.size() > 2 ? line.first(1) : line)
        painter.drawEllipse(corner, 4, 4);
    if (kind_ != ToolKind::Split && !line.isEmpty() && pointer())
        line.append(*pointer());
    painter.drawPolyline(line);
    if (pointer() && (kind_ == ToolKind::Brush || kind_ == ToolKind::Eraser))
        painter.drawEllipse(*pointer(), brushRadius_, brushRadius_);
}

void CaseView::paintCaptions(QPainter& painter) const {
    const QRectF area = QRectF(rect()).adjusted(10, 6, -10, -6);
    QStringList state{tr("W %1  L %2").arg(qRound(displayWindow().width())).arg(qRound(displayWindow().centre())),
                      tr("%1%").arg(qRound(zoom() * devicePixelRatioF() * 100))};
    if (isInverted())
        state << tr("inverted");
    if (hasLocalContrast())
        state << tr("local contrast");
    if (!overlays_)
        state << tr("overlays hidden (H)");
    if (!tool_)
        paintCaption(painter, area, Qt::AlignRight | Qt::AlignTop, state.join("  ·  "), theme::mutedOnCanvas);
    const QString tooth = style_.selected != 0 ? toQt(toothLabel(style_.selected, style_.notation)) : tr("a tooth");
    const std::array hints = {QString(),
                              tr("Paint onto %1.  [ and ] set the size; Ctrl-click selects; Esc leaves.").arg(tooth),
                              tr("Erase from %1.  [ and ] set the size; Ctrl-click selects; Esc leaves.").arg(tooth),
                              tr("Click or drag around %1; Enter closes the outline; Esc leaves.").arg(tooth),
                              tr("Drag a line across %1 to split it; Esc leaves.").arg(tooth),
                              tr("Drag to measure; Esc leaves."),
                              tr("Click one end, the vertex and the other end; Esc leaves."),
                              tr("Drag from the tail to the tip; Esc leaves."),
                              tr("Click or drag around the lesion; Enter closes the outline; Esc leaves.")};
    if (tool_)
        paintCaption(painter, area, Qt::AlignLeft | Qt::AlignTop, hints.at(static_cast<int>(kind_)),
                     theme::accentOnCanvas);
}

} // namespace pantomo
