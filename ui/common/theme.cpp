#include "ui/common/theme.h"

#include <QApplication>
#include <QLabel>
#include <QStyle>

namespace pantomo::theme {
namespace {

constexpr const char* styleSheet = R"(
QLabel[role="1"] { font-size: 20pt; font-weight: 500; }
QLabel[role="2"] { font-size: 12pt; font-weight: 500; }
QLabel[role="3"] { color: @muted; }
QLabel[role="4"] { color: @warning; background: @notice; border-radius: 4px; padding: 4px 8px; }
QFrame[role="5"] { background: @panel; border: 1px solid @raised; border-radius: 8px; }
QFrame[role="7"], QFrame[role="7"] QPlainTextEdit { background: @problem; border: none; }
QPushButton { background: @raised; border: 1px solid @border; border-radius: 5px; padding: 5px 12px; }
QPushButton:hover, QPushButton:focus { border-color: @accent; }
QPushButton:checked, QPushButton:pressed { background: @selection; border-color: @accent; }
QPushButton[role="6"] { background: @accent; border-color: @accent; color: @onAccent; font-weight: 500; }
QPushButton[role="6"]:hover, QPushButton[role="6"]:focus { border-color: @text; }
QPushButton:disabled, QPushButton[role="6"]:disabled { background: @panel; border-color: @raised; color: @disabled; }
QLineEdit, QPlainTextEdit { border: 1px solid @border; border-radius: 4px; padding: 2px; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: @accent; }
QAbstractSpinBox QLineEdit, QComboBox QLineEdit { border: none; padding: 0; }
QCheckBox::indicator:unchecked, QAbstractItemView::indicator:unchecked { width: 12px; height: 12px; border: 1px solid @muted; border-radius: 2px; }
QToolBar { border: none; spacing: 2px; padding: 2px; }
QToolButton { border: 1px solid transparent; border-radius: 5px; padding: 3px; }
QToolButton:hover { background: @raised; }
QToolButton:focus { border-color: @accent; }
QToolButton:checked { background: @selection; }
QFileDialog QToolButton { background: @underBlack; }
QHeaderView::section { background: @panel; color: @muted; border: none; border-bottom: 1px solid @border; padding: 4px 6px; }
QTableCornerButton::section { background: @panel; border: none; }
QAbstractItemView { border: 1px solid @raised; gridline-color: @raised; }
QTabWidget::pane { border: none; border-top: 1px solid @raised; }
QTabBar::tab { background: transparent; color: @muted; padding: 7px 14px; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTabBar::tab:selected:focus { background: @raised; }
QSplitter::handle { background: @window; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QStatusBar::item { border: none; }
QToolTip { background: @raised; color: @text; border: 1px solid @border; padding: 4px; }
)";

bool isLight() {
    return window.lightness() > text.lightness();
}

void takeLightColours() {
    window = QColor(0xF1F3F6);
    panel = QColor(0xFFFFFF);
    raised = QColor(0xE1E5EB);
    border = QColor(0xB4BCC8);
    text = QColor(0x1A1D22);
    muted = QColor(0x525C6A);
    accent = QColor(0x0A66A3);
    onAccent = QColor(0xFFFFFF);
    warning = QColor(0x835400);
    danger = QColor(0xB93A26);
    good = QColor(0x0F7354);
}

QColor shade(QRgb inDark, QRgb inLight) {
    return isLight() ? inLight : inDark;
}

QPalette makePalette() {
    QPalette palette(raised, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, shade(0x69727F, 0x8F98A5));
    }
    palette.setColor(QPalette::Disabled, QPalette::Button, window);
    palette.setColor(QPalette::Base, shade(0x14171B, 0xFFFFFF));
    palette.setColor(QPalette::AlternateBase, window);
    palette.setColor(QPalette::ToolTipBase, raised);
    palette.setColor(QPalette::PlaceholderText, muted);
    palette.setColor(QPalette::Highlight, shade(0x24506B, 0xC5E0F4));
    palette.setColor(QPalette::HighlightedText, text);
    palette.setColor(QPalette::Accent, accent);
    palette.setColor(QPalette::Link, accent);
    return palette;
}

} // namespace

void apply(Appearance appearance) {
    if (appearance == Appearance::Light)
        takeLightColours();
    const QPalette palette = makePalette();
    QApplication::setStyle("Fusion");
    QApplication::setPalette(palette);
    QString sheet = styleSheet;
    const std::initializer_list<std::pair<const char*, QColor>> colours = {
        {"@window", window},
        {"@panel", panel},
        {"@raised", raised},
        {"@border", border},
        {"@text", text},
        {"@muted", muted},
        {"@accent", accent},
        {"@onAccent", onAccent},
        {"@warning", warning},
        {"@selection", palette.highlight().color()},
        {"@disabled", palette.color(QPalette::Disabled, QPalette::Text)},
        {"@underBlack", shade(0x8F98A5, 0xE1E5EB)},
        {"@notice", shade(0x332A12, 0xFDF0C8)},
        {"@problem", shade(0x4A201B, 0xFBDDD7)}};
    for (const auto& [name, colour] : colours)
        sheet.replace(name, colour.name());
    qApp->setStyleSheet(sheet);
}

QColor legible(const QColor& colour) {
    return isLight() ? colour.darker(180) : colour;
}

void setRole(QWidget* widget, Role role) {
    widget->setProperty("role", static_cast<int>(role));
    if (widget->testAttribute(Qt::WA_WState_Polished))
        widget->style()->polish(widget);
}

QLabel* label(const QString& content, Role role) {
    auto* made = new QLabel;
    made->setTextFormat(Qt::PlainText);
    made->setText(content);
    setRole(made, role);
    return made;
}

} // namespace pantomo::theme
