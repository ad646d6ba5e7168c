#include "core/features/reports/forms.h"

#include "core/base/qt/convert.h"
#include "core/domain/stored_text.h"
#include "core/features/reports/tokens.h"
#include "core/features/reports/unreadable.h"

#include <QRegularExpression>
#include <QStringList>
#include <algorithm>
#include <optional>

namespace pantomo::reports {
namespace {

constexpr QChar checked = u'☒';
constexpr QChar unchecked = u'☐';

QString unifyCheckBoxes(QString text) {
    static const QRegularExpression checkedForms(R"([☑✅⊠🗷🗹]\x{FE0F}?|\[ ?[xX✓✔] ?\]|\( ?[xX✓✔] ?\))");
    static const QRegularExpression uncheckedForms(R"([□◻❏❑⬜]\x{FE0F}?|\[[ _]{0,3}\]|\([ _]{1,3}\))");
    return text.replace(checkedForms, checked).replace(uncheckedForms, unchecked);
}

QString expandCheckBoxes(const QString& line) {
    static const QRegularExpression box("[☐☒]");
    static const QRegularExpression sentenceEnd(R"([.;](\s|$))");
    static const QRegularExpression onlyPunctuation(R"(^[\s.,;]*$)");
    QStringList parts = line.split(box);
    if (parts.size() == 1)
        return line;
    QString states = line;
    states.removeIf([](QChar character) { return character != checked && character != unchecked; });
    const bool labelsPrecede = parts.last().contains(onlyPunctuation);
    QString prefix = labelsPrecede ? QString() : parts.takeFirst();
    if (labelsPrecede) { // "Tooth 36: caries ☐ root filling ☒"
        static const QRegularExpression heading(R"(^.*([:?]|[.;]\s)(?=.*\w)|^\D{0,12}\d+\b(?=.*\p{L}))");
        prefix = heading.match(parts.first()).captured();
        parts.first().remove(0, prefix.size());
    }
    QString selected;
    for (qsizetype index = 0; index < states.size(); ++index) {
        const QString& part = parts[index];
        if (states[index] == checked)
            selected += (selected.isEmpty() ? "" : ", ") + part.trimmed();
        else if (const qsizetype end = labelsPrecede ? -1 : part.indexOf(sentenceEnd);
                 end >= 0 && !part.sliced(end).contains(onlyPunctuation))
            selected += part.sliced(end);
    }
    prefix = prefix.trimmed();
    if (prefix.endsWith('.') || prefix.isEmpty() || states.contains(checked))
        return prefix + ' ' + selected;
    // "Caries in 36: ☐ yes ☐ no" is unanswered.
    return prefix + "? " + selected;
}

enum class CellValue { Empty, Yes, No, Unknown, Text };

CellValue classifyCell(const QString& cell) {
    static const QStringList yes = QString("x ☒ ✓ ✔ ✗ ✘ ● • + 1 y yes true present s sim si presente").split(' ');
    static const QStringList no = QString("☐ ○ - – — 0 n no false absent none nao não ausente").split(' ');
    static const QStringList unknown = QString("? n/a na nd n/d unknown").split(' ');
    const QString word = cell.toLower().replace(u'í', u'i');
    return word.isEmpty()           ? CellValue::Empty
           : yes.contains(word)     ? CellValue::Yes
           : no.contains(word)      ? CellValue::No
           : unknown.contains(word) ? CellValue::Unknown
                                    : CellValue::Text;
}

bool isToothCell(const QString& cell) {
    static const QRegularExpression teeth(R"(^(\p{L}{2,8}\.? ?)?#?\d[\d\s.,#/-]*$)");
    return cell.contains(teeth);
}

bool isToothHeader(const QString& cell) {
    static const QRegularExpression word(R"(^(tooth|teeth|dentes?|dientes?|piezas?|element\w*|fdi|od)\b( \S+)?$|^#$)");
    return toQt(fold(cell.toStdString())).contains(word);
}

QString formatCell(const QString& teeth, const QString& label, const QString& cell) {
    // The brackets keep a number from being read as a topic number.
    const QString subject = '[' + teeth + "] " + label;
    switch (classifyCell(cell)) {
    case CellValue::Empty:
        return {};
    case CellValue::Yes:
        return subject + ".\n";
    case CellValue::No:
        return subject + ": none.\n";
    case CellValue::Unknown:
        return subject + "?\n";
    case CellValue::Text:
        break;
    }
    // In a table with one row for each tooth, only the ticked options of a cell count.
    const QString text = expandCheckBoxes(cell).trimmed();
    return text.isEmpty() ? QString()
                          : subject + (label.isEmpty() ? "" : ": ") + text + (text.endsWith('.') ? "\n" : ".\n");
}

QStringList splitCells(const QString& line) {
    QStringList cells = line.split('\t');
    for (QString& cell : cells)
        cell = cell.trimmed();
    return cells;
}

/// A table whose teeth are in one column or in the header row.
class ToothTable {
public:
    static std::optional<ToothTable> fromHeader(const QStringList& header) {
        const bool hasTeeth = std::ranges::any_of(header, isToothCell);
        if (header.size() > 2 && std::all_of(header.begin() + 1, header.end(), isToothCell))
            return ToothTable(header, -1);
        const auto column = std::ranges::find_if(header, isToothHeader);
        if (header.size() > 1 && !hasTeeth && (column != header.end() || header.first().isEmpty()))
            return ToothTable(header, column == header.end() ? 0 : column - header.begin());
        return std::nullopt;
    }

