#include "ui/housekeeping/burned_in_text_dialog.h"

#include "core/base/message.h"
#include "core/features/housekeeping/corrections.h"
#include "ui/common/app_context.h"
#include "ui/common/form_dialog.h"
#include "ui/common/theme.h"
#include "ui/common/tr.h"

#include <QCheckBox>
#include <QMouseEvent>
#include <QPainter>
#include <QPushButton>

namespace pantomo {
namespace {

/// The image scaled to fit, on which dragging adds a mask. Masks are in image pixels.
class MaskCanvas : public QWidget {
public:
    MaskCanvas(const Radiograph& radiograph, std::vector<Box> masks) : masks_(std::move(masks)) {
        const cv::Mat grey = applyWindow(radiograph.pixels, firstWindow(radiograph));
        image_ = QImage(grey.data, grey.cols, grey.rows, static_cast<qsizetype>(grey.step), QImage::Format_Grayscale8)
                     .copy();
        setObjectName("maskCanvas");
        setCursor(Qt::CrossCursor);
        setFixedSize(image_.size().scaled(1040, 480, Qt::KeepAspectRatio).expandedTo({1, 1}));
    }

    const std::vector<Box>& getMasks() const { return masks_; }
    void clearMasks() {
        masks_.clear();
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.scale(1 / getScale(), 1 / getScale());
        painter.drawImage(0, 0, image_);
        painter.setPen(QPen(theme::warningOnCanvas, 0));
        painter.setBrush(Qt::black);
        for (const Box& mask : masks_)
            painter.drawRect(mask.x, mask.y, mask.width, mask.height);
    }
    void mousePressEvent(QMouseEvent* event) override {
        anchor_ = event->position() * getScale();
        masks_.emplace_back();
    }
    void mouseMoveEvent(QMouseEvent* event) override {
        const QRect area = QRectF(anchor_, event->position() * getScale()).normalized().toAlignedRect() & image_.rect();
        if (!masks_.empty())
            masks_.back() = {area.x(), area.y(), area.width(), area.height()};
        update();
    }
    void mouseReleaseEvent(QMouseEvent* event) override {
        mouseMoveEvent(event);
        std::erase_if(masks_, [](const Box& mask) { return mask.width <= 1 || mask.height <= 1; });
    }

private:
    double getScale() const { return static_cast<double>(image_.width()) / width(); }

    QImage image_;
    std::vector<Box> masks_;
    QPointF anchor_;
};

} // namespace

void askToReleaseRadiograph(AppContext& context, QWidget* parent, const RadiographRecord& record,
                            const Radiograph& image) {
    auto* dialog =
        new FormDialog(tr("Burned-in text"),
                       tr("Drag over any name, id or date in the image. The masks apply to de-identified exports and "
                          "new studies; the stored image and the clinical report stay whole."),
                       parent);
    dialog->setObjectName("burnedInText");
    auto* canvas = new MaskCanvas(image, record.maskedAreas);
    auto* confirmation = new QCheckBox(tr("&No text that identifies the patient is visible"));
    confirmation->setObjectName("textChecked");
    auto* clear = new QPushButton(tr("&Clear the masks"));
    clear->setAutoDefault(false);
    QObject::connect(clear, &QPushButton::clicked, canvas, &MaskCanvas::clearMasks);
    auto* row = new QHBoxLayout;
    row->addWidget(confirmation, 1);
    row->addWidget(clear);
    dialog->layout()->setSizeConstraint(QLayout::SetFixedSize); // no part of the image may be clipped
    dialog->form()->addRow(canvas);
    dialog->form()->addRow(row);
    dialog->ask([=, &context, id = record.id] {
        if (!confirmation->isChecked())
            throw Error("Confirm that no identifying text is visible.");
        releaseRadiograph(context.project(), id, canvas->getMasks());
        context.notifyChanged();
    });
}

} // namespace pantomo
