#include "core/domain/tooth_matching.h"
#include "core/features/review/export/export_cases.h"
#include "core/imaging/radiograph_files.h"
#include "core/project/analysis/engine.h"
#include "core/project/import/import_radiograph.h"
#include "tests/support/test.h"

using namespace pantomo;

class FormsTeethTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { PANTOMO_NEEDS_DATA(); }

    void everyFormGivesTheTeethOfTheReference() {
        Engine engine;
        const Analysis reference = engine.analyse(test::dataPath("forms/reference.png"));
        QVERIFY(reference.teeth.size() > 20);
        for (const Path& file : findRadiographs({test::dataPath("forms")})) {
            const Analysis analysis = engine.analyse(file);
            QVERIFY2(analysis.teeth.size() == reference.teeth.size(), toUtf8(file).c_str());
            for (const Tooth& tooth : reference.teeth) {
                const Tooth* same = findTooth(analysis, tooth.number);
                QVERIFY2(same != nullptr && intersectionOverUnion(same->mask, tooth.mask) > 0.9, toUtf8(file).c_str());
            }
        }
    }

    void onlyClinicalExportsHoldTheIdentityTags() {
        const test::Scratch scratch;
        Project project = Project::openOrCreate(scratch / "project");
        const Id id = importRadiograph(project, test::dataPath("forms/jpeg2000.dcm")).id;
        CaseStore(project).saveAnalysis(id, {808, 420, "", Caution::None, {{11, Mask({400, 200, 1, 1}, {{1}})}}});
        for (const ExportFormatInfo& info : exportFormats()) {
            exportCases(project, {info.format, scratch / info.id, {id}}, noProgress,
                        [](const std::string& cause) { QFAIL(cause.c_str()); });
            std::string all;
            for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch / info.id))
                all += entry.is_regular_file() ? readFile(entry.path(), 16 * mebibyte) : "";
            if (info.format != ExportFormat::Report) // its text is compressed
                QCOMPARE(all.contains("CANARY"), info.clinical);
        }
    }
};

PANTOMO_TEST(FormsTeethTest)
#include "forms_teeth_test.moc"
