#include "ui/shell/translator.h"

#include "core/base/language.h"
#include "core/base/qt/convert.h"

#include <QCoreApplication>
#include <QTranslator>

namespace pantomo {
namespace {

/// Answers for Qt's classes from Qt's catalogue, and for all others from Pantomo's, which has no class contexts.
class Translator : public QTranslator {
public:
    using QTranslator::QTranslator;

    bool isEmpty() const override { return false; }

    QString translate(const char* context, const char* text, const char* hint, int count) const override {
        if (QString own = QTranslator::translate(context, text, hint, count); !own.isEmpty())
            return own;
        const std::string* found = currentCatalogue().find(text, hint != nullptr ? hint : "");
        return found != nullptr && qstrcmp(context, "QShortcut") != 0 ? toQt(*found) : QString();
    }
};

} // namespace

void speak(const Language& language) {
    useLanguage(language);
    qputenv(languageVariable, language.id);
    delete qApp->findChild<QTranslator*>(Qt::FindDirectChildrenOnly);
    auto* translator = new Translator(qApp);
    std::ignore =
        translator->load(QString("qtbase_") + language.id, pathToQt(translationsFolder())); // none for English
    QCoreApplication::installTranslator(translator);
}

} // namespace pantomo
