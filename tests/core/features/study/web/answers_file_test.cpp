#include "core/features/study/web/html_package.h"
#include "tests/support/fuzzer.h"
#include "tests/support/web/web_fixture.h"

#include <nlohmann/json.hpp>

using namespace pantomo;

class AnswersFileTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::WebFixture> fixture_;
    std::unique_ptr<Study> study_;

    nlohmann::json makeResponse(std::size_t position, const std::string& answers, int responseNumber = 1,
                                const char* reader = "Di") const {
        return test::makePageResponse(study_->store().tasks(study_->readerNamed(reader).id).at(position).token, answers,
                                      responseNumber);
    }
    MergeResult mergeText(const std::string& text, OnConflict rule = OnConflict::KeepProject) const {
        writeFile(fixture_->scratch / "answers.json", text);
        return mergeAnswersFile(fixture_->project, fixture_->scratch / "answers.json", rule);
    }
    MergeResult merge(const std::vector<nlohmann::json>& responses, OnConflict rule = OnConflict::KeepProject) const {
        return mergeText(test::makeAnswersFile(responses), rule);
    }
    std::string getStoredAnswers(std::size_t position) const {
        return encodeAnswers(ProjectReading(*study_, study_->readerNamed("Di").id).tasks()[position].answers);
    }

private slots:
    void init() {
        fixture_ = std::make_unique<test::WebFixture>();
        study_ = std::make_unique<Study>(fixture_->create(fixture_->makeDesign()));
    }

    void mergesIdempotently() {
        const std::vector<nlohmann::json> first{makeResponse(0, "100"), makeResponse(1, "???")};
        std::vector<nlohmann::json> second = first;
        second.push_back(makeResponse(0, "110", 2));
        QCOMPARE(merge(first).added, 2);
        QCOMPARE(merge(first).known, 2);
        QCOMPARE(merge(second).revised, 1);
        QCOMPARE(merge(first).known, 2); // an older copy
        QCOMPARE(getStoredAnswers(0), "110");
        QCOMPARE(getStoredAnswers(1), "???");
        QCOMPARE(study_->store().responses(study_->readerNamed("Di").id).size(), 3);
    }

    void reportsConflict() {
        ProjectReading(*study_, study_->readerNamed("Di").id).answer(0, decodeAnswers("001"), 1000);
        const std::vector<nlohmann::json> responses(1, makeResponse(0, "100"));
        QCOMPARE(merge(responses).conflicts.size(), 1);
        QCOMPARE(getStoredAnswers(0), "001");
        QCOMPARE(merge(responses, OnConflict::TakeNew).conflicts.size(), 1);
        QCOMPARE(getStoredAnswers(0), "100");
    }

    void refusesInvalidFileWhole() {
        const auto getError = [&](const nlohmann::json& second) {
            return test::errorOf([&] { merge({makeResponse(0, "100"), second}); });
        };
        PANTOMO_VERIFY_CONTAINS(getError(makeResponse(1, "10")), "must cover all 3 conditions");
        PANTOMO_VERIFY_CONTAINS(getError(makeResponse(1, "1x0")), "'answers' is missing or invalid");
        PANTOMO_VERIFY_CONTAINS(getError(makeResponse(1, "100", 1, "Ana")), "not the ones that were sent");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { mergeText("{\"format\":\"pantomo-answers\",\"vers"); }),
                                "incomplete");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { mergeText("{\"format\":\"pantomo-answers\",\"version\":2}"); }),
                                "later version");
        const std::vector<nlohmann::json> foreign(1, test::makePageResponse("abc", "100", 1));
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { merge(foreign); }),
                                "answers.json: these answers belong to no reader");
        QCOMPARE(getStoredAnswers(0), "");
    }

    void packageReplacesOnlyItsReadersOwn() {
        const Path file = fixture_->scratch / "Di.html";
        for (int attempt = 0; attempt < 2; ++attempt)
            writeHtmlPackage(*study_, study_->readerNamed("Di").id, file);
        QCOMPARE(study_->packagesOut(), std::vector<std::string>{"Di"});
        QVERIFY(!test::errorOf([&] { writeHtmlPackage(*study_, study_->readerNamed("Ana").id, file); }).isEmpty());
        QCOMPARE(test::parsePageData(readFile(file, mebibyte))["reader"].get<std::string>(), "Di");
    }

    void survivesFuzzing() {
        const Path file = fixture_->scratch / "fuzzed.json";
        test::fuzz(file,
                   {test::makeAnswersFile(nlohmann::json::array({makeResponse(0, "100"), makeResponse(1, "???")}))},
                   [&] { mergeAnswersFile(fixture_->project, file); });
        QCOMPARE(study_->ratings().cases().size(), test::WebFixture::caseCount);
    }
};

PANTOMO_TEST(AnswersFileTest)
#include "answers_file_test.moc"
