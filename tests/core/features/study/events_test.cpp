#include "core/features/study/package.h"
#include "core/features/study/study_events.h"
#include "core/project/storage/migrations/legacy_study_text.h"
#include "core/project/storage/stored_format.h"
#include "core/stats/reference.h"
#include "tests/support/study_fixture.h"

using namespace pantomo;

/// Typed log events, and studies and protocols of format 1.
class EventsTest : public QObject {
    Q_OBJECT

    static constexpr const char* format1Protocol = R"({"pantomo_protocol": 1, "name": "Old", "models": ["net"],
        "conditions": [{"id": "caries", "name": "Caries", "definition": "", "key": "1", "thresholds": [0.25],
                        "experimental": true}],
        "shortfalls": ["Caries, true positives: 1 of 2."], "analysis": {"ties": "adjudicate"}})";

    /// A closed study with one case, on which three experts split 2-1 and one of them adjudicated after the closing.
    static void writeFormat1Project(const Path& directory) {
        create_directory(directory);
        Database database(directory / Project::databaseName, Database::Open::OrCreate);
        StoredFormat format = projectFormat();
        format.migrations.clear();
        format.create(database);
        database.run("INSERT INTO studies VALUES (1, 'Old', ?, '', '2026-01-01', '2026-01-02')", format1Protocol);
        database.script(R"(
            INSERT INTO study_cases VALUES (1, 1, 'c001', 'p001', '', 0, NULL, 36, '');
            INSERT INTO study_readers VALUES (1, 1, 'Dr. O''Neil', 'expert', 0), (2, 1, 'Bo', 'expert', 0),
                (3, 1, 'Cy', 'expert', 0), (4, 1, 'Dr. Di', 'student', 0), (5, 1, '(adjudication)', 'adjudicator', 0);
            INSERT INTO study_tasks (reader, position, study_case, repeat) VALUES (4, 0, 1, 0);
            INSERT INTO study_responses (reader, study_case, repeat, answers, probabilities, milliseconds, token)
                VALUES (1, 1, 0, '1', '', 0, ''), (2, 1, 0, '1', '', 0, ''), (3, 1, 0, '0', '', 0, ''),
                       (5, 1, 0, '1', '', 0, '');
            INSERT INTO study_log (study, kind, text) VALUES (1, 'note', 'A package was made for ''Dr. Di''.'),
                (1, 'note', 'The study was closed.'),
                (1, 'note', 'Dr. O''Neil adjudicated caries in case c001: present.');)");
    }

private slots:
    void legacySentencesRenderUnchanged_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("id");
        const auto addRow = [](const char* text, const char* id) { QTest::newRow(text) << text << id; };
        addRow("Reader 'Dr. %2 O'Neil' (expert) was added.", "reader_added");
        addRow("The package of 'Bo' was merged. New answers: 1. Revised: 2. Already known: 3. Conflicts: 4.",
               "package_merged");
        addRow("The quorum changed from 3 to 2. The tie rule changed from leave_out to present. Reason: a. b",
               "sequence");
        addRow("The primary comparison changed from none to model against student (majority, margin 0.1).",
               "setting_changed");
        addRow("Not assessed by the model, so no cases were drawn for: Caries, Metallic core, Own.", "not_assessed");
        addRow("Results were seen while the study was open: an export.", "results_seen");
        addRow("Any other text", "");
    }
    void legacySentencesRenderUnchanged() {
        QFETCH(const QString, text);
        QFETCH(const QString, id);
        const LogEvent event = v2::parseLegacyStudyText(text.toStdString());
        QCOMPARE(toQt(event.id), id);
        QCOMPARE(toQt(describeStudyEvent(event)), text);
        QVERIFY(decodeEvent(encodeEvent(event)) == event);
    }

    void packageGuardIgnoresWording() {
        test::StudyFixture fixture(2);
        Study study = fixture.create(fixture.design());
        study.log(LogKind::Note, makeArgument("A package was made for 'Bo'."));
        writePackage(study, study.readerNamed("Di").id, fixture.scratch / "di");
        QCOMPARE(study.packagesOut(), std::vector<std::string>{"Di"});
        QCOMPARE(encodeEvent(study.history().log.back().event), R"({"id":"package_made","arguments":["Di"]})");
    }

    void format1StudyMigrates() {
        const test::Scratch scratch;
        writeFormat1Project(scratch / "old");
        Project project = Project::open(scratch / "old");
        Study study = Study::named(project, "Old");
        QCOMPARE(study.packagesOut(), std::vector<std::string>{"Dr. Di"});
        QCOMPARE(study.history().log.back().kind, LogKind::Amendment);
        QCOMPARE(study.history().record.unblindedAdjudicationCount, 1);
        QVERIFY(study.getExclusions().empty()); // format 1 had no minimum completion
        const Ratings ratings = study.ratings();
        const Panel panel(ratings, study.protocol().plan, 0);
        QCOMPARE(panel.majorityWithout(0).answers[0], Answer::None);
        QCOMPARE(panel.majorityWithout(1).answers[0], Answer::Present);
    }

    void format1ProtocolConvertsWhole() {
        const Protocol protocol = parseProtocol(format1Protocol, "old").protocol;
        QVERIFY(protocol.thresholds.at(0) == (ModelThreshold{"Model", "caries", 0.25}));
        QVERIFY(protocol.conditions.at(0).experimental && !protocol.hasAutomaticQuorum);
        QCOMPARE(protocol.shortfalls.at(0).id, "stratum_shortfall");
        QCOMPARE(protocolJson(parseProtocol(protocolJson(protocol), "new").protocol), protocolJson(protocol));
    }
};

PANTOMO_TEST(EventsTest)
#include "events_test.moc"
