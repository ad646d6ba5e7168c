#include "ui/shell/welcome_page.h"

#include "core/base/qt/convert.h"
#include "core/project/storage/project.h"
#include "ui/common/action_button.h"
#include "ui/common/theme.h"
#include "ui/shell/opener.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QProgressBar>
#include <QPushButton>

namespace pantomo {
namespace {

/// A card with a button for each named action of the menu; the first is the primary one.
QWidget* makeCard(const QString& heading, const QString& text, const QMenu& menu, const QStringList& actionNames) {
    auto* card = new QFrame;
    theme::setRole(card, theme::Role::Card);
    card->setFixedWidth(290);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(18, 16, 18, 18);
    layout->setSpacing(10);
    layout->addWidget(theme::label(heading, theme::Role::Heading));
    QLabel* explanation = theme::label(text, theme::Role::Muted);
    explanation->setWordWrap(true);
    layout->addWidget(explanation);
    layout->addStretch();
    for (QAction* action : menu.actions()) {
        if (!actionNames.contains(action->objectName()))
            continue;
        QPushButton* button = buttonFor(action);
        button->setObjectName(action->objectName() + "Button");
        if (action->objectName() == actionNames.first())
            theme::setRole(button, theme::Role::Primary);

        layout->addWidget(button);
    }
    return card;
}

QWidget* makeDemoCard(const QMenu& menu, Opener& opener) {
    QWidget* card = makeCard(WelcomePage::tr("Try the demo"),
                             WelcomePage::tr("Synthetic radiographs, the shipped models' predictions on them, and a "
                                             "study with simulated readers that you can join."),
                             menu, {"openDemo"});
    auto* bar = new QProgressBar;
    bar->setFormat(WelcomePage::tr("Generating and analysing… %p%"));
    bar->setAccessibleName(WelcomePage::tr("Making the demo"));
    auto* layout = static_cast<QVBoxLayout*>(card->layout());
    layout->insertWidget(layout->count() - 1, bar);
    bar->hide();
    QObject::connect(&opener, &Opener::demoProgressed, bar, [bar](int done, int total) {
        bar->setVisible(total > 0);
        bar->setMaximum(total);
        bar->setValue(done);
    });
    return card;
}

QListWidget* makeRecentList(Opener& opener) {
    auto* list = new QListWidget;
    list->setAccessibleName(WelcomePage::tr("Recent projects"));
    list->setSpacing(3);
    list->setMaximumHeight(150);
    for (const QString& folder : Opener::recentProjects())
        if (Project::isProject(pathFromQt(folder)))
            list->addItem(folder);
    for (const auto signal : {&QListWidget::itemActivated, &QListWidget::itemClicked})
        QObject::connect(list, signal, &opener,
                         [&opener](QListWidgetItem* item) { opener.open({pathFromQt(item->text())}); });
    return list;
}

} // namespace

WelcomePage::WelcomePage(const QMenu& fileMenu, Opener& opener) {
    auto* cards = new QHBoxLayout;
    cards->setSpacing(14);
    cards->addWidget(makeDemoCard(fileMenu, opener));
    cards->addWidget(
        makeCard(tr("Read a radiograph"),
                 tr("Drop a panoramic radiograph or a folder on this window: DICOM, PNG, JPEG, TIFF or BMP. It is "
                    "analysed on this computer, and a copy is kept in the project “My radiographs”."),
                 fileMenu, {"openFiles", "openFolder"}));
    cards->addWidget(makeCard(tr("Label for a study"),
                              tr("Open the file that the study's coordinator sent you. Your answers are saved into it, "
                                 "so send the same file back."),
                              fileMenu, {"openPackage"}));
    cards->addWidget(makeCard(tr("Run a study"),
                              tr("A project is a folder with your radiographs, corrections, readers and answers. "
                                 "Everything is saved as you work."),
                              fileMenu, {"newProject", "openProject"}));

    auto* column = new QVBoxLayout;
    column->setSpacing(10);
    column->addStretch(2);
    column->addWidget(theme::label("Pantomo", theme::Role::Title));
    column->addWidget(theme::label(tr("Numbered teeth, predicted conditions and blinded reader studies for dental "
                                      "panoramic radiographs."),
                                   theme::Role::Muted));
    column->addSpacing(12);
    column->addLayout(cards);
    QListWidget* recent = makeRecentList(opener);
    if (recent->count() > 0) {
        column->addSpacing(12);
        column->addWidget(theme::label(tr("Recent projects"), theme::Role::Heading));
    }
    column->addWidget(recent);
    if (recent->count() == 0)
        recent->hide();
    column->addStretch(3);

    auto* layout = new QHBoxLayout(this);
    layout->addStretch(1);
    layout->addLayout(column);
    layout->addStretch(1);
}

} // namespace pantomo
