#include "core/domain/implant_verdict.h"
#include "core/features/review/tooth_edits.h"
#include "tests/core/features/review/review_fixture.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

constexpr int implantAt46 = toothId(46, ToothKind::Implant);

/// A project in which the model has outlined an implant at 46.
struct ImplantProject : PatientProject {
    ImplantProject() {
        Analysis analysis = sampleAnalysis();
        analysis.teeth.push_back({implantAt46, filled(sampleBox(46)), 0.9});
        cases.saveAnalysis(1, analysis);
    }
};

void setImplantVerdict(CaseDocument& document, std::optional<Verdict> verdict) {
    document.edit("verdict",
                  [&](Review& review) { edits::setVerdict(review, {implantAt46, implantFinding}, verdict); });
}

} // namespace

class ImplantTest : public QObject {
    Q_OBJECT

private slots:
    void unreviewedImplantIsNotSigned() {
        ImplantProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        QVERIFY(std::ranges::contains(proposedFindings(document.teeth()), Finding(implantAt46, implantFinding)));
        document.signOff();
        QCOMPARE(sample.buildReport().text.dentition, Lines());
        QCOMPARE(document.getReportedTeeth().teeth.size() + 1, document.teeth().teeth.size());

        document.amend();
        setImplantVerdict(document, Verdict::Present);
        document.signOff("Overlooked");
        QCOMPARE(sample.buildReport().addenda.at(0).changes.at(0).oldValue, "");
        QCOMPARE(sample.buildReport().text.dentition, Lines({"Missing tooth: 46.", "Implant in the region of 46."}));
    }

    void verdictDecidesTheWording() {
        ImplantProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        setImplantVerdict(document, Verdict::Present);
        setImplantVerdict(document, Verdict::Unsure);
        QCOMPARE(sample.buildReport().text.numberedLines, Lines({"Possible implant in the region of 46."}));
        setImplantVerdict(document, Verdict::Absent);
        QCOMPARE(sample.buildReport().text.numberedLines, Lines());
        QVERIFY(!document.review().teeth.contains(implantAt46));
    }

    void confirmedImplantTakesItsMissingToothAlong() {
        ImplantProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        setImplantVerdict(document, Verdict::Present);
        document.edit("chart", [](Review& review) {
            edits::chartTooth(review, implantAt46,
                              {.mesialBone = BoneLevel::MiddleThird, .distalBone = BoneLevel::MiddleThird});
            edits::renumber(review, implantAt46, toothId(18, ToothKind::Implant));
        });
        QCOMPARE(sample.buildReport().text.dentition, Lines({"Missing tooth: 18.", "Implant in the region of 18."}));
        QCOMPARE(sample.buildReport().text.teeth.at(0).text,
                 "Alveolar bone loss (mesially and distally to the middle third of the implant).");
    }

    void signatureWithoutImplantVerdictsKeepsItsImplants() {
        PatientProject sample;
        ReviewStore(sample.project)
            .append(1, "Ana", "sign",
                    {.teeth = {{implantAt46, filled(sampleBox(46))}},
                     .fields = {{field::ownTeeth, "1"},
                                {field::signedOff, "1"},
                                {field::signedFor, encodeIdentity(sample.cases.radiograph(1))}}});
        QCOMPARE(sample.buildReport().text.dentition, Lines({"Implant in the region of 46."}));
        CaseDocument document(sample.project, 1, "Ana");
        document.amend();
        document.signOff();
        QCOMPARE(sample.buildReport().text.dentition, Lines({"Implant in the region of 46."}));
        QVERIFY(sample.buildReport().addenda.at(0).changes.empty());
    }
};

PANTOMO_TEST(ImplantTest)
#include "implant_test.moc"
