#include "core/base/ids.h"
#include "core/features/study/teaching/class_list.h"
#include "core/formats/tables/workbook.h"
#include "tests/support/fuzzer.h"
#include "tests/support/web/web_fixture.h"

using namespace pantomo;

class ClassListTest : public QObject {
    Q_OBJECT

    static std::string joinNames(const std::vector<ClassListEntry>& entries) {
        std::vector<std::string> names;
        names.reserve(entries.size());
        for (const ClassListEntry& entry : entries)
            names.push_back(entry.name);
        return joined(names, "|");
    }

private slots:
    void parsesPastedText_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("expected");
        QTest::newRow("lines") << " Ana  Silva \r\n\r\nJoão Souza\r\n" << "Ana Silva|João Souza";
        QTest::newRow("commas in names") << "Silva, Ana\nSouza, João" << "Silva, Ana|Souza, João";
        QTest::newRow("cells") << "1\tAna\tSilva\tana@example.org\n2\tBo\tLi\tbo@example.org" << "Ana Silva|Bo Li";
        QTest::newRow("header") << "Name\nAna Silva\nBo Li" << "Ana Silva|Bo Li";
        QTest::newRow("header, commas in names") << "Name\nSilva, Ana\nLi, Bo" << "Silva, Ana|Li, Bo";
        QTest::newRow("two name columns") << "Email\tFirst name\tSurname\na@example.org\tAna\tSilva" << "Ana Silva";
        QTest::newRow("Portuguese") << "Turma B\nMatrícula;Nome;Curso\n7;Ana Silva;Odontologia" << "Ana Silva";
        QTest::newRow("Japanese") << "姓,名\n山田,花子" << "山田 花子";
        QTest::newRow("numbers only") << "20240001\n20240002" << "20240001|20240002";
    }

    void parsesPastedText() {
        QFETCH(QString, text);
        QFETCH(QString, expected);
        QCOMPARE(toQt(joinNames(parseClassList(text.toStdString()))), expected);
    }

    void readsWorkbookWithAndWithoutHeader() {
        const test::Scratch scratch;
        for (const char* firstRow : {"Student name", "Bo Li"}) {
            Workbook workbook;
            workbook.addSheet("Class", {firstRow}).addRow({"Silva, Ana"});
            workbook.write(scratch / "class.xlsx");
            QCOMPARE(joinNames(readClassList(scratch / "class.xlsx")),
                     *firstRow == 'S' ? "Silva, Ana" : "Bo Li|Silva, Ana");
        }
    }

    void refusesEmptyList() {
        for (const char* text : {"", " \n", "Name\n"})
            PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { parseClassList(text); }), "no names");
    }

    void countsEveryRow() {
        test::WebFixture fixture;
        Study study = fixture.create(fixture.makeDesign());
        const auto entries = parseClassList("Name,ID\nEve,1\nEve,2\nFay,3\nfay,3\nDi,4\nAna,5\n,6\n");
        const ImportSummary summary = addClass(study, entries);
        const auto getCount = [](const ImportSummary& counts, ImportSummary::Outcome outcome) {
            return counts.getCount(ImportSummary::Unit::Row, outcome);
        };
        QCOMPARE(getCount(summary, ImportSummary::Outcome::Imported), 3);
        QCOMPARE(getCount(summary, ImportSummary::Outcome::Skipped), 1); // Di
        QCOMPARE(getCount(summary, ImportSummary::Outcome::Failed), 3);  // a duplicate, an expert, no name
        QCOMPARE(study.readerNamed("Eve (2)").group, Group::Student);
        QCOMPARE(getCount(addClass(study, entries), ImportSummary::Outcome::Imported), 0);
        QCOMPARE(study.people().size(), 7);
    }

    void survivesFuzzing() {
        const test::Scratch scratch;
        test::fuzz(scratch / "class.txt", {"First name,Last name,ID\nAna,Silva,1\n", "1\tAna\n2\tBo\n"},
                   [&] { QVERIFY(!readClassList(scratch / "class.txt").empty()); });
    }
};

PANTOMO_TEST(ClassListTest)
#include "class_list_test.moc"