    bool hasRow(const QStringList& row) const {
        return toothColumn_ < 0 ? row.size() > 1 && !fromHeader(row) : isToothCell(row.value(toothColumn_));
    }

    QString formatRow(const QStringList& row) const {
        QString text;
        const bool hasLabelColumn = toothColumn_ < 0 && !isToothCell(header_.first());
        for (qsizetype column = hasLabelColumn ? 1 : 0; column < header_.size(); ++column) {
            if (column == toothColumn_)
                continue;
            // PDF text has no empty cells, so the columns of a short row are not known.
            const QString cell = row.size() == header_.size() ? row[column] : "?";
            text += toothColumn_ < 0 ? formatCell(header_[column], hasLabelColumn ? row.first() : "", cell)
                                     : formatCell(row[toothColumn_], header_[column], cell);
        }
        const bool hasOnlyMarks = std::ranges::all_of(
            row, [](const QString& cell) { return isToothCell(cell) || classifyCell(cell) != CellValue::Text; });
        return row.size() == header_.size() || hasOnlyMarks || toothColumn_ < 0 ? text : row.join(' ') + '\n';
    }

private:
    ToothTable(QStringList header, qsizetype toothColumn) : header_(std::move(header)), toothColumn_(toothColumn) {}

    QStringList header_;
    qsizetype toothColumn_; ///< -1 if the teeth are in the header
};

} // namespace

std::string expandForms(std::string_view report) {
    constexpr qsizetype maxColumnCount = 64;
    constexpr qsizetype maxLineLength = 2000;
    if (report.find_first_of("\t[(\xE2\xF0") == std::string_view::npos)
        return std::string(report);
    const QStringList lines = unifyCheckBoxes(toQt(report)).split('\n');
    QString result;
    std::optional<ToothTable> table;
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const QStringList cells = splitCells(lines[index]);
        if (table && cells.size() > 1 && table->hasRow(cells)) {
            result += table->formatRow(cells);
        } else if (!table || !lines[index].trimmed().isEmpty()) {
            table = cells.size() <= maxColumnCount && lines[index].size() <= maxLineLength
                        ? ToothTable::fromHeader(cells)
                        : std::nullopt;
            const auto next = std::find_if(lines.begin() + index + 1, lines.end(),
                                           [&](const QString& line) { return !table || !line.trimmed().isEmpty(); });
            if (table && (next == lines.end() || !table->hasRow(splitCells(*next))))
                table.reset();
            result += (table ? QString() : expandCheckBoxes(lines[index])) + '\n';
        }
        if (std::cmp_greater(result.size(), 16 * report.size() + 100'000))
            throw Unreadable(storedText("it has a paragraph or a table that is too long"));
    }
    return result.toStdString();
}

} // namespace pantomo::reports
