#pragma once

#include <QColor>

class QLabel;
class QString;
class QWidget;

/// The window's look. Widgets opt into a style with setRole().
namespace pantomo::theme {

enum class Appearance { Dark, Light };

/// Radiographs lie on this in either appearance, with these colours on top.
inline constexpr QColor canvas{0x0B, 0x0D, 0x10};
inline constexpr QColor mutedOnCanvas{0x9B, 0xA5, 0xB4};
inline constexpr QColor accentOnCanvas{0x56, 0xB4, 0xE9};
inline constexpr QColor warningOnCanvas{0xF0, 0xB4, 0x29};

/// Those of the dark appearance, until apply() is given the light one.
inline QColor window{0x17, 0x1A, 0x1F};
inline QColor panel{0x1F, 0x23, 0x2A};
inline QColor raised{0x2B, 0x31, 0x3A};
inline QColor border{0x3A, 0x41, 0x4D};
inline QColor text{0xE4, 0xE8, 0xEE};
inline QColor muted{0x9B, 0xA5, 0xB4};
inline QColor accent{0x56, 0xB4, 0xE9};
inline QColor onAccent{0x0B, 0x0D, 0x10};
inline QColor warning{0xF0, 0xB4, 0x29};
inline QColor danger{0xF2, 0x70, 0x5C};
inline QColor good{0x3F, 0xC7, 0x9A};

enum class Role {
    Body,
    Title,   ///< label
    Heading, ///< label
    Muted,   ///< label
    Notice,  ///< label on an amber ground
    Card,    ///< frame
    Primary, ///< the button for the usual next step
    Problem, ///< frame on a red ground
};

/// Call it before any widget is made.
void apply(Appearance appearance = Appearance::Dark);
/// A colour that was made for a dark ground, darkened if it is to be read on a light one.
QColor legible(const QColor& colour);
void setRole(QWidget* widget, Role role);

/// A label that never reads its text as HTML, as QLabel otherwise may.
QLabel* label(const QString& content, Role role = Role::Body);

} // namespace pantomo::theme
