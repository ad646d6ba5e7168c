#include "core/base/qt/convert.h"
#include "core/formats/documents/text/format_readers.h"

#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>

namespace pantomo {
namespace {

/// Never loads a style sheet or an image that the markup refers to.
class IsolatedDocument final : public QTextDocument {
protected:
    QVariant loadResource(int /*type*/, const QUrl& /*name*/) override { return {}; }
};

QRegularExpression makeHtmlPattern(const char* pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

std::string readHtmlBlock(const QTextBlock& block) {
    QString text = block.textList() != nullptr ? "- " : "";
    for (auto part = block.begin(); !part.atEnd(); ++part)
        if (!part.fragment().charFormat().fontStrikeOut())
            text += part.fragment().text();
    text.replace(QChar::LineSeparator, '\n').replace(QChar::Nbsp, ' ').remove(QChar::ObjectReplacementCharacter);
    return text.toStdString() + '\n';
}

std::string readHtmlFrame(QTextFrame::iterator item) {
    std::string text;
    for (; !item.atEnd(); ++item) {
        if (const auto* table = qobject_cast<QTextTable*>(item.currentFrame())) {
            for (int row = 0; row < table->rows(); ++row) {
                std::vector<std::string> cells;
                for (int column = 0; column < table->columns(); ++column) {
                    const QTextTableCell cell = table->cellAt(row, column);
                    const bool isRepeated = cell.column() != column ||
                                            (cell.row() != row && cell.lastPosition() - cell.firstPosition() > 40);
                    cells.push_back(isRepeated ? "" : readHtmlFrame(cell.begin()));
                }
                text += formatTableRow(cells);
            }
        } else {
            text += item.currentFrame() != nullptr ? readHtmlFrame(item.currentFrame()->begin())
                                                   : readHtmlBlock(item.currentBlock());
        }
    }
    return text;
}

} // namespace

std::optional<std::string> convertHtmlToText(std::string_view html) {
    // Qt would show hidden elements and every option of a list, and allocates each cell that a span covers.
    static const auto unsupported = makeHtmlPattern(
        R"(display\s*:\s*none|visibility\s*:\s*hidden|<\w+\s+([^<>"']*\s)?hidden[\s=>]|<select\b|(col|row)span\s*=\s*["']?\d{3})");
    static const auto checkedInput = makeHtmlPattern(R"(<input\b[^<>]*\schecked\b[^<>]*>)");
    static const auto uncheckedInput = makeHtmlPattern(R"(<input\b[^<>]*\b(checkbox|radio)\b[^<>]*>)");
    static const auto struckTag = makeHtmlPattern(R"(<(/?)(del|strike)\b)");
    static const auto blockTag = makeHtmlPattern(R"(<(p|br|div|li|tr|h[1-6])\b)");
    constexpr qsizetype maxTableCount = 50;
    constexpr qsizetype maxCellCount = 5000;

    QString markup = toQt(html);
    if (markup.contains(unsupported) || markup.count("<table", Qt::CaseInsensitive) > maxTableCount ||
        markup.count("<t", Qt::CaseInsensitive) > maxCellCount)
        return std::nullopt;
    markup.replace(checkedInput, toQt(checkedBox)).replace(uncheckedInput, toQt(uncheckedBox));
    markup.replace(struckTag, "<\\1s");
    if (!markup.contains(blockTag))
        markup.replace('\n', "<br>");
    static const auto comparison = makeHtmlPattern(R"(<(?![a-z/!?]))"); // as in "<3 mm"
    IsolatedDocument document;
    document.setUndoRedoEnabled(false);
    document.setHtml(markup.replace(comparison, "&lt;"));
    return readHtmlFrame(document.rootFrame()->begin());
}

} // namespace pantomo
