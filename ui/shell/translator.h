#pragma once

namespace pantomo {

struct Language;

/// Sets the language of message(), of tr(), of Qt's own dialogs and of the programs that this one starts. Widgets that
/// exist keep their texts. Throws Error if the catalogue cannot be read.
void speak(const Language& language);

} // namespace pantomo
