#include "core/base/loose_text.h"
#include "core/formats/tables/csv.h"
#include "tests/support/test.h"

using namespace pantomo;

class CsvTest : public QObject {
    Q_OBJECT

    /// Each row as "line:name=value".
    QString read(std::string_view text) {
        writeFile(scratch_ / "t.csv", text);
        TableReader table(scratch_ / "t.csv", {{"name", "reader name"}, {"value"}});
        QStringList rows;
        while (table.next())
            rows << QString("%1:%2=%3")
                        .arg(table.line())
                        .arg(toQt(table.cell(table.column({"name", "reader name"}))),
                             toQt(table.cell(table.column({"value"}))));
        return rows.join(' ');
    }

    test::Scratch scratch_;

private slots:
    void readsTablesAsTheyAreSaved_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("rows");
        const auto row = [](const char* name, const char* text, const char* rows) {
            QTest::newRow(name) << QByteArray(text) << QString(rows);
        };
        row("plain", "name,value\na,1\nb,", "2:a=1 3:b=");
        row("German Excel", "\xEF\xBB\xBFname;value\r\nJoão;0,435\r\n", "2:João=0,435");
        row("Windows-1252", "name;value\r\nJo\xE3o;\x80\r\n", "2:João=€");
        row("old Mac, tabs", "name\tvalue\ra\t1\r", "2:a=1");
        row("title, gaps", "sep=;\nStudy 1, draft;;\n\n;Value ;Reader_Name;\n;;\n; 1 ; a ;\n", "6:a=1");
        row("quotes", "\"name\", \"value\"\n\"a,\"\"b\"\"\nc\",1\nd,2\n", "2:a,\"b\"\nc=1 4:d=2");
        row("header twice", "name,value\na,1\nname,value\nb,2\n", "2:a=1 4:b=2");
    }
    void readsTablesAsTheyAreSaved() {
        QFETCH(QByteArray, text);
        QFETCH(QString, rows);
        QCOMPARE(read(text.toStdString()), rows);
    }

    void namesTheCause() {
        const auto errorFor = [&](std::string_view text) { return test::errorOf([&] { read(text); }); };
        PANTOMO_VERIFY_CONTAINS(errorFor("name,amount\na,1\n"), "no row has the column 'value'");
        PANTOMO_VERIFY_CONTAINS(errorFor(""), "t.csv");
        PANTOMO_VERIFY_CONTAINS(errorFor("name,value\na,0,435\n"), "line 2: the row has 3 cells");
        PANTOMO_VERIFY_CONTAINS(errorFor("name,value\na,1\n\"b,2\n"), "line 3: a quotation mark");
        PANTOMO_VERIFY_CONTAINS(errorFor("name,value,Value\na,1,2\n"), "'value' twice");
    }

    void readsBothDecimalMarks() {
        QCOMPARE(parseNumber("0,435"), 0.435);
        QCOMPARE(parseNumber("4.35E-01"), 0.435);
        QCOMPARE(parseNumber("３６．５"), 36.5);
        QCOMPARE(plainName("Ｒｅａｄｅｒ\u00A0ＩＤ"), "readerid");
        for (const char* text : {"", "1,234.5", "nan", "3 teeth"})
            QVERIFY(!parseNumber(text));
    }

    void roundTripsFirstCellThatResemblesRows() {
        CsvWriter writer({"name", "value"});
        writer.row("a,1\nb", 0);
        QCOMPARE(read(writer.text()), "2:a,1\nb=0");
    }

    void keepsFormulasAsText() {
        CsvWriter writer({"name", "value"});
        writer.row("=1+1", -0.1);
        writer.row("'=x", std::optional<int>());
        writer.row(std::string("a;@b"), 3);
        QCOMPARE(writer.text(), "name,value\n'=1+1,-0.1\n''=x,\n\"a;@b\",3\n");
        QCOMPARE(read(writer.text()), "2:=1+1=-0.1 3:'=x= 4:a;@b=3");
    }
};

PANTOMO_TEST(CsvTest)
#include "csv_test.moc"
