#include "core/features/housekeeping/patient_traces.h"

#include "core/base/qt/convert.h"

namespace pantomo {

PatientTraces::PatientTraces(const std::vector<PatientIdentity>& identities) {
    static const QRegularExpression separators("[\\s,^=]+");
    QStringList alternatives;
    for (const PatientIdentity& identity : identities) {
        const QString id = toQt(identity.id);
        if (id.size() >= (std::ranges::all_of(id, [](QChar character) { return character.isDigit(); }) ? 6 : 4))
            alternatives << QRegularExpression::escape(id);
        const QStringList names = toQt(identity.name).split(separators, Qt::SkipEmptyParts);
        if (names.size() < 2)
            continue;
        const QString first = QRegularExpression::escape(names[0]);
        const QString second = QRegularExpression::escape(names[1]);
        alternatives << first + "[\\s,^_.-]+" + second << second + "[\\s,^_.-]+" + first;
    }
    alternatives.removeDuplicates();
    pattern_.setPattern(
        alternatives.isEmpty() ? "(?!)" : "(?<![\\p{L}\\p{N}])(?:" + alternatives.join('|') + ")(?![\\p{L}\\p{N}])");
    pattern_.setPatternOptions(QRegularExpression::CaseInsensitiveOption |
                               QRegularExpression::UseUnicodePropertiesOption);
}

bool PatientTraces::occurIn(const std::string& text) const {
    return pattern_.match(toQt(text)).hasMatch();
}

} // namespace pantomo
