#include "core/base/text/text_decoding.h"
#include "core/formats/tables/table_reader.h"
#include "tests/support/fuzzer.h"
#include "tests/support/office_file.h"

#include <QStringEncoder>

using namespace pantomo;

class TableReaderTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;
    Path file_ = scratch_ / "table";

    /// Formats each row as "name=value".
    QString readRows() const {
        TableReader table(file_, {{"name"}, {"value"}});
        QStringList rows;
        while (table.next())
            rows << toQt(table.cell(table.column({"name"}))) + '=' + toQt(table.cell(table.column({"value"})));
        for (const std::string& sheet : table.getIgnoredSheets())
            rows << "ignored " + toQt(sheet);
        return rows.join('|');
    }

    static std::string makeRow(const std::string& name, const std::string& valueCell) {
        return "<row><c t='inlineStr'><is><t>" + name + "</t></is></c>" + valueCell + "</row>";
    }
    static std::string makeHeader() { return makeRow("name", "<c t='s'><v>0</v></c>"); }

    void writeWorkbook(const std::vector<std::string>& sheets) const {
        std::map<std::string, std::string> parts = {
            {"xl/strings.xml", "<sst><si><t>value</t></si><si><r><t>No</t></r><r><t> </t></r><r><t>caries_x000D_</t>"
                               "</r><r><t>36</t></r><rPh><t>guide</t></rPh></si></sst>"},
            {"xl/styles.xml", "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='0000'/></numFmts><cellXfs>"
                              "<xf/><xf numFmtId='164'/><xf numFmtId='14'/></cellXfs></styleSheet>"}};
        std::string relationships = test::makeRelationship("s", "sharedStrings", "strings.xml") +
                                    test::makeRelationship("t", "styles", "/xl/styles.xml");
        std::string sheetList;
        for (std::size_t index = 0; index < sheets.size(); ++index) {
            const std::string name = "S" + std::to_string(index + 1);
            parts["xl/" + name] = "<x:worksheet><x:sheetData>" + sheets[index] + "</x:sheetData></x:worksheet>";
            relationships += test::makeRelationship(name, "worksheet", name);
            sheetList += std::format("<sheet name='{0}' r:id='{0}'/>", name);
        }
        parts["xl/workbook.xml"] = "<workbook><sheets>" + sheetList + "</sheets></workbook>";
        parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + relationships + "</Relationships>";
        test::writeArchive(file_, parts);
    }

private slots:
    void decodesUnicodeEncodings() {
        using enum QStringConverter::Encoding;
        const QString text = "João 上 36";
        for (const QStringConverter::Encoding encoding : {Utf8, Utf16LE, Utf16BE, Utf32LE}) {
            const QByteArray bytes = QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text);
            QCOMPARE(decodeText(bytes.toStdString()), text.toStdString());
        }
        QCOMPARE(decodeText(""), "");
        QCOMPARE(decodeName("Jo\xE3o"), "João");
        QCOMPARE(decodeName("a\x81"), "a\uFFFD");
    }

    void rejectsBinaryData() {
        using namespace std::string_literals;
        QVERIFY(!decodeText("name,value\na,1\n\0\0b,2\n"s));
        QVERIFY(!decodeText("name\x81\x8D"));
    }

    void readsEveryCellType() {
        writeWorkbook({makeHeader() + makeRow("rich", "<c t='s'><v>1</v></c>") +
                       makeRow("number", "<c r='B3'><v>0.43500000000000005</v></c>") +
                       makeRow("boolean", "<c t='b'><v>1</v></c>") +
                       makeRow("formula", "<c t='str'><f>A1</f><v>yes</v></c>") +
                       makeRow("padded", "<c s='1'><v>3</v></c>") + makeRow("date", "<c s='2'><v>45292</v></c>") +
                       "<row r='20'><c r='B20'><v>1234567890</v></c></row>"});
        QCOMPARE(readRows(),
                 "rich=No caries\r36|number=0.435|boolean=1|formula=yes|padded=0003|date=2024-01-01|=1234567890");
    }

    void readsExcel97Workbook() {
        writeFile(file_, readFile(test::sourcePath("tests/core/formats/tables/data/excel-97.xls"), mebibyte));
        QCOMPARE(readRows(), "João=0.435|b=3");
    }

    void readsAllSheetsWithSameHeader() {
        writeWorkbook({makeRow("Notes", ""), makeHeader() + makeRow("a", ""), "",
                       makeRow("Title", "") + makeHeader() + makeRow("b", "")});
        QCOMPARE(readRows(), "a=|b=|ignored S1");
    }

    void reportsWorkbookErrors() {
        const auto getError = [this] { return test::errorOf([this] { readRows(); }); };
        writeWorkbook({makeHeader() + makeRow("a", "<c r='B2'><f>1+1</f></c>")});
        PANTOMO_VERIFY_CONTAINS(getError(), "sheet 'S1', row 2: cell B2 has a formula without a stored result");
        writeFile(file_, readFile(file_, mebibyte).substr(0, 200));
        PANTOMO_VERIFY_CONTAINS(getError(), "truncated");
        test::writeArchive(file_, {{"content.xml", "<a/>"}});
        PANTOMO_VERIFY_CONTAINS(getError(), "not supported");
        writeFile(file_, "\xD0\xCF\x11\xE0 no workbook");
        PANTOMO_VERIFY_CONTAINS(getError(), "save it as .xlsx");
    }

    void rejectsStrayQuotes_data() {
        QTest::addColumn<QByteArray>("rows");
        QTest::newRow("two stray quotes") << QByteArray("a,\"Caries in 36.\nb,Tooth 48.\nc,Root of 15.\"\nd,x\n");
        QTest::newRow("closed by a quoted cell") << QByteArray("a,\"Caries in 36.\nb,\"Teeth 38, 48.\"\n");
        QTest::newRow("unlike keys") << QByteArray("3fa9c.png,\"Caries in 36.\r\nscan_0001_b.png,Tooth 48.\"\r\n");
        QTest::newRow("first column") << QByteArray("\"a,1\nb\",0\n");
        QTest::newRow("text in the first column") << QByteArray("\"Caries in 36.,a.png\r\nTooth 48.\",b.png\r\n");
        QTest::newRow("numbers") << QByteArray("1,\"1\n2,0\n3,1\"\n");
    }
    void rejectsStrayQuotes() {
        QFETCH(QByteArray, rows);
        writeFile(file_, "name,value\n" + rows.toStdString());
        PANTOMO_VERIFY_CONTAINS(test::errorOf([this] { readRows(); }), "line 2: a quoted cell starts here");
    }

    void keepsMultilineProse() {
        const std::string prose = "Findings are:\nCaries, distal, in 16,17.\n16,17: lesion of 0,5 mm\nNone, otherwise.";
        writeFile(file_, "name,value\n12,\"" + prose + "\"\n");
        QCOMPARE(readRows(), "12=" + toQt(prose));
    }

    void keepsMultilineFirstCellWithDelimiter() {
        writeFile(file_, "name,value\n\"Silva,Ana\nClinic 2\",1\n\"a,1\nb\",\"0\"\n");
        QCOMPARE(readRows(), "Silva,Ana\nClinic 2=1|a,1\nb=0");
    }

    void survivesFuzzedWorksheets() {
        const Path markup = scratch_ / "markup";
        test::fuzz(markup, {makeHeader() + makeRow("a", "<c r='B2' s='2'><v>45292.5</v></c>")}, [&] {
            writeWorkbook({readFile(markup, 16 * mebibyte)});
            readRows();
        });
    }
};

PANTOMO_TEST(TableReaderTest)
#include "table_reader_test.moc"
