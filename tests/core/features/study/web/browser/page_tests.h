#pragma once

#include "tests/support/web/browser.h"
#include "tests/support/web/web_fixture.h"

namespace pantomo::test {

/// The reading page in a real browser. Each engine has a subclass.
class PageTests : public QObject {
    Q_OBJECT

protected:
    explicit PageTests(Browser::Engine engine) : engine_(engine) {}

private slots:
    void initTestCase();
    void init();
    void cleanup();
    void cleanupTestCase();

    void givesSameMetricsAsDesktop_data();
    void givesSameMetricsAsDesktop();
    void keepsAnswersWhileServerIsDown();
    void warnsWithoutStorageAndResumesFromFile();
    void showsNamesAsTextInEveryLanguage();
    void decodes16BitImageAndAdjustsView();
    void recordsGradesAndConfidenceWithAid();
    void recordsWholeRadiograph();
    void practiceRepeatsMissedCase();
    void readsOverTls();
    void embedsSharedWholeImageOnce();
    void fitsEveryViewport();

private:
    /// Writes the reader's package and returns its URL.
    std::string writePackageUrl(Study& study, const std::string& readerName);
    void waitForCase(const std::string& heading);
    /// `answers` as encodeAnswers() spells them; it then confirms.
    void enterAnswers(const std::string& answers, bool usesTouch);
    Path downloadAnswers(const std::string& readerName);

    Browser::Engine engine_;
    std::unique_ptr<Browser> browser_;
    std::unique_ptr<WebFixture> fixture_;
};

} // namespace pantomo::test
