#include "core/features/reports/report_files.h"
#include "tests/support/office_file.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringEncoder>

using namespace pantomo;
using namespace pantomo::reports;

namespace {

const QString report = "01: Cárie no dente 36.\n02: Núcleo metálico no 21.\n";

void writePart(const Path& file, const char* part, const std::string& content) {
    test::writeArchive(file, {{part, content}});
}

std::string odt(const std::string& body) {
    return R"(<o:document-content xmlns:o="o" xmlns:t="t"><o:body>)" + body + "</o:body></o:document-content>";
}

QByteArray encoded(const QString& text, QStringConverter::Encoding encoding) {
    return QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
}

} // namespace

class ReportFilesTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    QString refusalOf(const char* name) const {
        return test::errorOf([&] { readReports(scratch_ / name); });
    }

private slots:
    void encodingsGiveTheSameText_data() {
        QTest::addColumn<QByteArray>("bytes");
        const QString windows = QString(report).replace("\n", "\r\n");
        QTest::newRow("Windows line ends") << windows.toUtf8();
        QTest::newRow("Windows-1252") << windows.toLatin1();
        QTest::newRow("BOM") << encoded(windows, QStringConverter::Utf8);
        QTest::newRow("UTF-16LE") << encoded(windows, QStringConverter::Utf16LE);
        QTest::newRow("UTF-16BE") << encoded(report, QStringConverter::Utf16BE);
    }
    void encodingsGiveTheSameText() {
        QFETCH(QByteArray, bytes);
        writeFile(scratch_ / "a.txt", bytes.toStdString());
        QCOMPARE(toQt(readReports(scratch_ / "a.txt").at(0).text), report.trimmed());
    }

    void aUtf16TableIsReadToo() {
        writeFile(scratch_ / "wide.tsv",
                  encoded("image\ttext\r\na.png\tCárie 36\r\n", QStringConverter::Utf16LE).toStdString());
        QCOMPARE(readReports(scratch_ / "wide.tsv").at(0).text, "Cárie 36");
        writeFile(scratch_ / "pairs.tsv",
                  encoded("report\timage\r\né.txt\ta.png\r\n", QStringConverter::Utf16LE).toStdString());
        QCOMPARE(readPairTable(scratch_ / "pairs.tsv").at(0).first, "é.txt");
    }

    void openDocument() {
        writePart(
            scratch_ / "a.odt", "content.xml",
            odt("<t:tracked-changes><t:p>Post in 11</t:p></t:tracked-changes>\n<t:h>Laudo</t:h>\n"
                "<t:list-item><t:p>Cá<t:span>rie</t:span><t:s/>36<o:annotation><t:p>46?</t:p></o:annotation></t:p>"
                "</t:list-item><t:table-row><t:table-cell><t:p>21</t:p></t:table-cell><t:table-cell><t:p>pino</t:p></"
                "t:table-cell></t:table-row>"));
        QCOMPARE(readReports(scratch_ / "a.odt").at(0).text, "Laudo\n- Cárie 36\n21\tpino\n");
    }

    void word() {
        writePart(
            scratch_ / "a.DOCX", "word/document.xml",
            R"(<w:document xmlns:w="w"><w:p><w:r><w:t>Caries 3</w:t></w:r><w:del><w:delText>7</w:delText></w:del>)"
            "<w:instrText>PAGE</w:instrText><w:ins><w:t>6</w:t></w:ins><w:br/><w:t>End</w:t></w:p></w:document>");
        QCOMPARE(readReports(scratch_ / "a.DOCX").at(0).text, "Caries 36\nEnd\n");
    }

    void badFilesAreRefusedWithNameAndCause() {
        writePart(scratch_ / "whole.odt", "content.xml", odt("<t:p>Caries in 36</t:p>"));
        writeFile(scratch_ / "cut.odt", readFile(scratch_ / "whole.odt", mebibyte).substr(0, 70));
        PANTOMO_VERIFY_CONTAINS(refusalOf("cut.odt"), "cut.odt: the file is damaged");
        writePart(scratch_ / "markup.odt", "content.xml", odt("<t:p>Caries in 36"));
        PANTOMO_VERIFY_CONTAINS(refusalOf("markup.odt"), "markup.odt: the file is damaged");
        writePart(scratch_ / "other.odt", "picture.png", "");
        PANTOMO_VERIFY_CONTAINS(refusalOf("other.odt"), "the file format is not supported");
        writePart(scratch_ / "huge.odt", "content.xml", odt(std::string(17 * mebibyte, ' ')));
        PANTOMO_VERIFY_CONTAINS(refusalOf("huge.odt"), "huge.odt: the file is too large");
        writeFile(scratch_ / "old.doc", "\xD0\xCF\x11\xE0");
        PANTOMO_VERIFY_CONTAINS(refusalOf("old.doc"), "old.doc: Word 97-2003");
        writeFile(scratch_ / "empty.txt", " \r\n");
        PANTOMO_VERIFY_CONTAINS(refusalOf("empty.txt"), "empty.txt: this report is empty");
    }

    void rowsOfOneNameAreOneReport() {
        writeFile(scratch_ / "all.csv",
                  "Archive\nImagem;Laudo\na.png;\"Cárie 36;\npino 21\"\nb.png;Normal\n;\na.png;Resto 14\n");
        const std::vector<ReportText> reports = readReports(scratch_ / "all.csv");
        QCOMPARE(reports.size(), 2U);
        QCOMPARE(reports[0].name, "a.png");
        QCOMPARE(reports[0].text, "Cárie 36;\npino 21\n\nResto 14");
        writeFile(scratch_ / "loose.csv", "image,text\na.png,Caries in 16, 26\n");
        PANTOMO_VERIFY_CONTAINS(refusalOf("loose.csv"), "line 2");
    }

    void readsUnicodeTextExportAsTable() {
        writeFile(scratch_ / "export.txt",
                  encoded("image\ttext\r\na\tCaries 36\r\nb\tCaries 46\r\n", QStringConverter::Utf16LE).toStdString());
        QCOMPARE(readReports(scratch_ / "export.txt").size(), 2U);
    }

    void directoryImportCountsEveryFile() {
        create_directories(scratch_ / "batch/nested");
        writeFile(scratch_ / "batch/a.txt", "Caries in 36.");
        writeFile(scratch_ / "batch/nested/b.rtf", "{\\rtf1 Caries in 46.}");
        writeFile(scratch_ / "batch/c.pdf", "%PDF-1.4 truncated");
        for (const char* name : {"batch/d.png", "batch/e.csv", "batch/~$a.docx"})
            writeFile(scratch_ / name, "other");
        ImportSummary summary;
        QCOMPARE(readReportFiles({scratch_ / "batch"}, summary, noProgress).size(), 2U);
        QCOMPARE(summary.getCount(ImportSummary::Unit::File, ImportSummary::Outcome::Failed), 1U);
        QCOMPARE(summary.getCount(ImportSummary::Unit::File, ImportSummary::Outcome::Skipped), 3U);
    }

    void unreadReportGivesExitStatusOne() {
        writeFile(scratch_ / "export.csv", "radiograph,text\na,<p>C&aacute;rie no 36.</p>\nb,NULL\nc,\n");
        const QString table = pathToQt(scratch_ / "export.csv");
        const QString project = pathToQt(scratch_ / "project");
        for (const QStringList& arguments :
             {QStringList{"reports", "extract", table}, {"reports", "import", project, table}}) {
            const test::Outcome outcome = test::runCli(arguments);
            QCOMPARE(outcome.status, 1);
            PANTOMO_VERIFY_CONTAINS(outcome.errors, "b: Its labels are unknown");
            PANTOMO_VERIFY_CONTAINS(outcome.errors, "export.csv:4");
        }
        PANTOMO_VERIFY_CONTAINS(test::runCli({"reports", "labels", project}).output, "a\t36\tcaries");
    }

    void extractGoesOnAfterABadFile() {
        writeFile(scratch_ / "good.txt", report.toStdString());
        writeFile(scratch_ / "bad.odt", "PK\x03\x04 truncated");
        const QString good = pathToQt(scratch_ / "good.txt");
        const test::Outcome outcome =
            test::runCli({"reports", "extract", pathToQt(scratch_ / "bad.odt"), good, "--json"});
        QCOMPARE(outcome.status, 1);
        PANTOMO_VERIFY_CONTAINS(outcome.errors, "bad.odt");
        const QJsonArray findings = {
            QJsonObject{{"tooth", 36}, {"condition", "caries"}, {"text", "Cárie no dente 36."}},
            QJsonObject{{"tooth", 21}, {"condition", "metallic_core"}, {"text", "Núcleo metálico no 21."}}};
        QCOMPARE(QJsonDocument::fromJson(outcome.output).array(),
                 QJsonArray({QJsonObject{{"file", good}, {"findings", findings}}}));
    }
};

PANTOMO_TEST(ReportFilesTest)
#include "report_files_test.moc"
