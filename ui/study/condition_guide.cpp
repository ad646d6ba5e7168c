#include "ui/study/condition_guide.h"

#include "core/base/message.h"
#include "core/base/qt/convert.h"
#include "core/features/study/condition_examples.h"
#include "core/features/study/study_crop.h"
#include "ui/common/theme.h"

#include <QBoxLayout>
#include <QLabel>

namespace pantomo {
namespace {

constexpr int exampleSide = 236;

} // namespace

ConditionGuide::ConditionGuide(QWidget* parent)
    : QFrame(parent), name_(theme::label({}, theme::Role::Heading)), definition_(theme::label({})),
      example_(new QLabel),
      caption_(theme::label(tr("A synthetic example, on the middle tooth. ↑ ↓ show the other conditions."),
                            theme::Role::Muted)) {
    theme::setRole(this, theme::Role::Card);
    setFixedWidth(exampleSide + 22);
    example_->setObjectName("example");
    example_->setFixedSize(exampleSide, exampleSide);
    example_->setAccessibleName(tr("Synthetic example"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(10, 10, 10, 10);
    for (QLabel* label : {example_, caption_, name_, definition_}) {
        label->setWordWrap(true);
        layout->addWidget(label);
    }
    layout->insertSpacing(2, 8);
    layout->addStretch();
}

void ConditionGuide::showCondition(const Condition& condition) {
    name_->setText(toQt(condition.name));
    definition_->setText(toQt(condition.definition));
    cv::Mat pixels;
    try {
        pixels = pixelsOf({readConditionExample(condition.id), {}});
    } catch (const Error& error) {
        qWarning("%s", error.what());
    }
    QPixmap example = QPixmap::fromImage(
        QImage(pixels.data, pixels.cols, pixels.rows, static_cast<qsizetype>(pixels.step), QImage::Format_Grayscale8));
    for (QLabel* label : {example_, caption_})
        label->setVisible(!example.isNull());
    if (example.isNull())
        return;
    example = example.scaled(example_->size() * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation);
    example.setDevicePixelRatio(devicePixelRatio());
    example_->setPixmap(example);
}

} // namespace pantomo
