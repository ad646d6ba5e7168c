#pragma once

#include "core/base/files.h"
#include "core/base/qt/convert.h"

#include <QTemporaryDir>
#include <QTest>
#include <functional>

namespace pantomo::test {

/// Makes a Qt Test class runnable as `test-FOLDER FILE_STEM [QTEST_ARGS]`. See PANTOMO_TEST.
class Registration {
public:
    Registration(const char* file, QObject* (*make)());
};

/// A path in the source tree.
Path sourcePath(std::string_view relative);

/// A path under the data folder, which is $PANTOMO_DATA or else ../shared/data beside the source tree.
Path dataPath(std::string_view relative = {});

/// A folder that is deleted with the object.
class Scratch {
public:
    Path operator/(std::string_view name) const { return pathFromQt(folder_.path()) / toPath(name); }

private:
    QTemporaryDir folder_;
};

/// The text of the exception that `action` throws, or nothing.
QString errorOf(const std::function<void()>& action);

struct Outcome {
    int status = -1;
    QByteArray output;
    QString errors;
};

/// Runs pantomo-cli to its end. The test's CMakeLists.txt must say NEEDS pantomo-cli.
Outcome runCli(const QStringList& arguments);

/// Has CTest report the whole file as skipped.
void markSkipped();

} // namespace pantomo::test

/// Ends each *_test.cpp, before its #include "*_test.moc".
#define PANTOMO_TEST(Class)                                                                                            \
    static const pantomo::test::Registration registration##Class(                                                      \
        __FILE__, []() -> QObject* { return std::make_unique<Class>().release(); });

/// Goes in initTestCase() of a file whose tests need the data folder. Keep such tests in files of their own.
#define PANTOMO_NEEDS_DATA()                                                                                           \
    do {                                                                                                               \
        if (!std::filesystem::exists(pantomo::test::dataPath())) {                                                     \
            pantomo::test::markSkipped();                                                                              \
            QSKIP("Skipped: the data folder is absent. Set PANTOMO_DATA to run this test.");                           \
        }                                                                                                              \
    } while (false)

#define PANTOMO_VERIFY_CONTAINS(text, part)                                                                            \
    do {                                                                                                               \
        const QString whole = QString().append(text);                                                                  \
        QVERIFY2(whole.contains(part), qPrintable("the text is: " + whole));                                           \
    } while (false)
