#include "core/features/study/candidates.h"
#include "core/project/labels/label_resolver.h"
#include "core/project/storage/case_reviews.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;

class LabelResolverTest : public QObject {
    Q_OBJECT

    static void addVerdict(test::SampleProject& sample, Id radiograph, const Finding& finding, Verdict verdict) {
        ReviewStore(sample.project).append(radiograph, "Ana", "Decide", {.verdicts = {{finding, verdict}}});
    }

    static ResolvedLabels resolve(test::SampleProject& sample, Id radiograph, LabelLayers layers = {}) {
        return LabelResolver(sample.project, layers)
            .resolve(sample.cases.radiograph(radiograph), sample.cases.currentTeeth(radiograph).value());
    }

private slots:
    void verdictOverridesImportedLabelWhichOverridesReport() {
        test::SampleProject sample(2);
        sample.cases.saveLabels(1, LabelSource::Report, "report",
                                {{16, "caries"}, {26, "metallic_core"}, {75, "prolonged_retention"}});
        sample.cases.saveLabels(1, LabelSource::Imported, "set", {{17, "caries"}, {27, "caries"}, {37, "caries"}}, {},
                                std::set<std::string>{"caries"});
        addVerdict(sample, 1, {27, "caries"}, Verdict::Absent);
        addVerdict(sample, 1, {37, "caries"}, Verdict::Unsure);
        addVerdict(sample, 2, {36, "caries"}, Verdict::Present);

        const ResolvedLabels labels = resolve(sample, 1);
        QCOMPARE(labels.get(16, "caries"), false);
        QCOMPARE(labels.get(17, "caries"), true);
        QCOMPARE(labels.get(27, "caries"), false);
        QVERIFY(!labels.get(37, "caries"));
        QCOMPARE(labels.get(26, "metallic_core"), true);
        QCOMPARE(labels.get(16, "metallic_core"), false);
        QCOMPARE(labels.get(35, "prolonged_retention"), false); // the successor of 75
        QVERIFY(!labels.get(16, "root_fragment"));              // no source lists it
        QCOMPARE(resolve(sample, 1, {.reviewed = false, .imported = false}).get(16, "caries"), true);
        QCOMPARE(resolve(sample, 2).get(36, "caries"), true);
        QVERIFY(resolve(sample, 2).getTooth(37).empty());
    }

    void reportDoesNotCoverConditionOutsideLexicon() {
        test::SampleProject sample;
        sample.project.addCondition({"pulp_stone", "Pulp stone", ""});
        sample.cases.saveLabels(1, LabelSource::Report, "report", {{16, "pulp_stone"}});
        QCOMPARE(resolve(sample, 1).get(16, "pulp_stone"), true);
        QVERIFY(!resolve(sample, 1).get(17, "pulp_stone"));
    }

    void trainingAndStudiesIgnoreReportWhenNumberingIsInDoubt() {
        test::SampleProject sample(2);
        Analysis mixedDentition = test::sampleAnalysis();
        mixedDentition.caution = Caution::MixedDentition;
        sample.cases.saveAnalysis(1, mixedDentition);
        for (const Id radiograph : {1, 2})
            sample.cases.saveLabels(radiograph, LabelSource::Report, "report", {{16, "caries"}});
        QVERIFY(resolve(sample, 1).isEmpty());

        Protocol protocol;
        protocol.conditions.emplace_back().id = "caries";
        const std::vector<Candidate> candidates = projectTeeth(sample.project, protocol);
        QCOMPARE(candidates.size(), 2 * mixedDentition.teeth.size());
        for (const Candidate& candidate : candidates)
            QCOMPARE(candidate.labelled.at(0),
                     candidate.radiograph == 1 ? Answer::None : toAnswer(candidate.tooth == 16));
    }
};

PANTOMO_TEST(LabelResolverTest)
#include "label_resolver_test.moc"
