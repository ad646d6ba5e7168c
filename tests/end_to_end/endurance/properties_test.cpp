#include "core/base/loose_text.h"
#include "core/base/random.h"
#include "core/domain/fdi.h"
#include "core/features/review/case_document.h"
#include "core/features/review/tooth_edits.h"
#include "core/features/study/ratings_table.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/annotations/rle.h"
#include "core/formats/annotations/yolo.h"
#include "core/formats/tables/csv.h"
#include "core/imaging/mask_image.h"
#include "core/stats/figures.h"
#include "core/stats/simulation.h"
#include "tests/support/project/sample_case.h"

using namespace pantomo;
using namespace pantomo::test;

namespace {

Mask anyMask(Random& random, cv::Size image) {
    const double density = random.uniform(0.2, 1.1);
    return maskWhere({0, 0, image.width, image.height},
                     [&](int x, int y) { return x + y == 0 || random.chance(density); });
}

cv::Size anySize(Random& random) {
    return {1 + static_cast<int>(random.below(24)), 1 + static_cast<int>(random.below(24))};
}

std::string anyText(Random& random) {
    static const std::vector<std::string> parts = {"a", "歯", ",", ";", "\"", "'", "=", "-", "\n", " x", "|", "1"};
    std::string text;
    for (std::size_t count = random.below(6); count > 0; --count)
        text += parts[random.below(parts.size())];
    return text + "z";
}

void anyEdit(Review& review, Random& random) {
    const auto anyTooth = [&] { return fdi::permanent()[random.below(32)]; };
    const int tooth = anyTooth();
    const Box box = sampleBox(tooth);
    const cv::Point2d middle(box.x + 20, box.y + 60);
    const cv::Point2d away(random.normal(0, 40), random.normal(0, 40));
    const std::array<std::function<void()>, 7> edits = {
        [&] { edits::renumber(review, tooth, anyTooth()); },
        [&] { edits::shiftRun(review, tooth, random.chance(0.5) ? 1 : -1); },
        [&] { edits::split(review, tooth, middle - away, middle + away); },
        [&] { edits::merge(review, tooth, anyTooth()); },
        [&] { edits::setOutline(review, tooth, {}); },
        [&] { edits::setOutline(review, tooth, edits::stroked({}, middle, middle + 5 * away, 6, true, {900, 400})); },
        [&] { review.verdicts[{tooth, "caries"}] = static_cast<Verdict>(random.below(3)); }};
    edits.at(random.below(edits.size()))();
}

/// Every reader's MCC against the majority and every kappa, by name.
std::map<std::string, double> figuresOf(const Ratings& ratings) {
    const Figures figures = computeFigures(ratings, {.resamples = 0});
    std::map<std::string, double> byName;
    for (std::size_t index = 0; index < ratings.conditions().size(); ++index)
        if (const auto kappa = figures.conditions[index].reliability.fleissKappa.value)
            byName[ratings.conditions()[index]] = *kappa;
    for (const auto& reader : figures.against(Standard::Majority).readers)
        if (reader.mean.value)
            byName[ratings.raters()[reader.rater].name] = *reader.mean.value;
    return byName;
}

} // namespace

/// What must hold for any input. Each row's name is its seed.
class PropertiesTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Random random_{0};

