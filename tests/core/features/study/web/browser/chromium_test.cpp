#include "tests/core/features/study/web/browser/page_tests.h"

class ChromiumTest : public pantomo::test::PageTests {
    Q_OBJECT

public:
    ChromiumTest() : PageTests(pantomo::test::Browser::Engine::Chromium) {}
};

PANTOMO_TEST(ChromiumTest)
#include "chromium_test.moc"
