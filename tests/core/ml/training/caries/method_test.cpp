#include "core/base/ids.h"
#include "core/features/caries/sampling.h"
#include "core/features/caries/summary_json.h"
#include "core/ml/classical/caveats.h"
#include "core/ml/inference/caries/pipeline.h"
#include "core/ml/training/caries/cross_validation.h"
#include "tests/support/caries_teeth.h"

#include <set>

using namespace pantomo;
using namespace pantomo::caries;

class MethodTest : public QObject {
    Q_OBJECT

    static Labels alternating(int count) {
        Labels labels(count);
        std::ranges::generate(labels, [index = 0]() mutable { return toAnswer(index++ % 2 == 1); });
        return labels;
    }
    static cv::Mat noise(int rows, int columns, int seed) {
        cv::Mat values(rows, columns, CV_32F);
        cv::RNG(seed).fill(values, cv::RNG::NORMAL, 0, 1);
        return values;
    }
    /// Of 100 teeth, the odd ones carious, in five folds of 20 in a row.
    static Summary crossValidated(const std::vector<cv::Mat>& networks, const cv::Mat& texture) {
        Evaluation evaluation{.folds = 5};
        for (int tooth = 0; tooth < 100; ++tooth)
            evaluation.teeth.push_back({tooth + 1, tooth % 2 == 1, tooth, tooth / 20});
        std::vector<NetworkFeatures> features;
        features.reserve(networks.size());
        for (const cv::Mat& deep : networks)
            features.push_back({parseNetwork(caries::networks()[features.size()].id), deep, fuse(deep, texture)});
        crossValidate(evaluation, texture, features);
        return summarise(evaluation);
    }
    static cv::Mat telling(cv::Mat values) {
        for (int row = 1; row < values.rows; row += 2)
            values.row(row) += 2;
        return values;
    }

private slots:
    void textureMatchesScikitImageAndMahotas() {
        for (const nlohmann::json& one : test::expected("texture")) {
            const TextureFeatures features = textureFeatures(test::pattern(61, 45), {one["levels"], one["distance"]});
            const std::vector<double> wanted = one["features"];
            for (std::size_t index = 0; index < features.size(); ++index)
                PANTOMO_VERIFY_NEAR(features[index], wanted.at(index), 1e-8 * std::abs(wanted[index]));
        }
    }

