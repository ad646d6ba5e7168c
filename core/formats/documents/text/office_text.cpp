#include "core/base/text/text_decoding.h"
#include "core/base/zip/office_package.h"
#include "core/formats/documents/text/document_text.h"
#include "core/formats/documents/text/format_readers.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

namespace pantomo {
namespace {

constexpr std::uintmax_t maxMarkupSize = 16 * mebibyte;
constexpr int maxElementDepth = 200;
constexpr int maxStyleDepth = 20;
constexpr int maxColumnSpan = 64;

int parseAttribute(const pugi::xml_node& element, std::string_view name, int defaultValue, int base = 10) {
    const std::string_view text = getAttribute(element, name);
    std::from_chars(text.data(), text.data() + text.size(), defaultValue, base);
    return defaultValue;
}

/// A Word on/off property, which is on unless its value says otherwise.
bool isOn(const pugi::xml_node& property) {
    const std::string_view value = getAttribute(property, "val");
    return property && value != "0" && value != "false" && value != "off";
}

/// The traversal that Word and OpenDocument text have in common.
class OfficeTextReader {
public:
    explicit OfficeTextReader(Path file) : file_(std::move(file)) {}
    virtual ~OfficeTextReader() = default;

    std::string readChildren(const pugi::xml_node& parent) {
        if (++depth_ > maxElementDepth)
            throw Error("%1: XML nesting depth exceeds the maximum of %2", file_, maxElementDepth);
        std::string text;
        for (const pugi::xml_node& child : parent.children()) {
            text += readNode(child, getLocalName(child));
            requireTextSize(text.size());
        }
        --depth_;
        return text;
    }

protected:
    virtual std::string readNode(const pugi::xml_node& node, std::string_view name) = 0;

    /// A text box inside the paragraph follows it, so that it does not split a sentence.
    std::string readParagraph(const pugi::xml_node& paragraph) {
        std::string outerBoxes = std::exchange(textBoxes_, {});
        const std::string text = readChildren(paragraph) + '\n';
        return text + std::exchange(textBoxes_, std::move(outerBoxes));
    }

    std::string deferTextBox(const pugi::xml_node& box) {
        const std::string text = readChildren(box);
        requireTextSize((textBoxes_ += text).size());
        return {};
    }

    void requireTextSize(std::size_t size) const {
        if (size > maxDocumentTextSize)
            throw Error("%1: this document is too large: a report may have %2 MiB of text", file_,
                        maxDocumentTextSize / mebibyte);
    }

    const Path& getFile() const { return file_; }

private:
    Path file_;
    int depth_ = 0;
    std::string textBoxes_;
};

class WordTextReader final : public OfficeTextReader {
public:
    WordTextReader(const Path& file, const OfficePackage& package, const std::string& mainPart)
        : OfficeTextReader(file), package_(package), relationships_(package.getRelationships(mainPart)) {
        if (const auto styles = std::ranges::find(relationships_, "styles", &OfficePackage::Relationship::type);
            styles != relationships_.end())
            stylesPart_ = package.parsePart(styles->part);
        for (const pugi::xml_node& style : stylesPart_.document_element().children())
            styles_[getAttribute(style, "styleId")] = style;
    }

    std::string readNotes() {
        std::string text;
        for (const char* type : {"footnotes", "endnotes"})
            if (const auto notes = std::ranges::find(relationships_, type, &OfficePackage::Relationship::type);
                notes != relationships_.end())
                text += readChildren(package_.parsePart(notes->part));
        return text;
    }

private:
    std::string readNode(const pugi::xml_node& node, std::string_view name) override {
        static const std::set<std::string_view> skipped = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "tblPr", "rt"};
        if (skipped.contains(name) || (name == "r" && isInvisibleRun(node)) ||
            (name == "sdt" && isOn(findChild(findChild(node, "sdtPr"), "showingPlcHdr"))))
            return {};
        if (name == "t")
            return readRunText(node);
        if (name == "p")
            return readWordParagraph(node);
        if (name == "tr")
            return readRow(node);
        if (name == "txbxContent")
            return deferTextBox(node);
        if (name == "AlternateContent")
            return readChildren(findChild(node, "Choice") ? findChild(node, "Choice") : findChild(node, "Fallback"));
        if (name == "altChunk")
            return readEmbeddedPart(getAttribute(node, "id"));
        if (name == "ffData")
            return readFormField(node);
        if (name == "sym")
            return std::string(getSymbolCheckBox(getAttribute(node, "font"), parseAttribute(node, "char", 0, 16)));
        if (name == "tab" || name == "noBreakHyphen")
            return name == "tab" ? " " : "-";
        return name == "br" || name == "cr" ? "\n" : readChildren(node);
    }

