#include "core/features/study/adjudication.h"
#include "core/features/study/case_key.h"
#include "core/features/study/case_replacement.h"
#include "core/features/study/consensus.h"
#include "core/features/study/package.h"
#include "core/features/study/study_events.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/study_erasure.h"
#include "core/stats/reference.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

/// Adjudication, exclusion, replacement of cases and consensus labels.
class ConductTest : public QObject {
    Q_OBJECT

    static StudyDesign makeDesign(const test::StudyFixture& fixture) {
        StudyDesign design = fixture.design();
        design.protocol.conditions.resize(1);
        design.protocol.sampling.randomCases = 5;
        design.protocol.plan.ties = TieRule::Adjudicate;
        return design;
    }
    /// `answers` has one character for each case, in the order of the codes.
    static void recordAnswers(Study& study, const char* reader, std::string_view answers) {
        const std::vector<StudyCase> cases = study.store().cases();
        for (std::size_t index = 0; index < answers.size(); ++index)
            study.record({Response{study.readerNamed(reader).id, cases[index].id, false,
                                   decodeAnswers(answers.substr(index, 1))}});
    }
    static std::size_t findRater(const Ratings& ratings, const char* name) {
        return std::ranges::find(ratings.raters(), name, &Rater::name) - ratings.raters().begin();
    }
    static Answer getReferenceWithout(const Study& study, const char* expert, std::size_t item) {
        const Ratings ratings = study.ratings();
        return Panel(ratings, study.protocol().plan, 0).majorityWithout(findRater(ratings, expert)).answers[item];
    }

private slots:
    void adjudicatorSeesOnlyTiesWithAnonymousVotes() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Ana", "11100");
        recordAnswers(study, "Bo", "11000");
        recordAnswers(study, "Cy", "10?00");
        recordAnswers(study, "Di", "00011");
        Adjudication adjudication(study, {"Zoe", true});
        QCOMPARE(adjudication.getTasks().size(), 2U);
        QCOMPARE(adjudication.getTasks()[0].caseCode, "c002"); // tied once Ana or Bo is left out
        QCOMPARE(adjudication.getTasks()[0].presentVotes, 2);
        QCOMPARE(adjudication.getTasks()[1].absentVotes, 1);
        QVERIFY(!toQt(briefJson(adjudication.getBrief())).contains(QRegularExpression("CANARY|0\\.4375|Ana|Di\\b")));
        adjudication.decide(1, Answer::Present);
        const Ratings ratings = study.ratings();
        QCOMPARE(Panel(ratings, study.protocol().plan, 0).majority().answers[2], Answer::Present);
        QCOMPARE(study.history().record.blindAdjudicationCount, 1);
        QCOMPARE(study.history().record.outsideAdjudicatorCount, 1);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { Adjudication(study, {"Anna"}); }), "not a reader");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { Adjudication(study, {"di", true}); }), "is a student");
    }

    void expertDecisionStaysOutOfOwnReference() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Ana", "1");
        recordAnswers(study, "Bo", "1");
        recordAnswers(study, "Cy", "0");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { Adjudication(study, {"Ana"}); }), "must finish reading");
        adjudicateCase(study, "c001", "endodontic_treatment", Answer::Present, {"ANA", true});
        QCOMPARE(getReferenceWithout(study, "Ana", 0), Answer::None);
        QCOMPARE(getReferenceWithout(study, "Bo", 0), Answer::Present);
        adjudicateCase(study, "c001", "endodontic_treatment", Answer::Absent, {"Zoe", true});
        QCOMPARE(getReferenceWithout(study, "Ana", 0), Answer::Absent);
    }

    void closedStudyRejectsAdjudication() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Ana", "11111");
        recordAnswers(study, "Bo", "01111");
        Adjudication adjudication(study, {"Zoe", true});
        study.setClosed(true);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { adjudication.decide(0, Answer::Present); }), "closed");
        QVERIFY(!study.ratings().firstMember(Group::Adjudicator));
        study.setClosed(false);
        adjudication.decide(0, Answer::Present);
        QCOMPARE(std::ranges::count(study.history().log, LogKind::Amendment, &LogEntry::kind), 1);
    }

    void minimumCompletionAppliesOnceClosed() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Ana", "11100");
        recordAnswers(study, "Bo", "11100");
        recordAnswers(study, "Cy", "11?0"); // exactly 80%
        recordAnswers(study, "Di", "111");
        QCOMPARE(study.ratings().members(Group::Student).size(), 1U);
        study.setClosed(true);
        QCOMPARE(study.ratings().members(Group::Student).size(), 0U);
        QCOMPARE(study.ratings().members(Group::Expert).size(), 3U);
        QCOMPARE(describeStudyEvent(study.history().log.back().event),
                 "Reader 'Di' answered 3 of 5 cases, less than the minimum completion of 80%, and is excluded.");
        const StudyHistory exported = parseProtocol(protocolJson(study.protocol(), study.history()), "p").history;
        QVERIFY(exported.record.exclusions.at(0).isAutomatic);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.amend(study.protocol().plan, "", 0.5); }), "needs a reason");
        study.amend(study.protocol().plan, "too strict", 0.5);
        QCOMPARE(study.ratings().members(Group::Student).size(), 1U);
    }

    void exclusionIsLoggedWithItsReason() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Di", "11111");
        const Id student = study.readerNamed("Di").id;
        const std::string revision = study.store().revision();
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { study.setExcluded(student, true, " "); }), "needs a reason");
        study.setExcluded(student, true, "0.2 s a case");
        QVERIFY(study.store().revision() != revision);
        const Ratings ratings = study.ratings();
        QVERIFY(ratings.raters()[findRater(ratings, "Di")].excluded);
        QCOMPARE(ratings.answers(findRater(ratings, "Di"), 0)[4], Answer::Present);
        QCOMPARE(study.history().log.back().kind, LogKind::Amendment);
        QCOMPARE(study.history().record.exclusions.at(0).reason, "0.2 s a case");
        study.setExcluded(student, false, "wrong reader");
        QVERIFY(study.getExclusions().empty());
    }

    void recordCountsPatientsAndRadiographs() {
        test::StudyFixture fixture(4);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{1, 11}, {2, 11}, {2, 36}, {4, 11}};
        const StudyConduct record = fixture.create(design).history().record;
        QCOMPARE(record.radiographCount, 3);
        QCOMPARE(record.patientCount, 2);
        QCOMPARE(record.trainingRadiographCount, 2);
        QCOMPARE(record.anonymousRadiographCount, 0);
        fixture.project.database().run("UPDATE radiographs SET patient = '' WHERE id = 4");
        QCOMPARE(Study::named(fixture.project, "").history().record.anonymousRadiographCount, 1);
    }

    void singleExpertIsTheReferenceByDefault() {
        test::StudyFixture fixture(2);
        Study study = createStudy(fixture.project, makeDesign(fixture), {{"Teacher", Group::Expert}});
        recordAnswers(study, "Teacher", "10");
        const Ratings ratings = study.ratings();
        QCOMPARE(Panel(ratings, study.protocol().plan, 0).majority().answers[0], Answer::Present);
        study.addReader({"Colleague", Group::Expert});
        QCOMPARE(describeStudyEvent(study.history().log.back().event), "The quorum changed from 1 to 2.");
    }

    void updateRatingsAppliesOnlyNewResponses() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(makeDesign(fixture));
        recordAnswers(study, "Ana", "1");
        RatingsCursor cursor;
        Ratings ratings = study.ratings(&cursor);
        recordAnswers(study, "Ana", "01");
        QVERIFY(study.updateRatings(ratings, cursor));
        const AnswerColumn answers = ratings.answers(findRater(ratings, "Ana"), 0);
        QCOMPARE(encodeAnswers({answers.begin(), answers.end()}), "01---");
        study.addReader({"Eve", Group::Student});
        QVERIFY(!study.updateRatings(ratings, cursor));
    }

    void replacementKeepsTheStratumUntilFrozen() {
        test::StudyFixture fixture(6);
        StudyDesign design = fixture.design(SamplingMethod::ModelErrors);
        design.protocol.conditions.resize(1);
        Study study = fixture.create(design);
        const std::vector<StudyCase> cases = study.store().cases();
        const StudyCase& before = *std::ranges::find(cases, "endodontic_treatment:false_positive", &StudyCase::stratum);
        const Crop oldCrop = study.store().crop(before.id);
        std::set<std::pair<Id, int>> teeth = {{*before.radiograph, before.tooth}};
        for (int round = 0; round < 3; ++round) {
            QVERIFY(replaceCase(study, before.code).empty());
            const StudyCase after = study.findCase(before.code);
            QVERIFY(teeth.emplace(*after.radiograph, after.tooth).second);
            const Ratings ratings = study.ratings();
            const auto item =
                std::ranges::find(ratings.cases(), before.code, &RatedCase::name) - ratings.cases().begin();
            const Analysis analysis = *CaseStore(fixture.project).modelAnalysis(*after.radiograph);
            QCOMPARE(ratings.probabilities(0, 0)[item],
                     std::ranges::find(analysis.teeth, after.tooth, &Tooth::number)->predictions[0].probability);
            QCOMPARE(ratings.answers(0, 0)[item], Answer::Present);
            QCOMPARE(ratings.answers(1, 0)[item], Answer::Absent);
        }
        QVERIFY(study.store().crop(before.id).png != oldCrop.png);
        removeCase(study, before.code);
        QCOMPARE(ProjectReading(study, study.readerNamed("Ana").id).tasks().size(), 5U);
        exportCrops(study, fixture.scratch / "crops");
        const std::string code = study.store().cases().front().code;
        QVERIFY(exists(fixture.scratch / "crops" / (code + ".png")));
        writePackage(study, study.readerNamed("Di").id, fixture.scratch / "di");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { replaceCase(study, code); }), "a package is out with Di");
        recordAnswers(study, "Ana", "1");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { removeCase(study, code); }), "froze");
    }

    void caseKeyNeedsThePassphraseAndIsPrivate() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.picks = {{2, 36}};
        design.passphrase = "secret";
        Study study = fixture.create(design);
        const Path file = fixture.scratch / "key.csv";
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { exportCaseKey(study, file, "guess"); }), "passphrase");
        QVERIFY(!exists(file));
        exportCaseKey(study, file, "secret");
        PANTOMO_VERIFY_CONTAINS(toQt(readFile(file, mebibyte)), "c001,CANARY-1.png,36,p001,CANARY patient 0,0");
        using std::filesystem::perms;
        QCOMPARE(status(file).permissions() & (perms::group_all | perms::others_all), perms::none);
        QCOMPARE(study.history().log.back().event.id, "key_exported");
    }

    void consensusLabelsOnlyTheDecidedTeeth() {
        test::StudyFixture fixture(1);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.protocol.conditions = withKeys({builtInConditions().back()}); // the reports never name caries
        design.protocol.plan.ties = TieRule::Present;
        design.picks = {{1, 11}, {1, 36}, {1, 47}};
        Study study = fixture.create(design);
        recordAnswers(study, "Ana", "101");
        recordAnswers(study, "Bo", "100");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { publishConsensus(study); }), "close the study");
        study.setClosed(true);
        QCOMPARE(publishConsensus(study).undecidedCount, 1);

        const std::vector<StudyCase> cases = study.store().cases();
        const CaseStore store(fixture.project);
        Analysis teeth = *store.currentTeeth(1);
        const auto getLabel = [&](int tooth) {
            return LabelResolver(fixture.project).resolve(store.radiograph(1), teeth).get(tooth, "caries");
        };
        QVERIFY(getLabel(cases[0].tooth) == true);
        QVERIFY(getLabel(cases[1].tooth) == false);
        QVERIFY(!getLabel(cases[2].tooth) && !getLabel(21));
        std::swap(std::ranges::find(teeth.teeth, cases[0].tooth, &Tooth::number)->mask,
                  std::ranges::find(teeth.teeth, 21, &Tooth::number)->mask);
        QVERIFY(getLabel(21) == true && !getLabel(cases[0].tooth));
        withdrawConsensus(study);
        QVERIFY(!getLabel(21));
    }

    void packageMergesAfterOneOfItsCasesIsErased() {
        test::StudyFixture fixture(2);
        StudyDesign design = fixture.design(SamplingMethod::HandPicked);
        design.protocol.view.wholeImage = true;
        design.picks = {{1, 11}, {2, 11}, {2, 36}};
        Study study = fixture.create(design);
        writePackage(study, study.readerNamed("Ana").id, fixture.scratch / "ana");
        PackageReading package(fixture.scratch / "ana");
        for (std::size_t position = 0; position < 3; ++position)
            package.answer(position, Answers(13, Answer::Absent), 1000);
        QCOMPARE(eraseStudyCases(fixture.project, 2), 2U);
        QCOMPARE(fixture.project.database().integer("SELECT count(*) FROM study_images").value_or(0), 1);
        const MergeResult result = mergePackage(fixture.project, fixture.scratch / "ana");
        QCOMPARE(result.added, 1);
        QCOMPARE(result.withdrawn, 2);
    }
};

PANTOMO_TEST(ConductTest)
#include "conduct_test.moc"
