#include "core/base/loose_text.h"
#include "core/features/study/teaching/feedback_page.h"
#include "core/features/study/teaching/grade_sheet.h"
#include "core/features/study/teaching/practice.h"
#include "core/formats/tables/table_reader.h"
#include "tests/support/web/http_client.h"
#include "tests/support/web/web_fixture.h"

#include <QRegularExpression>
#include <nlohmann/json.hpp>
#include <set>

using namespace pantomo;

class GradingTest : public QObject {
    Q_OBJECT

    static constexpr const char* incompleteStudent = "=Eve<i>";

    std::unique_ptr<test::WebFixture> fixture_;
    std::unique_ptr<Study> study_;

    /// In the first row; NaN for an empty cell.
    static double readNumber(const Path& file, std::string_view column) {
        TableReader table(file, {{column}});
        return table.next() ? parseNumber(table.cell(table.column({column}))).value_or(NAN) : NAN;
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::WebFixture>();
        study_ = std::make_unique<Study>(fixture_->create(fixture_->makeDesign()));
        for (const char* expert : {"Ana", "Bo", "Cy"})
            test::WebFixture::answerCases(*study_, expert, {"100", "010", "001", "000", "110", "000"});
        test::WebFixture::answerCases(*study_, "Di", {"100", "110", "000", "000", "010", "???"});
    }

    void writesScoresInEveryFormat() {
        const Path directory = fixture_->scratch / "grades";
        writeGradeSheet(*study_, directory);
        // Di's first condition has TP 1, FP 1, FN 1, TN 2; the MCCs are 1/6, 1 and 0.
        QCOMPARE(readNumber(directory / "grades-by-condition.csv", "mcc"), 1.0 / 6);
        QCOMPARE(readNumber(directory / "grades-by-condition.csv", "sensitivity"), 0.5);
        QCOMPARE(readNumber(directory / "grades-by-condition.csv", "specificity"), 2.0 / 3);
        for (const char* name : {"grades.csv", "grades.xlsx"}) {
            QCOMPARE(readNumber(directory / name, "mean mcc"), 7.0 / 18);
            QCOMPARE(readNumber(directory / name, "sensitivity"), 0.6);
            QCOMPARE(readNumber(directory / name, "specificity"), 0.9);
        }
        QCOMPARE(readNumber(directory / "grades.xlsx", "Coronal destruction"), 1.0);
        QCOMPARE(study_->history().log.back().kind, LogKind::Look);
    }

    void gradesStudentsWhomTheAnalysisExcludes() {
        study_->addReader({incompleteStudent, Group::Student});
        study_->addReader({"Absent", Group::Student});
        test::WebFixture::answerCases(*study_, incompleteStudent, {"100", "010", "000"});
        study_->setClosed(true);
        writeGradeSheet(*study_, fixture_->scratch / "grades");
        const QString csv = toQt(readFile(fixture_->scratch / "grades/grades.csv", mebibyte));
        PANTOMO_VERIFY_CONTAINS(csv, "'=Eve<i>,3,6,0.66666");
        PANTOMO_VERIFY_CONTAINS(csv, "Absent,0,6,,0,,,Incomplete");

        std::vector<std::array<int, 3>> hardest;
        for (const ClassResults::HardCase& hardCase : ClassResults(*study_).findHardestCases(10))
            hardest.push_back({static_cast<int>(hardCase.item), hardCase.errorCount, hardCase.readCount});
        QVERIFY(hardest == (std::vector<std::array<int, 3>>{{2, 2, 2}, {4, 1, 1}, {1, 1, 2}}));
        const QString page = toQt(readFile(fixture_->scratch / "grades/hardest-cases.html", mebibyte));
        QVERIFY(page.contains("Missed by 2: Included and impacted") && !page.contains("Eve"));
    }

