#include "core/features/review/report_pdf.h"

#include "core/base/ids.h"
#include "core/base/installation.h"
#include "core/base/qt/convert.h"
#include "core/features/review/report_lines.h"

#include <QAbstractTextDocumentLayout>
#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QTextBlock>
#include <QTextDocument>

namespace pantomo {
namespace {

// Page geometry in layout pixels, which are scaled to the device: A4 is 794 by 1123 at 96 dpi.
constexpr double pageWidth = 794;
constexpr double pageMargin = 60;
constexpr int contentWidth = 674;
constexpr double footerHeight = 26;

constexpr const char* reportStyleSheet = R"(
p, td { font-size: 13px; color: #111111; }
p { margin: 2px 0; }
.title { font-size: 21px; font-weight: 600; margin: 4px 0 6px 0; }
.practice { font-size: 17px; font-weight: 600; color: #17456E; }
.heading { font-size: 14px; font-weight: 600; color: #17456E; margin: 12px 0 3px 0; }
.label { color: #555555; }
.strong { font-weight: 600; }
.small { font-size: 10px; color: #555555; }
.caption { font-size: 11px; }
.warning { font-weight: 600; color: #8A1C00; background-color: #FFF1DC; }
)";

/// Without ligatures, so that a search of the PDF finds "filling".
QFont makeReportFont() {
    QFont font;
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setFeature("liga", 0);
    return font;
}

/// User text never becomes markup.
QString escapeText(std::string_view text) {
    return toQt(text).toHtmlEscaped().replace('\n', "<br>");
}

QString makeParagraph(std::string_view text, const char* style = "") {
    return QString("<p class='%1'>%2</p>").arg(style, escapeText(text));
}

QString makeCell(std::string_view text, const char* style = "", int widthPercent = 0) {
    return QString("<td class='%1' %2>%3</td>")
        .arg(style, widthPercent > 0 ? QString("width='%1%'").arg(widthPercent) : QString(), escapeText(text));
}

QString makeTable(const QString& rows, int padding = 2) {
    return QString("<table width='100%' cellspacing='0' cellpadding='%1'>").arg(padding) + rows + "</table>";
}

QString makeHeading(const std::string& text) {
    return makeParagraph(text, "heading");
}

QString makeWarning(const std::string& text) {
    return "<table width='100%' cellspacing='2' cellpadding='5'><tr>" + makeCell(text, "warning") + "</tr></table>";
}

/// Lays out blocks of HTML from top to bottom. A block moves to the next page whole, so that no heading is left
/// without its content; only a block that is taller than a page is split, between lines.
class ReportLayout {
public:
    explicit ReportLayout(double pageHeight) : pageHeight_(pageHeight) {}

    QString makeImageTag(const QImage& image, int width) {
        images_.push_back(image);
        return QString("<img src='image%1' width='%2' height='%3'>")
            .arg(images_.size() - 1)
            .arg(width)
            .arg(width * image.height() / std::max(1, image.width()));
    }

    void addBlock(const QString& html) {
        auto document = std::make_unique<QTextDocument>();
        document->setDefaultFont(makeReportFont());
        document->setUseDesignMetrics(true);
        document->setDocumentMargin(0);
        document->setDefaultStyleSheet(reportStyleSheet);
        for (std::size_t index = 0; index < images_.size(); ++index)
            document->addResource(QTextDocument::ImageResource, QUrl(QString("image%1").arg(index)), images_[index]);
        document->setHtml(html);
        document->setTextWidth(contentWidth);
        if (offset_ > 0 && offset_ + document->size().height() > pageHeight_) {
            ++page_;
            offset_ = 0;
        }
        double height = document->size().height();
        int lastPart = 0;
        if (height > pageHeight_) {
            document->setPageSize({contentWidth, pageHeight_});
            lastPart = document->pageCount() - 1;
            height =
                document->documentLayout()->blockBoundingRect(document->lastBlock()).bottom() - lastPart * pageHeight_;
        }
        blocks_.push_back({std::move(document), page_, page_ + lastPart, offset_});
        page_ += lastPart;
        offset_ += height;
    }

    void addSpace(double height) { offset_ += offset_ > 0 ? height : 0; }
    int getPageCount() const { return page_ + 1; }

    /// The painter's origin is the top left of the page's content area.
    void paintPage(QPainter& painter, int page) const {
        for (const Block& block : blocks_) {
            if (page < block.firstPage || page > block.lastPage)
                continue;
            const double partTop = (page - block.firstPage) * pageHeight_;
            painter.save();
            painter.translate(0, block.offset - partTop);
            block.document->drawContents(&painter, QRectF(0, partTop, contentWidth, pageHeight_));
            painter.restore();
        }
    }

private:
    struct Block {
        std::unique_ptr<QTextDocument> document;
        int firstPage = 0;
        int lastPage = 0;
        double offset = 0;
    };

    double pageHeight_;
    std::vector<QImage> images_;
    std::vector<Block> blocks_;
    int page_ = 0;
    double offset_ = 0;
};

/// Adds one block for each of `blocks`, with `heading` as part of the first. Adds nothing if there are none.
void addSection(ReportLayout& layout, const std::string& heading, const QStringList& blocks) {
    for (qsizetype index = 0; index < blocks.size(); ++index) {
        layout.addSpace(index == 0 ? 13 : 1);
        layout.addBlock((index == 0 ? makeHeading(heading) : QString()) + blocks[index]);
    }
}

void addTextSection(ReportLayout& layout, const std::string& heading, const std::vector<std::string>& paragraphs) {
    QStringList blocks;
    for (const std::string& paragraph : paragraphs)
        if (!paragraph.empty())
            blocks << makeParagraph(paragraph);
    addSection(layout, heading, blocks);
}

void addHeader(ReportLayout& layout, const ReportContent& content) {
    const CaseReport& report = content.report;
    QString html;
    if (const QStringList lines = toQt(content.settings.letterhead).split('\n', Qt::SkipEmptyParts); !lines.isEmpty())
        html += makeParagraph(lines.first().toStdString(), "practice") +
                makeParagraph(lines.mid(1).join("  ·  ").toStdString(), "label") + "<hr>";
    html += makeParagraph(report.addenda.empty() ? message("Panoramic radiograph report")
                                                 : message("Panoramic radiograph report (amended)"),
                          "title");
    if (report.signedAt.empty())
        html += makeWarning(describeSignature(report));
    else if (!report.isVerified)
        html += makeWarning(message("NOT VERIFIED: changed since the last signature"));
    if (report.isSynthetic)
        html += makeWarning(message("Synthetic image: this is no patient."));
    auto details = listPatientDetails(report.record);
    if (report.record.patient.empty() && report.record.patientName.empty())
        details.emplace_back(message("Radiograph"), report.record.name);
    if (!report.text.quality.empty())
        details.emplace_back(message("Image quality"), report.text.quality);
    QString rows;
    constexpr qsizetype maxHalfRowLength = 22;
    if (toQt(report.record.patientName).size() > maxHalfRowLength) {
        rows = "<tr>" + makeCell(details.front().first, "label", 21) + "<td colspan='3' class='strong'>" +
               escapeText(details.front().second) + "</td></tr>";
        details.erase(details.begin());
    }
    for (const auto& pair : details | std::views::chunk(2)) {
        rows += "<tr>";
        for (const auto& [label, value] : pair)
            rows += makeCell(label, "label", 21) + makeCell(value, "strong", 29);
        rows += "</tr>";
    }
    if (details.size() == 1 && rows.count("<tr>") == 1)
        rows.replace("</tr>", "<td width='50%'></td></tr>");
    if (!report.record.indication.empty())
        rows += "<tr>" + makeCell(message("Indication"), "label") + "<td colspan='3'>" +
                escapeText(report.record.indication) + "</td></tr>";
    html += makeTable(rows);
    for (const std::string& caution : report.cautions)
        html += makeWarning(caution);
    layout.addBlock(html);
}

void addFindings(ReportLayout& layout, const ReportContent& content) {
    const ReportText& text = content.report.text;
    QStringList blocks;
    if (content.settings.isNumbered) {
        for (const std::string& line : numbered(text.numberedLines))
            blocks << makeParagraph(line);
    } else {
        const auto addRow = [&blocks](const std::string& subject, const std::string& findings) {
            blocks << makeTable("<tr>" + makeCell(subject, "strong", 21) + makeCell(findings) + "</tr>");
        };
        if (!text.dentition.empty())
            addRow(message("Dentition"), joined(text.dentition, "\n"));
        for (const auto& [tooth, findings] : text.teeth)
            addRow(formatToothHeading(tooth, content.report.notation), findings);
        if (!text.notes.empty())
            addRow(message("Other findings"), joined(text.notes, "\n"));
    }
    if (blocks.isEmpty())
        blocks << makeParagraph(message("No finding was confirmed."));
    addSection(layout, message("Findings"), blocks);
    std::vector<std::string> annotations;
    annotations.reserve(text.annotations.size());
    for (const auto& [number, line] : text.annotations)
        annotations.push_back("[" + std::to_string(number) + "] " + line);
    addTextSection(layout, message("Measurements and annotations"), annotations);
    addTextSection(layout, message("Impression"), {text.impression});
    addTextSection(layout, message("Recommendations"), {text.recommendations});
}

QString makeChangeTable(const std::vector<ReportChange>& changes) {
    if (changes.empty())
        return makeParagraph(message("The wording of the report is unchanged."));
    QString rows = "<tr>" + makeCell("", "label", 21) + makeCell(message("Before"), "label", 40) +
                   makeCell(message("Now"), "label") + "</tr>";
    for (const auto& [subject, oldValue, newValue] : changes)
        rows += "<tr>" + makeCell(subject, "strong") + makeCell(oldValue.empty() ? message("(none)") : oldValue) +
                makeCell(newValue.empty() ? message("(none)") : newValue) + "</tr>";
    return makeTable(rows);
}

void addSignatures(ReportLayout& layout, const CaseReport& report) {
    if (report.signedAt.empty())
        return;
    layout.addSpace(14);
    layout.addBlock(makeParagraph(describeSignature(report), "strong"));
    for (const auto& [index, addendum] : std::views::enumerate(report.addenda))
        addSection(layout, describeAddendum(addendum, static_cast<std::size_t>(index)),
                   {(addendum.reason.empty() ? QString() : makeParagraph(message("Reason: %1", addendum.reason))) +
                    makeChangeTable(addendum.changes)});
    if (!report.unsignedChanges.empty())
        addSection(layout, message("NOT VERIFIED: changed since the last signature"),
                   {makeChangeTable(report.unsignedChanges)});
}

void addIllustrations(ReportLayout& layout, const ReportContent& content) {
    const std::array<const char*, 3> notations = {"FDI", "Universal", "Palmer"};
    addSection(
        layout, message("Dental chart"),
        {"<p>" + layout.makeImageTag(content.chart, contentWidth) + "</p>" +
         makeParagraph(message("%1 notation. Red: disease. Blue: existing treatment. Pale with a triangle: possible. "
                               "Cross: missing. Dotted: no tooth outlined. Ring around a tooth: impacted. Ring at an "
                               "apex: periapical radiolucency. Line across a root: bone level. Dot: other finding. "
                               "Asterisk: note.",
                               notations.at(static_cast<std::size_t>(content.report.notation))),
                       "small")});
    constexpr int columnCount = 4;
    QStringList blocks;
    for (const auto& row : content.closeUps | std::views::chunk(columnCount)) {
        QString cells;
        for (const CloseUp& closeUp : row)
            cells += "<td width='25%' class='caption'>" +
                     layout.makeImageTag(closeUp.image, contentWidth / columnCount - 10) + "<br>" +
                     escapeText(closeUp.caption) + "</td>";
        cells += QString("<td width='25%'></td>").repeated(columnCount - std::ranges::distance(row));
        blocks << makeTable("<tr>" + cells + "</tr>", 4);
    }
    QStringList legend;
    for (const LegendEntry& entry : content.legend)
        legend
            << QString("<span style='color: %1'>■</span>&nbsp;%2").arg(entry.colour.name(), entry.name.toHtmlEscaped());
    if (!legend.isEmpty())
        blocks.last() += "<p class='small'>" + legend.join("&nbsp;&nbsp; ") + "<br>" +
                         escapeText(message("Outlines point to the region of a finding; they are not its margins.")) +
                         "</p>";
    addSection(layout, message("Close-ups"), blocks);
}

void paintFooter(QPainter& painter, const CaseReport& report, const QRectF& area, int page, int pageCount) {
    QFont font = makeReportFont();
    font.setPixelSize(10);
    painter.setFont(font);
    painter.setPen(QColor(0x555555));
    std::vector<std::string> parts{report.signedAt.empty() ? message("DRAFT: not signed off") : "",
                                   report.record.patientName, report.record.patient, report.record.date};
    std::erase(parts, "");
    painter.drawText(
        area, Qt::AlignLeft | Qt::AlignTop,
        painter.fontMetrics().elidedText(toQt(joined(parts, "  ·  ")), Qt::ElideRight, contentWidth - 110));
    painter.drawText(area, Qt::AlignRight | Qt::AlignTop, toQt(message("Page %1 of %2", page + 1, pageCount)));
    painter.drawText(area.adjusted(0, 14, 0, 30), Qt::AlignLeft | Qt::AlignTop | Qt::TextWordWrap,
                     toQt(message("This report identifies the patient. It was made with Pantomo, which is research "
                                  "software and not a medical device.")));
}

} // namespace

void paintReport(const ReportContent& content, QPagedPaintDevice& device) {
    QPainter painter;
    if (!painter.begin(&device))
        throw Error("The report cannot be printed: the output device could not be opened.");
    // A landscape page is scaled by its height, so that the layout always has the room of a portrait page.
    constexpr double minimumPageHeight = 1020;
    const double scale = std::min(device.width() / pageWidth, device.height() / minimumPageHeight);
    const double contentHeight = device.height() / scale - 2 * pageMargin - footerHeight / 2;
    ReportLayout layout(contentHeight);
    addHeader(layout, content);
    constexpr int maxImageHeight = 370;
    const QImage& radiograph = content.radiograph;
    layout.addSpace(8);
    layout.addBlock("<p align='center'>" +
                    layout.makeImageTag(radiograph, std::min(contentWidth, maxImageHeight * radiograph.width() /
                                                                               std::max(1, radiograph.height()))) +
                    "</p>");
    addFindings(layout, content);
    addSignatures(layout, content.report);
    addIllustrations(layout, content);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.scale(scale, scale);
    painter.translate(pageMargin, pageMargin - 8);
    for (int page = 0; page < layout.getPageCount(); ++page) {
        if (page > 0)
            device.newPage();
        layout.paintPage(painter, page);
        paintFooter(painter, content.report, {0, contentHeight + 12, contentWidth, footerHeight}, page,
                    layout.getPageCount());
    }
}

std::string reportPdf(Project& project, const CaseDocument& document, Notation notation) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter writer(&bytes);
    writer.setPageSize(QPageSize(QPageSize::A4));
    writer.setPageMargins({});
    writer.setTitle(toQt(message("Panoramic radiograph report")));
    writer.setCreator(QString("Pantomo ") + version());
    paintReport(prepareReportContent(project, document, notation), writer);
    return bytes.data().toStdString();
}

} // namespace pantomo
