#include "ui/common/keyboard.h"

#include <QRegularExpression>
#include <QWidget>

namespace pantomo {
namespace {
constexpr const char* hintsProperty = "keyHints";
}

QString withoutMnemonic(QString text) {
    static const QRegularExpression marks(R"(\(&\w\)|&(.))");
    return text.replace(marks, R"(\1)");
}

void describeKeys(QWidget* widget, const KeyHints& hints) {
    widget->setProperty(hintsProperty, QVariant::fromValue(hints));
}

KeyHints describedKeys(const QWidget* widget) {
    return widget->property(hintsProperty).value<KeyHints>();
}

} // namespace pantomo
