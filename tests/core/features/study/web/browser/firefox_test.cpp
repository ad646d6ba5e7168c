#include "tests/core/features/study/web/browser/page_tests.h"

class FirefoxTest : public pantomo::test::PageTests {
    Q_OBJECT

public:
    FirefoxTest() : PageTests(pantomo::test::Browser::Engine::Firefox) {}
};

PANTOMO_TEST(FirefoxTest)
#include "firefox_test.moc"