private slots:
    void initTestCase_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 12; ++seed)
            QTest::addRow("%d", seed) << seed;
    }

    void init() {
        QFETCH_GLOBAL(int, seed);
        random_ = Random(seed);
    }

    void masksSurviveRunLengths() {
        for (int round = 0; round < 50; ++round) {
            const cv::Size size = anySize(random_);
            const Mask mask = anyMask(random_, size);
            const std::string text = encodeRuns(mask.runs(size.width, size.height));
            QVERIFY(Mask::fromRuns(decodeRuns(text), size.width, size.height) == mask);
        }
    }

    void masksSurviveCocoAndYolo() {
        const cv::Size size = anySize(random_);
        Analysis analysis{size.width, size.height};
        std::string rows;
        for (const int number : {11, 12, 36, 48, 55}) {
            analysis.teeth.push_back({number, anyMask(random_, size)});
            rows += yoloRow(0, analysis.teeth.back().mask, YoloForm::Polygons, size);
        }
        CocoWriter writer(scratch_ / "coco.json");
        writer.add(scratch_ / "a.png", analysis);
        writer.save();
        QVERIFY(readCoco(scratch_ / "coco.json").at(0).analysis.teeth == analysis.teeth);
        writeFile(scratch_ / "a.txt", rows);
        QVERIFY(std::ranges::equal(readYoloShapes(scratch_ / "a.txt", {{"tooth"}}, size), analysis.teeth, {},
                                   &LabelledShape::mask, &Tooth::mask));
    }

    void textAndNumbersSurviveATable() {
        CsvWriter writer({"text", "number"});
        std::vector<std::pair<std::string, double>> rows(50);
        for (auto& [text, number] : rows) {
            text = 'a' + anyText(random_);
            number = random_.normal() * std::exp(random_.normal(0, 20));
            writer.row(text, number);
        }
        for (auto& [text, number] : std::vector(rows))
            writer.row(rows.emplace_back('=' + text, number).first, number);
        writeFile(scratch_ / "table.csv", writer.text());
        TableReader table(scratch_ / "table.csv", {{"text"}, {"number"}});
        for (const auto& [text, number] : rows) {
            QVERIFY(table.next());
            QCOMPARE(table.cell(0), text);
            QVERIFY(parseNumber(table.cell(1)) == number);
        }
        QVERIFY(!table.next());
    }

    void figuresDependOnNeitherRowOrderNorWhichAnswerIsOne() {
        const Ratings ratings = simulateRatings({.cases = 30,
                                                 .conditions = 3,
                                                 .modelConditions = 0,
                                                 .experts = 3 + static_cast<int>(random_.below(3)),
                                                 .prevalence = 0.3},
                                                random_.next());
        Ratings flipped = ratings;
        for (std::size_t rater = 0; rater < ratings.raters().size(); ++rater)
            for (std::size_t condition = 0; condition < 3; ++condition)
                for (std::size_t item = 0; item < 30; ++item)
                    flipped.setAnswer(rater, condition, item,
                                      toAnswer(ratings.answers(rater, condition)[item] == Answer::Absent));
        std::vector<std::string> lines;
        for (const QString& line : toQt(ratingsCsv(flipped)).split('\n'))
            lines.push_back(line.toStdString() + '\n');
        std::string table = std::exchange(lines[0], "");
        random_.shuffle(lines);
        for (const std::string& line : lines)
            table += line;
        writeFile(scratch_ / "ratings.csv", table);
        const auto expected = figuresOf(ratings);
        const auto found = figuresOf(readRatings(scratch_ / "ratings.csv"));
        QCOMPARE_GE(expected.size(), 8U);
        QCOMPARE(found.size(), expected.size());
        for (const auto& [name, value] : expected)
            QVERIFY2(std::abs(value) <= 1 && std::abs(found.at(name) - value) < 1e-12, name.c_str());
    }

    void editsAreOnDiskAndCanAllBeUndoneAndRedone() {
        SampleProject sample;
        CaseDocument document(sample.project, 1, "Ana");
        for (int step = 0; step < 20; ++step) {
            const Review before = document.review();
            try {
                document.edit("Edit", [&](Review& review) { anyEdit(review, random_); });
            } catch (const EditError&) {
                QVERIFY(document.review() == before);
            }
            QVERIFY(ReviewStore(sample.project).load(1, "Ana") == document.review());
        }
        const Review last = document.review();
        QVERIFY(last != Review());
        while (!document.undoAction().empty())
            document.undo();
        QVERIFY(ReviewStore(sample.project).load(1, "Ana") == Review());
        while (!document.redoAction().empty())
            document.redo();
        QVERIFY(ReviewStore(sample.project).load(1, "Ana") == last);
        QVERIFY(sample.cases.modelAnalysis(1) == sampleAnalysis());
    }
};

PANTOMO_TEST(PropertiesTest)
#include "properties_test.moc"
