#include "ui/shell/help_window.h"

#include "core/base/installation.h"
#include "core/base/message.h"
#include "core/base/qt/convert.h"

#include <QBoxLayout>
#include <QDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QTextBrowser>

namespace pantomo {
namespace {

class ManualBrowser : public QTextBrowser {
public:
    static constexpr int maxImageWidth = 840;

    /// Scales screenshots down to the width of the page.
    QVariant loadResource(int type, const QUrl& name) override {
        if (type != QTextDocument::ImageResource)
            return QTextBrowser::loadResource(type, name);
        QImage image(source().resolved(name).toLocalFile());
        image.setDevicePixelRatio(std::max(1.0, static_cast<double>(image.width()) / maxImageWidth));
        return image;
    }
};

} // namespace

void showManual(QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setObjectName("manual");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(toQt(message("Pantomo manual")));
    auto* browser = new ManualBrowser;
    browser->setAccessibleName(dialog->windowTitle());
    browser->setOpenExternalLinks(true);
    browser->document()->setDocumentMargin(20);
    browser->setSource(QUrl::fromLocalFile(
        pathToQt(programPath("pantomo").parent_path().parent_path() / "share/doc/pantomo/docs/index.md")));

    auto* back = new QPushButton(toQt(message("Back")));
    auto* contents = new QPushButton(toQt(message("Contents")));
    auto* search = new QLineEdit;
    search->setPlaceholderText(toQt(message("Find on this page")));
    search->setAccessibleName(search->placeholderText());
    back->setEnabled(false);
    QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QWidget::setEnabled);
    QObject::connect(back, &QPushButton::clicked, browser, &QTextBrowser::backward);
    QObject::connect(contents, &QPushButton::clicked, browser, &QTextBrowser::home);
    QObject::connect(search, &QLineEdit::returnPressed, browser, [browser, search] {
        if (browser->find(search->text()))
            return;
        browser->moveCursor(QTextCursor::Start);
        browser->find(search->text());
    });

    auto* controls = new QHBoxLayout;
    for (QPushButton* button : {back, contents}) {
        button->setAutoDefault(false);
        controls->addWidget(button);
    }
    controls->addWidget(search, 1);
    auto* layout = new QVBoxLayout(dialog);
    layout->addLayout(controls);
    layout->addWidget(browser);
    dialog->resize(ManualBrowser::maxImageWidth + 100, 700);
    dialog->show();
}

} // namespace pantomo