    std::string readWordParagraph(const pugi::xml_node& paragraph) {
        const pugi::xml_node properties = findChild(paragraph, "pPr");
        const std::string_view outerStyle =
            std::exchange(paragraphStyle_, getAttribute(findChild(properties, "pStyle"), "val"));
        const std::string text = readParagraph(paragraph);
        paragraphStyle_ = outerStyle;
        return (findChild(properties, "numPr") ? "- " : "") + text;
    }

    /// A run in a symbol font has one glyph code for each character, either plain or in the range from U+F000.
    static std::string readRunText(const pugi::xml_node& element) {
        std::string text = element.child_value();
        const std::string_view font = getAttribute(findChild(findChild(element.parent(), "rPr"), "rFonts"), "ascii");
        if (font.starts_with("Wingdings") && !text.empty() && text.size() <= 3) {
            const auto last = static_cast<unsigned char>(text.back());
            const unsigned code = text.size() == 1
                                      ? last
                                      : (static_cast<unsigned char>(text[text.size() - 2]) & 3U) << 6U | (last & 0x3FU);
            if (const std::string_view box = getSymbolCheckBox(font, code); !box.empty())
                return std::string(box);
        }
        std::ranges::replace(text, '\n', ' ');
        return text;
    }

    pugi::xml_node findStyleProperty(std::string_view styleId, std::string_view property) const {
        for (int depth = 0; depth < maxStyleDepth && !styleId.empty() && styles_.contains(styleId); ++depth) {
            const pugi::xml_node style = styles_.at(styleId);
            if (const pugi::xml_node value = findChild(findChild(style, "rPr"), property))
                return value;
            styleId = getAttribute(findChild(style, "basedOn"), "val");
        }
        return {};
    }

    bool isInvisibleRun(const pugi::xml_node& run) const {
        const pugi::xml_node properties = findChild(run, "rPr");
        const std::string_view runStyle = getAttribute(findChild(properties, "rStyle"), "val");
        return std::ranges::any_of(std::array{"vanish", "strike", "dstrike"}, [&](const char* property) {
            pugi::xml_node value = findChild(properties, property);
            for (const std::string_view style : {runStyle, paragraphStyle_})
                value = value ? value : findStyleProperty(style, property);
            return isOn(value);
        });
    }

    static std::string readFormField(const pugi::xml_node& field) {
        if (const pugi::xml_node box = findChild(field, "checkBox")) {
            const pugi::xml_node state = findChild(box, "checked");
            return std::string(isOn(state ? state : findChild(box, "default")) ? checkedBox : uncheckedBox);
        }
        const pugi::xml_node list = findChild(field, "ddList");
        int index =
            parseAttribute(findChild(list, "result"), "val", parseAttribute(findChild(list, "default"), "val", 0));
        for (const pugi::xml_node& entry : list.children())
            if (getLocalName(entry) == "listEntry" && index-- == 0)
                return std::string(getAttribute(entry, "val"));
        return {};
    }

    /// Content controls may wrap a row's cells.
    static void collectCells(const pugi::xml_node& parent, std::vector<pugi::xml_node>& cells, int depth = 0) {
        for (const pugi::xml_node& child : parent.children()) {
            if (getLocalName(child) == "tc")
                cells.push_back(child);
            else if (depth < maxStyleDepth)
                collectCells(child, cells, depth + 1);
        }
    }

