#include "core/formats/documents/text/document_text.h"
#include "core/formats/documents/text/format_readers.h"

#include <QStringDecoder>
#include <charconv>
#include <map>
#include <set>

namespace pantomo {
namespace {

/// Extracts the visible text of Rich Text Format 1.9. GNU UnRTF is not used, because its text output includes hidden,
/// deleted and struck-through text, and has "?" for each \u character.
class RtfReader {
public:
    explicit RtfReader(std::string_view rtf) : rest_(rtf) {}

    std::optional<std::string> read() {
        constexpr std::size_t maxDepth = 500;
        while (!rest_.empty() && isSupported_ && groups_.size() < maxDepth) {
            const char character = takeCharacter();
            if (character == '{') {
                groups_.push_back(groups_.back());
            } else if (character == '}') {
                const bool wasFieldInstruction = groups_.back().isFieldInstruction;
                groups_.pop_back();
                fallbackCount_ = 0;
                if (groups_.size() <= 1)
                    return text_ + formatTableRow(cells_) + paragraph_.toStdString() +
                           (textBoxes_.isEmpty() ? "" : '\n' + textBoxes_.toStdString());
                if (wasFieldInstruction && !groups_.back().isFieldInstruction)
                    finishField();
            } else if (character == '\\' && !rest_.empty()) {
                readControl();
            } else if (character != '\r' && character != '\n') {
                appendByte(character);
            }
        }
        return std::nullopt;
    }

private:
    struct Group {
        bool isSkipped = false;
        bool isExcluded = false; ///< skipped together with the text boxes in it
        bool isTextBox = false;
        bool isFieldInstruction = false;
        bool isFontTable = false;
        std::set<std::string_view> hidingWords; ///< the character properties in force that hide text
        int fallbackLength = 1;                 ///< the characters after each \u that older readers show instead
        int font = 0;
    };

    struct Field {
        std::string instruction;
        std::optional<int> result;
        std::optional<int> defaultResult;
        bool hasDefaultText = false;
    };

    /// A check box has its state in the field's properties, and nothing in the field's result.
    void finishField() {
        constexpr int useDefaultResult = 25;
        const Field field = std::exchange(field_, {});
        const std::optional<int> state = field.result.value_or(useDefaultResult) == useDefaultResult
                                             ? field.defaultResult.or_else([&] { return field.result; })
                                             : field.result;
        const bool isCheckBox = field.instruction.contains("FORMCHECKBOX");
        if (isCheckBox && state)
            append(state == 1 ? checkedBox : uncheckedBox);
        else if (isCheckBox || field.instruction.contains("FORMDROPDOWN") || field.hasDefaultText)
            isSupported_ = isSupported_ && groups_.back().isSkipped;
    }

    char takeCharacter() {
        const char character = rest_.front();
        rest_.remove_prefix(1);
        return character;
    }

    void append(QAnyStringView text) {
        if (!groups_.back().isSkipped && groups_.back().hidingWords.empty())
            (groups_.back().isTextBox ? textBoxes_ : paragraph_) += text.toString();
    }

    std::string_view findCheckBox(unsigned code) const {
        const auto font = fontNames_.find(groups_.back().font);
        return font == fontNames_.end() ? "" : getSymbolCheckBox(font->second, code);
    }

    void appendByte(char byte) {
        const Group& group = groups_.back();
        if (fallbackCount_ > 0)
            --fallbackCount_;
        else if (group.isFieldInstruction)
            field_.instruction += byte;
        else if (group.isFontTable && !group.isSkipped && byte != ';')
            fontNames_[group.font] += byte;
        else if (group.isSkipped || group.isFontTable)
            return;
        else if (const std::string_view box = findCheckBox(static_cast<unsigned char>(byte)); !box.empty())
            append(box);
        else
            append(QString(decoder_(QByteArrayView(&byte, 1))));
    }

    void readControl() {
        const std::string_view word =
            rest_.substr(0, rest_.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"));
        if (word.empty())
            return applySymbol(takeCharacter());
        int parameter = 1;
        rest_.remove_prefix(std::from_chars(rest_.data() + word.size(), rest_.data() + rest_.size(), parameter).ptr -
                            rest_.data());
        rest_.remove_prefix(rest_.starts_with(' ') ? 1 : 0);
        applyWord(word, parameter);
    }

    void applySymbol(char symbol) {
        if (symbol == '\'' && rest_.size() >= 2) {
            unsigned byte = '?';
            const std::string_view digits = rest_.substr(0, 2);
            std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16);
            rest_.remove_prefix(2);
            appendByte(static_cast<char>(byte));
        } else if (symbol == '*') {
            groups_.back().isSkipped = true;
        } else if (symbol == '\n' || symbol == '\r') {
            applyWord("par", 1);
        } else if (symbol != '-') {
            appendByte(symbol == '~' ? ' ' : symbol == '_' ? '-' : symbol);
        }
    }

