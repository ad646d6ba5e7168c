#include "tests/support/project/used_project.h"

#include "core/features/reports/archive.h"
#include "core/features/review/case_document.h"
#include "core/features/study/creation.h"
#include "core/features/study/reading.h"

#include <QDir>

namespace pantomo::test {
namespace {

const Finding caries36{36, "caries"};
const Box redrawn{60, 75, 30, 100};
const Answers anasAnswers = {Answer::Present, Answer::Absent, Answer::CannotAssess};

} // namespace

UsedProject::UsedProject() : SampleProject(2) {
    project.markSynthetic();
    project.addCondition({"cyst", "Cisto 嚢胞", "A project's own condition"});
    cases.saveLabels(2, LabelSource::Imported, "labels.json", {{38, "included_impacted"}});

    writeFile(scratch / "case1.txt", "Tooth 36: endodontic treatment.");
    reports::Archive archive(project);
    archive.import({scratch / "case1.txt"}, false, noProgress);
    archive.label("", noProgress);

    CaseDocument document(project, 1, "Ana");
    document.edit("Add 18", [](Review& review) { review.teeth[18] = filled(redrawn); });
    document.edit("Confirm", [](Review& review) { review.verdicts[caries36] = Verdict::Present; });
    document.setField("Note", field::notes, "Seio maxilar opaco");
    document.signOff();

    StudyDesign design{{"Pilot", withKeys(project.conditions()), {.method = SamplingMethod::Random, .randomCases = 4}}};
    design.protocol.sampling.split.clear();
    design.protocol.conditions.resize(anasAnswers.size());
    const Study study = createStudy(project, design, {{"Ana", Group::Expert, true}, {"Bo", Group::Student, true}});
    ProjectReading reading(study, study.readerNamed("Ana").id);
    for (std::size_t position = 0; position < reading.tasks().size(); ++position)
        reading.answer(position, anasAnswers, 1000);
}

void verifyWork(Project& project) {
    const CaseStore cases(project);
    QCOMPARE(nameOf("cyst", project.conditions()), "Cisto 嚢胞");
    QCOMPARE(cases.radiograph(2).name, "case2.png");
    Analysis stored = cases.modelAnalysis(2).value();
    for (Tooth& tooth : stored.teeth)
        for (Prediction& prediction : tooth.predictions)
            if (prediction.model == stored.model) // the migration from format 1 names each prediction's model
                prediction.model.clear();
    QVERIFY(stored == sampleAnalysis());
    QCOMPARE(cases.labels(2, LabelSource::Imported).value().at(0).tooth, 38);
    QCOMPARE(cases.labels(1, LabelSource::Report).value().at(0).condition, "endodontic_treatment");

    const CaseDocument document(project, 1, "Ana");
    QVERIFY(document.isSigned());
    QVERIFY(document.review().teeth.at(18) == filled(redrawn));
    QVERIFY(document.review().verdict(caries36) == Verdict::Present);
    QCOMPARE(document.review().field(field::notes), "Seio maxilar opaco");

    const Study study = Study::named(project, "Pilot");
    const ProjectReading reading(study, study.readerNamed("Ana").id);
    QCOMPARE(reading.progress().answered, 4U);
    QVERIFY(reading.tasks().back().answers == anasAnswers);
    QVERIFY(!reading.crop(0).png.empty());
}

QString contentsOf(const Project& project) {
    const Database& database = project.database();
    std::string text;
    for (auto table = database.query("SELECT name, (SELECT group_concat('hex(' || name || ')', ' || '' '' || ') FROM "
                                     "pragma_table_info(t.name)) FROM sqlite_schema t WHERE type = 'table' ORDER BY 1");
         table.next();)
        for (auto row = database.query("SELECT " + table.text(1) + " FROM " + table.text(0) + " ORDER BY 1");
             row.next();)
            text += table.text(0) + ' ' + row.text(0) + '\n';
    return toQt(text);
}

QStringList namesIn(const Path& folder) {
    return QDir(pathToQt(folder)).entryList(QDir::AllEntries | QDir::Hidden | QDir::NoDotAndDotDot, QDir::Name);
}

void failTest(const std::string& cause) {
    QFAIL(cause.c_str());
}

} // namespace pantomo::test