    void feedbackIsPrivateAndNeedsClosedStudy() {
        const Path directory = fixture_->scratch / "feedback";
        study_->addReader({incompleteStudent, Group::Student});
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writeFeedbackPages(*study_, directory); }), "close the study");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { renderPracticePage(*study_); }), "close the study");
        study_->setClosed(true);
        QCOMPARE(writeFeedbackPages(*study_, directory), 2);
        const QString page =
            toQt(readFile(directory / "Di.html", mebibyte)).remove(QRegularExpression("base64,[^\"]*"));
        QCOMPARE(page.count("<image"), 3);
        QCOMPARE(page.count("✗ Missed"), 2);
        QCOMPARE(page.count("✗ False positive: Endodontic treatment"), 1);
        for (const char* secret : {"CANARY", "Eve", "Ana", "<script"})
            QVERIFY2(!page.contains(secret), secret);
        PANTOMO_VERIFY_CONTAINS(toQt(readFile(directory / "=Eve_i_.html", mebibyte)), "Feedback for =Eve&lt;i&gt;");
    }

    void servesFeedbackOnlyWhenSharedAndClosed() {
        const StudyServer sharing(fixture_->project.folder(), study_->id(), {{}, createTeachingPageRenderer()});
        const auto getPage = [&](const StudyServer& server, const char* name, const char* route) {
            return test::sendRequest(test::WebFixture::getLink(*study_, server, name) + route);
        };
        QCOMPARE(getPage(sharing, "Di", "/feedback").status, 404);
        QCOMPARE(getPage(sharing, "Di", "/practice").status, 404);
        study_->setClosed(true);
        PANTOMO_VERIFY_CONTAINS(toQt(getPage(sharing, "Di", "/feedback").body), "Feedback for Di");
        QCOMPARE(test::parsePageData(getPage(sharing, "Di", "/practice").body)["cases"].size(), 6);
        QCOMPARE(getPage(sharing, "Ana", "/feedback").status, 404);
        QCOMPARE(getPage(*fixture_->startServer(*study_), "Di", "/feedback").status, 404);
    }

    void releasesNoImageOfWithheldRadiograph() {
        study_->setClosed(true);
        const auto server = fixture_->startServer(*study_);
        const std::string imageUrl = test::WebFixture::getLink(*study_, *server, "Di") + "/image/" +
                                     study_->store().tasks(study_->readerNamed("Di").id).front().token;
        QCOMPARE(test::sendRequest(imageUrl).status, 200);
        fixture_->project.database().run("UPDATE radiographs SET burned_in_text = ?", BurnedInText::Unchecked);
        QCOMPARE(test::sendRequest(imageUrl).status, 500);
        QVERIFY(!test::errorOf([&] { fixture_->startServer(*study_); }).isEmpty());
        QVERIFY(!test::errorOf([&] { renderPracticePage(*study_); }).isEmpty());
        QVERIFY(!test::errorOf([&] { writeFeedbackPages(*study_, fixture_->scratch / "feedback"); }).isEmpty());
        QCOMPARE(writeGradeSheet(*study_, fixture_->scratch / "grades").rows().size(), 1);
        QVERIFY(!readFile(fixture_->scratch / "grades/hardest-cases.html", mebibyte).contains("<image"));
    }

    void practiceOmitsCasesOfOpenStudies() {
        study_->setClosed(true);
        StudyDesign design = fixture_->makeDesign();
        design.protocol.name = "Exam";
        design.protocol.sampling.method = SamplingMethod::HandPicked;
        const StudyCase shared = study_->store().cases().at(4);
        design.picks = {{shared.radiograph.value_or(0), shared.tooth}};
        fixture_->create(design);
        const nlohmann::json data = test::parsePageData(renderPracticePage(*study_));
        std::multiset<std::string> consensus;
        for (const nlohmann::json& item : data["cases"])
            consensus.insert(item["consensus"].get<std::string>());
        QVERIFY(consensus == (std::multiset<std::string>{"100", "010", "001", "000", "000"}));
    }

    void practiceOrderSpreadsConditions() {
        std::vector<Answers> consensus(20, decodeAnswers("100"));
        for (const char* answers : {"010", "001", "000", "---"})
            consensus.push_back(decodeAnswers(answers));
        for (std::uint64_t seed = 0; seed < 5; ++seed) {
            const std::vector<std::size_t> order = orderPracticeCases(consensus, seed);
            QCOMPARE(std::set(order.begin(), order.end()).size(), 23);
            QCOMPARE(order.size(), 23);
            const std::set firstCases(order.begin(), order.begin() + 4);
            QVERIFY(firstCases.contains(20) && firstCases.contains(21) && firstCases.contains(22));
        }
    }

    void needsConsensus() {
        StudyDesign design = fixture_->makeDesign();
        design.protocol.name = "Unread";
        Study unread = fixture_->create(design);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { writeGradeSheet(unread, fixture_->scratch / "grades"); }),
                                "no case has a consensus");
    }
};

PANTOMO_TEST(GradingTest)
#include "grading_test.moc"
