#include "core/base/output.h"
#include "tests/support/test.h"

using namespace pantomo;

class OutputTest : public QObject {
    Q_OBJECT

    std::optional<test::Scratch> scratch_;

    Path getPath(std::string_view relative = {}) const { return *scratch_ / "out" / toPath(relative); }
    std::string readOutput(std::string_view relative) const { return readFile(getPath(relative), mebibyte); }

    /// Returns the error text, or an empty string.
    QString exportFiles(const std::map<std::string, std::string>& files,
                        const OutputOrigin& origin = {"set", "a"}) const {
        return test::errorOf([&] {
            OutputDirectory output(getPath(), origin);
            for (const auto& [relative, bytes] : files)
                output.write(relative, bytes);
            output.commit();
        });
    }

private slots:
    void init() { scratch_.emplace(); }

    void secondExportRemovesOnlyTheFirstExportsFiles() {
        QCOMPARE(exportFiles({{"train/1.txt", "one"}, {"data.yaml", "old"}}), "");
        writeFile(getPath("notes.txt"), "mine");
        QCOMPARE(exportFiles({{"test/1.txt", "one"}, {"data.yaml", "new"}}), "");
        QVERIFY(!exists(getPath("train")));
        QCOMPARE(readOutput("test/1.txt") + readOutput("data.yaml") + readOutput("notes.txt"), "onenewmine");
    }

    void editedFileIsNeverReplacedOrRemoved() {
        exportFiles({{"a.txt", "one"}, {"b.txt", "two"}});
        writeFile(getPath("a.txt"), "0ne");
        PANTOMO_VERIFY_CONTAINS(exportFiles({{"b.txt", "changed"}}), "a.txt: this file has been edited");
        QCOMPARE(readOutput("a.txt") + readOutput("b.txt"), "0netwo");
    }

    void filesOfOtherSourcesAreNeverReplaced() {
        exportFiles({{"a.txt", "one"}});
        PANTOMO_VERIFY_CONTAINS(exportFiles({{"a.txt", "two"}}, {"set", "b"}), "another project");
        PANTOMO_VERIFY_CONTAINS(exportFiles({{"0.txt", "new"}, {"a.txt", "two"}}, {"other", "a"}),
                                "not an earlier output");
        QCOMPARE(readOutput("a.txt"), "one");
        QVERIFY(!exists(getPath("0.txt")));
    }

    void uncommittedExportChangesNothing() {
        exportFiles({{"a.txt", "one"}});
        OutputDirectory(getPath(), {"set", "a"}).write("a.txt", "two");
        QCOMPARE(readOutput("a.txt"), "one");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(getPath()), {}), 2); // with the manifests
    }

    void identifiedAndDeIdentifiedOutputsDoNotMix() {
        exportFiles({{"Maria.png", "x"}}, {"set", "a", Privacy::Identified});
        PANTOMO_VERIFY_CONTAINS(exportFiles({{"b.csv", "x"}}, {"table", "a", Privacy::DeIdentified}),
                                "identify patients");
        QCOMPARE(exportFiles({{"1.png", "x"}}, {"set", "a", Privacy::DeIdentified}), "");
        for (const auto& entry : std::filesystem::recursive_directory_iterator(getPath()))
            QVERIFY(entry.is_directory() ||
                    !(toUtf8(entry.path()) + readFile(entry.path(), mebibyte)).contains("Maria"));
        PANTOMO_VERIFY_CONTAINS(
            test::errorOf([&] { const OutputFile file(getPath("Maria.pdf"), {"pdf", "a", Privacy::Identified}); }),
            "holds a de-identified export");
    }

    void manifestCannotRemoveFilesOutsideItsDirectory() {
        exportFiles({{"aaaaaaa.txt", "one"}});
        writeFile(*scratch_ / "aaaa.txt", "one");
        for (const auto& entry : std::filesystem::recursive_directory_iterator(getPath(outputManifestDirectory)))
            if (entry.is_regular_file())
                writeFile(entry.path(),
                          toQt(readFile(entry.path(), mebibyte)).replace("aaaaaaa", "../aaaa").toStdString());
        QCOMPARE(exportFiles({{"b.txt", "two"}}), "");
        QVERIFY(exists(*scratch_ / "aaaa.txt"));
    }

    void singleFileReplacesOnlyItsEarlierVersion() {
        create_directory(getPath());
        const auto write = [this](const char* name, const char* kind, const char* bytes) {
            return test::errorOf([&] { OutputFile(getPath(name), {kind}).write(bytes); });
        };
        writeFile(getPath("empty.json"), "");
        writeFile(getPath("foreign.json"), "mine");
        QCOMPARE(write("empty.json", "coco", "one"), "");
        QCOMPARE(write("empty.json", "coco", "two"), "");
        PANTOMO_VERIFY_CONTAINS(write("empty.json", "model", "three"), "another kind (coco)");
        PANTOMO_VERIFY_CONTAINS(write("foreign.json", "coco", "three"), "not an earlier output");
        PANTOMO_VERIFY_CONTAINS(write("missing/a.json", "coco", "three"), "cannot be written");
        QCOMPARE(readOutput("empty.json") + readOutput("foreign.json"), "twomine");
        QCOMPARE(write("/dev/null", "coco", "one"), "");
    }
};

PANTOMO_TEST(OutputTest)
#include "output_test.moc"