    std::string readRow(const pugi::xml_node& row) {
        const pugi::xml_node rowProperties = findChild(row, "trPr");
        if (findChild(rowProperties, "del"))
            return {};
        const std::vector<std::string> cellsAbove = std::exchange(previousRow_, {});
        std::vector<pugi::xml_node> elements;
        collectCells(row, elements);
        std::vector<std::string> cells(
            std::clamp(parseAttribute(findChild(rowProperties, "gridBefore"), "val", 0), 0, maxColumnSpan));
        std::size_t textSize = 0;
        for (const pugi::xml_node& element : elements) {
            const pugi::xml_node properties = findChild(element, "tcPr");
            const pugi::xml_node merge = findChild(properties, "vMerge");
            const bool continuesAbove =
                merge && getAttribute(merge, "val") != "restart" && cells.size() < cellsAbove.size();
            const bool isPlaceholder = isOn(findChild(findChild(element.parent().parent(), "sdtPr"), "showingPlcHdr"));
            cells.push_back(continuesAbove ? cellsAbove[cells.size()] : isPlaceholder ? "" : readChildren(element));
            textSize += cells.back().size();
            cells.resize(cells.size() - 1 +
                         std::clamp(parseAttribute(findChild(properties, "gridSpan"), "val", 1), 1, maxColumnSpan));
            requireTextSize(textSize + cells.size());
        }
        previousRow_ = cells;
        return formatTableRow(cells);
    }

    std::string readEmbeddedPart(std::string_view relationshipId) {
        constexpr int maxEmbeddedPartCount = 100;
        const auto relationship = std::ranges::find(relationships_, relationshipId, &OfficePackage::Relationship::id);
        const std::optional<std::string> content =
            relationship == relationships_.end() || ++embeddedPartCount_ > maxEmbeddedPartCount
                ? std::nullopt
                : decodeText(package_.readPart(relationship->part));
        const std::string text = decodeMarkup(content.value_or(""));
        if (!content || content->contains("MIME-Version:") || containsUndecodedMarkup(text))
            throw Error("%1: an embedded part of the document cannot be read; open it in Word and save it again",
                        getFile());
        return text.ends_with('\n') ? text : text + '\n';
    }

    const OfficePackage& package_;
    std::vector<OfficePackage::Relationship> relationships_;
    pugi::xml_document stylesPart_;
    std::map<std::string_view, pugi::xml_node> styles_;
    std::string_view paragraphStyle_;
    std::vector<std::string> previousRow_;
    int embeddedPartCount_ = 0;
};

class OpenDocumentTextReader final : public OfficeTextReader {
public:
    using OfficeTextReader::OfficeTextReader;

    /// `document` must outlive the reader.
    void addStyles(const pugi::xml_document& document) {
        for (const char* section : {"styles", "automatic-styles"})
            for (const pugi::xml_node& style : findChild(document.document_element(), section).children())
                styles_[getAttribute(style, "name")] = style;
    }

private:
    std::string readNode(const pugi::xml_node& node, std::string_view name) override {
        static const std::set<std::string_view> skipped = {
            "tracked-changes", "annotation", "placeholder", "hidden-text",
            "note-citation",   "title",      "desc",        "binary-data"};
        if (node.type() == pugi::node_pcdata || node.type() == pugi::node_cdata) {
            std::string text = isInParagraph_ && !isInvisible_ ? node.value() : "";
            std::ranges::replace(text, '\n', ' ');
            return text;
        }
        if (name == "checkbox" && !getAttribute(node, "id").empty())
            checkBoxes_[getAttribute(node, "id")] =
                std::string(getAttribute(node, "current-state") == "checked" ? checkedBox : uncheckedBox)
                    .append(getAttribute(node, "label"));
        if (skipped.contains(name) || (name == "section" && getAttribute(node, "display") == "none") ||
            (name == "content-control" && getAttribute(node, "showing-place-holder") == "true"))
            return {};
        if (name == "fieldmark")
            return isInvisible_ ? "" : readFormField(node);
        if (name == "p" || name == "h" || name == "span")
            return readStyledText(node, name != "span");
        if (name == "table-row")
            return readRow(node);
        if (isInParagraph_ && (name == "text-box" || name == "note-body" || name == "custom-shape"))
            return deferTextBox(node);
        if (const std::string_view control = getAttribute(node, "control");
            name == "control" && checkBoxes_.contains(control))
            return checkBoxes_.at(control);
        if (name == "s" || name == "tab" || name == "line-break")
            return name == "line-break" ? "\n" : " ";
        return (name == "list-item" ? "- " : "") + readChildren(node);
    }