    void textureOfABlankImageIsDefined() {
        const TextureFeatures features = textureFeatures(cv::Mat(20, 10, CV_8U, cv::Scalar(255)));
        const TextureFeatures wanted = {255, 0, 64 * 64, 0, 1, 0, 0, 0, 1, 0, 128, 0, 0, 0};
        for (std::size_t index = 0; index < features.size(); ++index)
            PANTOMO_VERIFY_NEAR(features[index], wanted[index], 1e-12);
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { textureFeatures(test::pattern(1, 40)); }), "more than 1 x 1");
    }

    void classifiersMatchScikitLearn() {
        const cv::Mat raw = cv::Mat(test::expected("features").get<std::vector<float>>(), true).reshape(1, 80);
        const cv::Mat features = Scaling::of(raw.rowRange(0, 60))(raw);
        const std::map<Learner, Setting> settings = {
            {Learner::Svm, {2, 0.25}}, {Learner::Neighbours, {7}}, {Learner::Tree, {2}}, {Learner::Bayes, {0.1}}};
        for (const auto& [learner, setting] : settings) {
            const Fitted fitted = fit(learner, setting, features.rowRange(0, 60), alternating(60), 1);
            QVERIFY(fitted.suits(5));
            const Scores scores = fitted.score(features.rowRange(60, 80));
            const Scores wanted = test::expected("scores")[idOf(learner, learnerIds())];
            for (std::size_t tooth = 0; tooth < wanted.size(); ++tooth) // LIBSVM stops at a gradient of 0.001
                PANTOMO_VERIFY_NEAR(scores[tooth], wanted[tooth], learner == Learner::Svm ? 2e-3 : 1e-5);
        }
    }

    void measuresMatchScikitLearn() {
        Evaluation evaluation{.folds = 2,
                              .methods = {{Method::Role::Selected, "", "", test::expected("probabilities")}}};
        for (int tooth = 0; tooth < 80; ++tooth) {
            evaluation.teeth.push_back({tooth + 1, tooth % 2 == 1, tooth, tooth / 60});
            evaluation.methods[0].calls.push_back(evaluation.methods[0].probabilities[tooth] >= 0.6);
        }
        const Performance performance = summarise(evaluation).performances.front();
        const std::vector<std::map<std::string, double>> wanted = test::expected("measures");
        for (int measure = 0; measure < measureCount; ++measure) {
            const std::string& id = measureIds()[measure];
            PANTOMO_VERIFY_NEAR(*performance.folds[1][measure], wanted[1].at(id), 1e-12);
            const Estimate& mean = performance.means[measure];
            PANTOMO_VERIFY_NEAR(*mean.value, (wanted[0].at(id) + wanted[1].at(id)) / 2, 1e-12);
            QVERIFY(mean.interval->low < *mean.value && *mean.value < mean.interval->high);
        }

        evaluation.methods[0].calls.assign(80, false);
        const auto printed = nlohmann::json::parse(summaryJson(summarise(evaluation)))["selected"];
        QVERIFY(printed["ppv"].is_null());
        QVERIFY(printed["mcc"] == 0);
    }

    void meanCurveAveragesSensitivities() {
        const std::vector<RocPoint> mean = meanCurve({{{{0, 0}, {0, 1}, {1, 1}}}, {{{0, 0}, {1, 1}}}, {}});
        QCOMPARE(mean[1].sensitivity, 0.5);
        QCOMPARE(mean[51].sensitivity, 0.75);
        QCOMPARE(mean.back().sensitivity, 1.0);
    }

    void foldsAreTrueFifthsThatKeepPatientsTogether() {
        Labels labels(533, Answer::Absent);
        std::fill_n(labels.begin(), 229, Answer::Present);
        std::vector<int> patients(533);
        std::ranges::generate(patients, [random = Random(3)]() mutable { return random.below(300); });
        const std::vector<int> folds = dealFolds(labels, patients, 5, 1);
        std::map<int, std::set<int>> foldsOfPatient;
        for (std::size_t tooth = 0; tooth < folds.size(); ++tooth)
            foldsOfPatient[patients[tooth]].insert(folds[tooth]);
        QVERIFY(std::ranges::all_of(foldsOfPatient, [](const auto& entry) { return entry.second.size() == 1; }));
        for (int fold = 0; fold < 5; ++fold) {
            const Labels tested = pick(labels, splitAt(folds, fold).testing);
            PANTOMO_VERIFY_NEAR(std::ranges::count(tested, Answer::Present), 229 / 5.0, 1);
            PANTOMO_VERIFY_NEAR(std::ranges::count(tested, Answer::Absent), 304 / 5.0, 1);
        }
        QVERIFY(folds != dealFolds(labels, patients, 5, 2));
    }

    void refusesOneClassAndTooFewPatients() {
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { dealFolds(Labels(3, Answer::Absent), {0, 1, 2}, 3, 1); }),
                                "0 carious and 3 sound");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([] { dealFolds(alternating(6), {0, 1, 2, 3, 4, 3}, 3, 1); }),
                                "2 with a carious tooth");
    }

    void everyTrainingFoldFindsTheNetworkThatTells() {
        const cv::Mat constant(100, 3, CV_32F, cv::Scalar(0.1));
        const Summary summary = crossValidated({noise(100, 8, 1), telling(noise(100, 8, 2))}, constant);
        for (const Performance* classifier : summary.withRole(Method::Role::Classifier)) {
            QCOMPARE_GT(*classifier->means[Accuracy].value, 0.85);
            for (const std::string& choice : classifier->method.choices)
                QVERIFY(choice.starts_with("GoogLeNet"));
        }
        QCOMPARE(*summary.withRole(Method::Role::Texture)[0]->means[Auc].value, 0.5);
    }

    void showsWhatFusionAdds() {
        const Summary summary = crossValidated({noise(100, 4, 1)}, telling(noise(100, 4, 2)));
        QCOMPARE_GT(summary.withRole(Method::Role::Fused)[0]->gains[Auc].interval->low, 0.2);
    }

    void aTestedToothHasNoPartInAnyChoice() {
        const cv::Mat first = noise(100, 6, 1);
        const std::vector<cv::Mat> networks = {first, noise(100, 6, 2)};
        const Summary before = crossValidated(networks, noise(100, 2, 3));
        telling(first.rowRange(0, 18)) *= 50;
        const Summary after = crossValidated(networks, noise(100, 2, 3));
        for (std::size_t index = 0; index < before.performances.size(); ++index) {
            const Method& method = before.performances[index].method;
            QCOMPARE(after.performances[index].method.choices[0], method.choices[0]);
            PANTOMO_VERIFY_NEAR(after.performances[index].method.probabilities[19], method.probabilities[19], 1e-6);
        }
        QVERIFY(mainMethod(after).probabilities != mainMethod(before).probabilities);
    }

    void soundTeethAreMatchedByType() {
        Sample all;
        for (int patient = 0; patient < 200; ++patient)
            for (const auto& [number, every] : {std::pair(36, 5), {46, 10}, {14, 10}, {11, 1000}})
                all.teeth.push_back({.carious = patient % every == 1 && number != 11, .number = number});
        const Sample sample = matchedSample(all, 0, 120, 1);
        std::map<std::pair<int, bool>, int> counts;
        double weights = 0;
        for (const LabelledTooth& tooth : sample.teeth) {
            ++counts[{toothType(tooth.number), tooth.carious}];
            weights += tooth.weight;
        }
        const decltype(counts) wanted = {{{14, true}, 20}, {{14, false}, 30}, {{46, true}, 60}, {{46, false}, 90}};
        QCOMPARE(counts, wanted);
        QCOMPARE(weights, 600.0);
        QCOMPARE(sample.offsets.at(46), std::log(60.5 / 340.5 * 120 / 80));
        QCOMPARE(matchedSample(all, 40, 0, 1).teeth.size(), std::size_t{40 + 53});
        PANTOMO_VERIFY_CONTAINS(toQt(describeCaveats(matchedSample(all, 0, 600, 1).caveats).back()), "110 sound teeth");
        PANTOMO_VERIFY_CONTAINS(test::errorOf([&] { matchedSample(all, 81, 0, 1); }), "only 80 are available");
    }
};

PANTOMO_TEST(MethodTest)
#include "method_test.moc"
