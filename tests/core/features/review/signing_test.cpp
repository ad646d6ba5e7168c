#include "core/domain/annotation.h"
#include "core/domain/fdi.h"
#include "core/domain/review_fields.h"
#include "core/features/review/accounts.h"
#include "core/features/review/review_events.h"
#include "core/features/review/tooth_edits.h"
#include "core/project/storage/review_transform.h"
#include "core/project/storage/stored_format.h"
#include "tests/core/features/review/review_fixture.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

ReviewTransform makeHorizontalFlip() {
    return {900,
            400,
            900,
            400,
            [](const Mask& mask) {
                return filled({900 - mask.box().right(), mask.box().y, mask.box().width, mask.box().height});
            },
            [](double x, double y) { return std::pair(900 - x, y); },
            [](int tooth) { return toothId(fdi::mirrored(siteOf(tooth)), kindOf(tooth)); }};
}

} // namespace

class SigningTest : public QObject {
    Q_OBJECT

private slots:
    void signingRequiresAPatient() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { document.signOff(); }), "no patient");
        QVERIFY(!document.isSigned());
    }

    void signedReportIsLockedForEveryReader() {
        PatientProject sample;
        CaseDocument(sample.project, 1, "Ana").signOff();
        for (const char* reader : {"Ana", "Bo"}) {
            CaseDocument document(sample.project, 1, reader);
            QCOMPARE(document.getStage(), ReportStage::Signed);
            QVERIFY_THROWS_EXCEPTION(EditError,
                                     document.edit("delete", [](Review& review) { review.teeth.erase(36); }));
            QVERIFY_THROWS_EXCEPTION(EditError, document.setField("note", field::notes, "text\n"));
            QVERIFY_THROWS_EXCEPTION(EditError, document.restore(1));
            QVERIFY_THROWS_EXCEPTION(EditError, document.signOff());
        }
        QCOMPARE(ReviewStore(sample.project).history(1).size(), 1U);
    }

    void addendumIsSignedAndShowsOldValues() {
        PatientProject sample;
        CaseDocument ana(sample.project, 1, "Ana");
        judge(ana, {36, "caries"});
        ana.signOff();
        CaseDocument bo(sample.project, 1, "Bo");
        bo.amend();
        judge(bo, {36, "caries"}, Verdict::Unsure);
        QCOMPARE(sample.getStatus(), CaseStatus::Amending);
        QVERIFY(sample.buildReport("Bo").addenda.empty());
        QCOMPARE(sample.buildReport("Bo").text.teeth.at(0).text, "Caries.");

        bo.signOff("Second look");
        const CaseReport report = sample.buildReport("Ana");
        QVERIFY(report.isVerified && report.author == "Ana" && report.addenda.size() == 1);
        const Addendum& addendum = report.addenda.front();
        QVERIFY(addendum.author == "Bo" && addendum.reason == "Second look" && addendum.signedAt >= report.signedAt);
        QVERIFY(addendum.changes == std::vector<ReportChange>({{"Tooth 36", "Caries.", "Possible caries."}}));
        QCOMPARE(sample.getStatus(), CaseStatus::Signed);
        QVERIFY(ana.reload() && ana.isLocked() && ana.review().verdict({36, "caries"}) == Verdict::Unsure);
    }

    void discardedAmendmentRestoresTheSignedState() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        document.signOff();
        const Review signedReview = document.review();
        document.amend();
        judge(document, {36, "caries"});
        document.discardAmendment();
        QVERIFY(document.isLocked() && document.review() == signedReview && document.getSignatures().size() == 1);
        QCOMPARE(sample.getStatus(), CaseStatus::Signed);
    }

    void identityChangeIsUnverifiedUntilAnAddendumIsSigned() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        document.signOff();
        setPatient(sample, 1, "P8", "Costa Rui", "2021-05-01");
        const std::vector<ReportChange> expected = {{"Patient id", "P7", "P8"},
                                                    {"Patient name", "Alves Maria", "Costa Rui"}};
        QVERIFY(!sample.buildReport().isVerified && sample.buildReport().unsignedChanges == expected);
        QCOMPARE(sample.getStatus(), CaseStatus::Amending);
        QVERIFY(document.reload());
        document.amend();
        document.signOff();
        const CaseReport report = sample.buildReport();
        QVERIFY(report.isVerified && report.unsignedChanges.empty() && report.addenda.at(0).changes == expected);
    }

    void colleagueDraftNeverReplacesTheSignedReport() {
        PatientProject sample;
        CaseDocument bo(sample.project, 1, "Bo");
        bo.setField("grade", field::quality, "excellent");
        CaseDocument ana(sample.project, 1, "Ana");
        judge(ana, {36, "caries"});
        ana.signOff();
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { judge(bo, {11, "caries"}); }), "Ana has just signed");
        const CaseReport report = sample.buildReport("Bo");
        QVERIFY(report.author == "Ana" && !report.signedAt.empty() && report.text.teeth.size() == 1);
        QVERIFY(bo.reload() && bo.isSigned() && bo.review().verdict({36, "caries"}) == Verdict::Present);
        QCOMPARE(sample.getStatus(), CaseStatus::Signed);
    }

    void emptiedDraftDoesNotHideAnotherDraft() {
        PatientProject sample;
        CaseDocument ana(sample.project, 1, "Ana");
        judge(ana, {36, "caries"});
        CaseDocument bo(sample.project, 1, "Bo");
        judge(bo, {11, "caries"});
        bo.undo();
        QCOMPARE(sample.buildReport("Bo").author, "Ana");
        QCOMPARE(sample.getStatus(), CaseStatus::InProgress);
    }

    void reportCarriesTheChildAndMirrorCautions() {
        PatientProject sample;
        Analysis analysis = sampleAnalysis();
        analysis.caution = Caution::MixedDentition;
        sample.cases.saveAnalysis(1, analysis);
        RadiographRecord record = sample.cases.radiograph(1);
        record.mirrored = true;
        sample.cases.updateImage(record);
        CaseDocument(sample.project, 1, "Ana").signOff();
        const QString text = toQt(formatPlainText(sample.buildReport(), false));
        PANTOMO_VERIFY_CONTAINS(text, "numbering is unreliable");
        PANTOMO_VERIFY_CONTAINS(text, toQt(mirroredWarning()));
    }

    void residentSubmitsAndConsultantCountersigns() {
        PatientProject sample;
        AccountStore accounts(sample.project);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { accounts.addAccount({"Bo", ReaderRole::Resident}, "long enough", ""); }),
                                "first account");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { accounts.addAccount({"Ana"}, "short", ""); }), "at least 8");
        QVERIFY(!accounts.hasAccounts());
        accounts.addAccount({"Ana"}, "correct horse", "");
        accounts.addAccount({"Bo", ReaderRole::Resident}, "battery staple", "Ana");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { accounts.addAccount({"Cy"}, "long enough", "Bo"); }),
                                "Only a consultant");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { accounts.setRole("Ana", ReaderRole::Resident, "Ana"); }), "at least one");
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { accounts.authenticate("Ana", "battery staple"); }), "is wrong");
        QCOMPARE(accounts.authenticate("Bo", "battery staple").role, ReaderRole::Resident);
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { CaseDocument(sample.project, 1, "Cy").signOff(); }), "no account");

        CaseDocument resident(sample.project, 1, "Bo");
        judge(resident, {36, "caries"});
        resident.signOff();
        QVERIFY(resident.isLocked() && !resident.isSigned() && sample.getStatus() == CaseStatus::Submitted);
        CaseDocument consultant(sample.project, 1, "Ana");
        judge(consultant, {38, "included_impacted"});
        CaseDocument reopened(sample.project, 1, "Ana");
        QCOMPARE(reopened.getStage(), ReportStage::Countersigning);
        reopened.signOff();
        const CaseReport report = sample.buildReport("Bo");
        QVERIFY(report.text.teeth.size() == 2 && report.addenda.empty());
        PANTOMO_VERIFY_CONTAINS(toQt(describeSignature(report)), "Drafted by Bo. Countersigned by Ana");
        resident.reload();
        QVERIFY_THROWS_EXCEPTION(EditError, resident.amend());
    }

    void accountIsRequiredOnceASecondReaderHasWorked() {
        PatientProject sample;
        CaseDocument(sample.project, 1, "Ana").setField("grade", field::quality, "excellent");
        QVERIFY(!AccountStore(sample.project).isAccountRequired("Ana"));
        QVERIFY(AccountStore(sample.project).isAccountRequired("Bo"));
    }

    void flipRenumbersADraftWithItsHistory() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        document.edit("chart", [](Review& review) {
            edits::chartTooth(review, 36, {.caries = {"MO"}, .note = "Tender"});
            addAnnotation(review, {AnnotationKind::Lesion, {{600, 330}, {620, 330}, {610, 350}}, "", {36, "caries"}});
        });
        transformReviews(sample.project, 1, makeHorizontalFlip());
        const Review review = ReviewStore(sample.project).load(1, "Ana", 1);
        QCOMPARE(describeReviewAction(ReviewStore(sample.project).history(1).back().action),
                 "Flip or rotate the image");
        QVERIFY(review.verdict({46, "caries"}) == Verdict::Present && !review.verdict({36, "caries"}));
        QVERIFY(review.teeth.at(46) == filled(sampleBox(46)) && readCharting(review, 46).note == "Tender");
        const Annotation lesion = readAnnotations(review).at(1);
        QVERIFY(lesion.finding.tooth == 46 && lesion.points.front() == ImagePoint(300, 330));
    }

    void flipOfASignedReportNeedsAnAddendum() {
        PatientProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        judge(document, {36, "caries"});
        document.signOff();
        PANTOMO_VERIFY_CONTAINS(errorOf([&] { transformReviews(sample.project, 1, makeHorizontalFlip()); }), "Amend");
        document.amend();
        transformReviews(sample.project, 1, makeHorizontalFlip());
        QVERIFY(document.reload() && !document.isVerified());
        QVERIFY_THROWS_EXCEPTION(EditError, document.discardAmendment());
        document.signOff();
        const std::vector<ReportChange> changes = sample.buildReport().addenda.at(0).changes;
        QVERIFY(std::ranges::contains(changes, ReportChange{"Tooth 36", "Caries.", ""}));
        QVERIFY(std::ranges::contains(changes, ReportChange{"Tooth 46", "", "Caries."}));
        QVERIFY(document.isVerified());
    }

    void formatOneHistoryBecomesEventsAndAnUnsignedAmendment() {
        const Scratch scratch;
        create_directories(scratch / "project");
        {
            StoredFormat formatOne = projectFormat();
            formatOne.migrations.clear();
            Database database(scratch / "project/project.sqlite", Database::Open::OrCreate);
            formatOne.create(database);
            database.script(R"(
                INSERT INTO radiographs (id, digest, name, file, width, height, patient) VALUES (1, 'd', 'a.png', 'images/d', 9, 4, 'P7');
                INSERT INTO worklist VALUES (1, 1, 4, 0, NULL, '', '');
                INSERT INTO layers (id, radiograph, kind, source) VALUES (1, 1, 'person', 'Ana');
                INSERT INTO revisions (id, layer, action) VALUES (1, 1, 'Undo: Caries on 36: present'), (2, 1, 'Sign off'), (3, 1, 'Add a note');
                INSERT INTO revised_fields VALUES (2, 'signed', '1'), (2, 'signed_for', 'P7' || char(10, 10, 10)), (3, 'notes', 'Late note'))");
        }
        Project project = Project::open(scratch / "project");
        const std::string action = ReviewStore(project).history(1).front().action;
        QVERIFY(decodeEvent(action) ==
                makeEvent("undo", makeEvent("verdict", makeTerm("Caries"), "36", makeTerm("present"))));
        QCOMPARE(describeReviewAction(action), "Undo: Caries on 36: present");
        const CaseDocument document(project, 1, "Ana");
        QVERIFY(document.getStage() == ReportStage::Amending && document.isVerified());
        QCOMPARE(document.review().field(field::notes), "Late note");
        QVERIFY(buildCaseReport(project, document, Notation::Fdi).text.notes.empty());
        QCOMPARE(WorklistStore(project).rows().front().status, CaseStatus::Amending);
    }
};

PANTOMO_TEST(SigningTest)
#include "signing_test.moc"