    void applyWord(std::string_view word, int parameter) {
        static const std::set<std::string_view> skippedDestinations = {
            "colortbl", "stylesheet", "info",    "pict",    "header", "headerl", "headerr",      "headerf", "footer",
            "footerl",  "footerr",    "footerf", "fldinst", "xe",     "tc",      "nonesttables", "shprslt"};
        static const std::set<std::string_view> hidingWords = {"v", "strike", "striked", "deleted"};
        static const std::map<std::string_view, std::string_view> characters = {
            {"line", "\n"},   {"tab", " "},     {"nestcell", " "},   {"emdash", "-"},
            {"endash", "-"},  {"bullet", "•"},  {"lquote", "'"},     {"rquote", "'"},
            {"emspace", " "}, {"enspace", " "}, {"ldblquote", "\""}, {"rdblquote", "\""}};
        Group& group = groups_.back();
        if (word == "bin") {
            rest_.remove_prefix(std::min<std::size_t>(std::max(parameter, 0), rest_.size()));
        } else if (word == "ffres" || word == "ffdefres") {
            (word == "ffres" ? field_.result : field_.defaultResult) = parameter;
        } else if (word == "ffdeftext") {
            field_.hasDefaultText = true; // which may be a placeholder
        } else if (word == "nestrow") {
            paragraph_ += '\n';
        } else if ((word == "shptxt" || word == "dptxbxtext" || word == "footnote") && !group.isExcluded) {
            group.isSkipped = false;
            group.isTextBox = true;
            textBoxes_ += textBoxes_.isEmpty() || textBoxes_.endsWith('\n') ? "" : "\n";
        } else if (skippedDestinations.contains(word) || group.isSkipped) {
            group.isSkipped = true;
            group.isExcluded |= skippedDestinations.contains(word) || word == "annotation";
            group.isFieldInstruction |= word == "fldinst";
        } else if (hidingWords.contains(word)) {
            if (parameter != 0)
                group.hidingWords.insert(word);
            else
                group.hidingWords.erase(word);
        } else if (characters.contains(word)) {
            append(characters.at(word));
        } else if (word == "u") {
            const auto code = static_cast<char16_t>(parameter);
            const std::string_view box = (code >> 8) == 0xF0 ? findCheckBox(code) : "";
            append(box.empty() ? QString(QChar(code)) : QString::fromUtf8(box));
            fallbackCount_ = group.fallbackLength;
        } else {
            applyStateWord(word, parameter, group);
        }
    }

    void applyStateWord(std::string_view word, int parameter, Group& group) {
        if (word == "plain") {
            group.hidingWords.clear();
            group.font = 0;
        } else if (word == "uc") {
            group.fallbackLength = parameter;
        } else if (word == "f") {
            group.font = parameter;
        } else if (word == "fonttbl") {
            group.isFontTable = true;
        } else if (word == "ansicpg" && parameter != 0) {
            decoder_ = QStringDecoder(parameter == 65001 ? QString("UTF-8") : "windows-" + QString::number(parameter));
            isSupported_ = decoder_.isValid();
        } else if (group.isTextBox) {
            textBoxes_ += word == "cell" ? "\t" : word == "par" || word == "row" ? "\n" : "";
        } else if (word == "intbl" || word == "pard") {
            isInTable_ = word == "intbl";
        } else if (word == "cell") {
            cells_.push_back(std::exchange(paragraph_, {}).toStdString());
        } else if (word == "row") {
            text_ += formatTableRow(std::exchange(cells_, {}));
        } else if (word == "par" || word == "page" || word == "sect") {
            paragraph_ += '\n';
            if (!isInTable_ && cells_.empty())
                text_ += (std::exchange(paragraph_, {}) + std::exchange(textBoxes_, {})).toStdString();
            text_ += text_.empty() || text_.ends_with('\n') ? "" : "\n";
        }
        isSupported_ = isSupported_ && cells_.size() < 1000;
    }

    std::string_view rest_;
    std::vector<Group> groups_{1};
    std::map<int, std::string> fontNames_;
    QStringDecoder decoder_{"windows-1252"};
    int fallbackCount_ = 0;
    bool isInTable_ = false;
    bool isSupported_ = true;
    QString paragraph_; ///< or the current table cell
    QString textBoxes_; ///< and footnotes, which follow their paragraph so that they do not split a sentence
    Field field_;
    std::vector<std::string> cells_;
    std::string text_;
};

} // namespace

std::optional<std::string> convertRtfToText(std::string_view rtf) {
    return RtfReader(rtf).read();
}

} // namespace pantomo