    /// A Word check box or drop-down list, as LibreOffice saves it.
    static std::string readFormField(const pugi::xml_node& field) {
        std::vector<std::string_view> entries;
        std::size_t selectedIndex = 0;
        bool isChecked = false;
        for (const pugi::xml_node& parameter : field.children()) {
            const std::string_view name = getAttribute(parameter, "name");
            if (name == "Dropdown_ListEntry")
                entries.push_back(getAttribute(parameter, "value"));
            else if (name == "Dropdown_Selected")
                selectedIndex = parseAttribute(parameter, "value", 0);
            isChecked |= name == "Checkbox_Checked" && getAttribute(parameter, "value") == "true";
        }
        if (getAttribute(field, "type").ends_with("FORMCHECKBOX"))
            return std::string(isChecked ? checkedBox : uncheckedBox);
        return std::string(selectedIndex < entries.size() ? entries[selectedIndex] : "");
    }

    std::string readStyledText(const pugi::xml_node& element, bool isParagraph) {
        const bool wasInParagraph = std::exchange(isInParagraph_, true);
        const bool wasInvisible = isInvisible_;
        isInvisible_ = isInvisibleStyle(getAttribute(element, "style-name")).value_or(isInvisible_);
        std::string text = isParagraph ? readParagraph(element) : readChildren(element);
        isInParagraph_ = wasInParagraph;
        isInvisible_ = wasInvisible;
        return text;
    }

    std::optional<bool> isInvisibleStyle(std::string_view name) const {
        for (int depth = 0; depth < maxStyleDepth && !name.empty() && styles_.contains(name); ++depth) {
            const pugi::xml_node properties = findChild(styles_.at(name), "text-properties");
            if (getAttribute(properties, "display") == "none")
                return true;
            if (const std::string_view line = getAttribute(properties, "text-line-through-style"); !line.empty())
                return line != "none";
            name = getAttribute(styles_.at(name), "parent-style-name");
        }
        return std::nullopt;
    }

    std::string readRow(const pugi::xml_node& row) {
        std::vector<std::string> cells;
        std::size_t textSize = 0;
        for (const pugi::xml_node& cell : row.children()) {
            if (!getLocalName(cell).ends_with("table-cell"))
                continue;
            const std::string text = readChildren(cell);
            const std::size_t count = std::clamp(parseAttribute(cell, "number-columns-repeated", 1), 1, maxColumnSpan);
            requireTextSize(textSize += count * (text.size() + 1));
            cells.insert(cells.end(), count, text);
        }
        return formatTableRow(cells);
    }

    std::map<std::string_view, pugi::xml_node> styles_;
    std::map<std::string_view, std::string> checkBoxes_; ///< with their labels, by control id
    bool isInParagraph_ = false;
    bool isInvisible_ = false;
};

} // namespace

std::string readOfficeText(const Path& file) {
    const OfficePackage package(file, maxMarkupSize);
    if (package.hasPart("content.xml")) {
        const pugi::xml_document styles =
            package.hasPart("styles.xml") ? package.parsePart("styles.xml") : pugi::xml_document();
        const pugi::xml_document content = package.parsePart("content.xml");
        OpenDocumentTextReader reader(file);
        reader.addStyles(styles);
        reader.addStyles(content);
        if (!findChild(findChild(content.document_element(), "body"), "spreadsheet"))
            return reader.readChildren(content);
    } else if (const std::string mainPart = package.getMainPart("word/document.xml"); package.hasPart(mainPart)) {
        const pugi::xml_document document = package.parsePart(mainPart);
        if (getLocalName(document.document_element()) == "document") {
            WordTextReader reader(file, package, mainPart);
            const std::string body = reader.readChildren(document);
            return body + reader.readNotes();
        }
    }
    throw Error("%1: the file format is not supported; save it as .txt, .docx, .odt, .rtf or .pdf", file);
}

} // namespace pantomo
