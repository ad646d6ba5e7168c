#include "ui/shell/preferences.h"

#include "core/base/language.h"
#include "core/base/qt/convert.h"
#include "ui/common/theme.h"
#include "ui/shell/main_window.h"
#include "ui/shell/translator.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenu>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>
#include <QSettings>

namespace pantomo {
namespace {

constexpr const char* languageKey = "language";
constexpr const char* appearanceKey = "appearance";

/// The system's, unless the user has chosen one.
const Language& preferredLanguage() {
    std::vector<std::string> locales = {QSettings().value(languageKey).toString().toStdString()};
    for (const QString& locale : QLocale::system().uiLanguages())
        locales.push_back(locale.toStdString());
    return closestLanguage(locales);
}

void restart(AppContext& context) {
    const QStringList arguments =
        context.hasProject() ? QStringList(pathToQt(context.project().folder())) : QStringList();
    QApplication::closeAllWindows();
    if (std::ranges::any_of(QApplication::topLevelWidgets(), &QWidget::isVisible))
        return; // a window has refused
    qunsetenv(languageVariable);
    QProcess::startDetached(QApplication::applicationFilePath(), arguments);
}

void offerRestart(AppContext& context, QWidget* window) {
    const InLanguage chosen(preferredLanguage());
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Pantomo",
                                MainWindow::tr("The change applies when Pantomo starts again. Your work is saved; "
                                               "restarting stops anything that is running in the background."),
                                QMessageBox::NoButton, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->addButton(MainWindow::tr("Later"), QMessageBox::RejectRole);
    box->setDefaultButton(box->addButton(MainWindow::tr("Restart now"), QMessageBox::AcceptRole));
    QObject::connect(
        box->defaultButton(), &QPushButton::clicked, &context, [&context] { restart(context); }, Qt::QueuedConnection);
    box->open();
}

/// Each choice is its stored value and its text. The first is the default.
void addChoices(QMenu* menu, const char* key, const QList<std::pair<QString, QString>>& choices, AppContext& context,
                QWidget* window) {
    auto* group = new QActionGroup(menu);
    for (const auto& [value, text] : choices) {
        QAction* action = group->addAction(menu->addAction(text));
        action->setObjectName(QString(key) + '_' + value);
        action->setCheckable(true);
        action->setChecked(value == QSettings().value(key, choices.first().first));
        QObject::connect(action, &QAction::triggered, window, [key, value, &context, window] {
            QSettings().setValue(key, value);
            context.attempt([&] { offerRestart(context, window); });
        });
    }
}

} // namespace

void applyPreferences() {
    theme::apply(QSettings().value(appearanceKey) == "light" ? theme::Appearance::Light : theme::Appearance::Dark);
    speak(qEnvironmentVariableIsEmpty(languageVariable) ? preferredLanguage() : environmentLanguage());
}

QMenu* makeSettingsMenu(AppContext& context, QWidget* window) {
    auto* menu = new QMenu(MainWindow::tr("Sett&ings"), window);
    QList<std::pair<QString, QString>> choices = {{"system", MainWindow::tr("As the system")}};
    for (const Language& language : languages())
        choices.emplaceBack(language.id, language.name);
    addChoices(menu->addMenu(MainWindow::tr("&Language")), languageKey, choices, context, window);
    addChoices(menu->addMenu(MainWindow::tr("&Appearance")), appearanceKey,
               {{"dark", MainWindow::tr("&Dark, for a reading room")}, {"light", MainWindow::tr("&Light")}}, context,
               window);
    return menu;
}

} // namespace pantomo
