#include "core/features/demo/data_set.h"
#include "core/imaging/png_file.h"
#include "core/imaging/synthetic/panoramic.h"
#include "tests/end_to_end/main_job.h"
#include "tests/support/test.h"

using namespace pantomo;

class DrawnRadiographTest : public QObject {
    Q_OBJECT

private slots:
    void goesFromOpeningToLiveFigures() {
        const test::Scratch scratch;
        writePng(scratch / "drawn.png", synth::drawPanoramic(503).pixels);
        test::runMainJob(scratch / "drawn.png");
    }
};

PANTOMO_TEST(DrawnRadiographTest)
#include "drawn_radiograph_test.moc"
