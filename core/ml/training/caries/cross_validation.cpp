#include "core/ml/training/caries/cross_validation.h"

#include "core/base/ids.h"
#include "core/base/language.h"
#include "core/ml/inference/caries/in_parallel.h"
#include "core/ml/inference/caries/pipeline.h"
#include "core/ml/training/caries/stopwatch.h"

namespace pantomo::caries {
namespace {

/// One classifier on one set of features, learnt without one fold and tested on it.
struct Trial {
    Learner learner = Learner::Svm;
    cv::Mat features;
    const NetworkChoice* network = nullptr;
    int fold = 0;

    double merit = 0;
    std::string setting;
    Scores probabilities;
    double threshold = 0;
    double training = 0; ///< seconds, as is the next
    double predicting = 0;
};

class CrossValidation {
public:
    explicit CrossValidation(Evaluation& evaluation) : evaluation_(evaluation) {
        for (const TestedTooth& tooth : evaluation.teeth) {
            labels_.push_back(toAnswer(tooth.carious));
            patients_.push_back(tooth.patient);
            folds_.push_back(tooth.fold);
        }
    }

    void run(std::vector<Trial>& trials, const Progress& progress) {
        Stopwatch clock;
        inParallel(trials.size(), [&](std::size_t index) { run(trials[index]); }, progress);
        double training = 0;
        double predicting = 0;
        for (const Trial& trial : trials) {
            training += trial.training;
            predicting += trial.predicting;
        }
        const double share = clock.lap() / (training + predicting); // the threads' time is more than the clock's
        evaluation_.times.training += share * training;
        evaluation_.times.predicting += share * predicting;
    }

    /// A method made of one trial for each fold.
    void add(Method method, const std::function<const Trial&(int fold)>& trialOf) {
        const InLanguage english;
        method.probabilities.resize(labels_.size());
        method.calls.resize(labels_.size());
        for (int fold = 0; fold < evaluation_.folds; ++fold) {
            const Trial& trial = trialOf(fold);
            auto probability = trial.probabilities.begin();
            for (const int tooth : splitAt(folds_, fold).testing) {
                method.probabilities[tooth] = *probability;
                method.calls[tooth] = *probability++ >= trial.threshold;
            }
            std::vector<std::string> choices = {trial.setting};
            if (method.role == Method::Role::Selected)
                choices.insert(choices.begin(), describe(trial.learner));
            if (method.role == Method::Role::Selected || method.role == Method::Role::Classifier)
                choices.insert(choices.begin(), describe(*trial.network));
            method.choices.push_back(joined(choices));
        }
        evaluation_.methods.push_back(std::move(method));
    }

private:
    void run(Trial& trial) const {
        const InLanguage english;
        Stopwatch clock;
        const auto [training, testing] = splitAt(folds_, trial.fold);
        const Pipeline pipeline = learn(trial.learner, pickRows(trial.features, training), pick(labels_, training),
                                        pick(patients_, training), evaluation_.seed);
        trial.training = clock.lap();
        trial.merit = pipeline.merit;
        trial.setting = describe(trial.learner, pipeline.fitted.setting);
        trial.threshold = pipeline.calibration.threshold;
        for (const double score : pipeline.score(pickRows(trial.features, testing)))
            trial.probabilities.push_back(pipeline.calibration.probability(score));
        trial.predicting = clock.lap();
    }

    Evaluation& evaluation_;
    Labels labels_;
    std::vector<int> patients_;
    std::vector<int> folds_;
};

} // namespace

void crossValidate(Evaluation& evaluation, const cv::Mat& texture, const std::vector<NetworkFeatures>& networks,
                   const Progress& progress) {
    using Role = Method::Role;
    const int folds = evaluation.folds;
    CrossValidation validation(evaluation);

    // Row 0 is texture alone, and each network has a deep and a fused row. A row has a trial for each fold.
    std::vector<Trial> svms;
    const auto addRow = [&](const cv::Mat& features, const NetworkChoice* network) {
        for (int fold = 0; fold < folds; ++fold)
            svms.push_back({Learner::Svm, features, network, fold});
    };
    addRow(texture, nullptr);
    for (const NetworkFeatures& one : networks) {
        addRow(one.deep, &one.network);
        addRow(one.fused, &one.network);
    }
    const std::size_t learners = learnerIds().size();
    const std::size_t total = svms.size() + (learners - 1) * folds;
    validation.run(svms, [&](std::size_t done, std::size_t) { progress(done, total); });
    std::vector<const Trial*> bestFused(folds);
    for (std::size_t row = 0; row * folds < svms.size(); ++row) {
        const Trial* trials = &svms[row * folds];
        const bool fused = row > 0 && row % 2 == 0;
        validation.add(
            row == 0 ? Method{Role::Texture}
                     : Method{fused ? Role::Fused : Role::Deep, describe(*trials->network), trials->network->layer},
            [&](int fold) -> const Trial& { return trials[fold]; });
        for (int fold = 0; fused && fold < folds; ++fold)
            if (bestFused[fold] == nullptr || trials[fold].merit > bestFused[fold]->merit)
                bestFused[fold] = &trials[fold];
    }

    // The slowest come first, so that no thread ends long after the others.
    std::vector<Trial> others;
    for (std::size_t learner = learners - 1; learner > 0; --learner)
        for (const Trial* best : bestFused)
            others.push_back({static_cast<Learner>(learner), best->features, best->network, best->fold});
    validation.run(others, [&](std::size_t done, std::size_t) { progress(svms.size() + done, total); });
    std::vector<const Trial*> selected = bestFused;
    for (std::size_t learner = 0; learner < learners; ++learner) {
        validation.add({Role::Classifier, learnerIds()[learner]}, [&](int fold) -> const Trial& {
            const Trial& trial = learner == 0 ? *bestFused[fold] : others[(learners - 1 - learner) * folds + fold];
            if (trial.merit > selected[fold]->merit)
                selected[fold] = &trial;
            return trial;
        });
    }
    validation.add({Role::Selected}, [&](int fold) -> const Trial& { return *selected[fold]; });
}

} // namespace pantomo::caries
