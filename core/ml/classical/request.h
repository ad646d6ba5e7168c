#pragma once

#include "core/base/files.h"
#include "core/base/progress.h"
#include "core/domain/mask.h"
#include "core/imaging/texture.h"
#include "core/ml/classical/networks.h"

#include <map>

namespace pantomo::caries {

/// The most teeth to learn from, since the SVM's memory grows with their square, and the most to score.
inline constexpr std::size_t mostTrainingTeeth = 4000;
inline constexpr std::size_t mostScoredTeeth = 50000;

struct LabelledTooth {
    Path file;
    Box box; ///< the tooth's in a radiograph; empty if the whole file shows one tooth
    bool carious = false;
    std::string patient; ///< empty if unknown. It may identify the patient.
    std::int64_t radiograph = 0;
    int number = 0;
    double weight = 1;            ///< how many of the project's teeth it stands for
    double modelProbability = -1; ///< the project's own prediction, if not negative
    double modelThreshold = 0;
    std::string name; ///< the radiograph's in its project, for errors
};

struct Sample {
    std::vector<LabelledTooth> teeth;
    /// By toothType(): what takes the log odds of caries from this sample's mix to that of the project's teeth.
    std::map<int, double> offsets;
    std::vector<std::string> caveats;
};

/// The same for a tooth and its mirror image: its FDI number on the patient's right.
int toothType(int number);

enum class Task {
    Evaluate, ///< cross-validate
    Fit,      ///< write a predictor
    Score,    ///< test a predictor
};

/// Work for pantomo-engine.
struct Request {
    Task task = Task::Evaluate;
    Sample sample;
    /// With none, those of the paper's eight whose weights can be had, or else the shipped classifier's trunk.
    std::vector<NetworkChoice> networks;
    Path weightsFolder; ///< searched first, for ID.safetensors and ID/model.safetensors
    Path cache;         ///< the folder for deep features; empty for none
    TextureSettings texture;
    int folds = 5;
    std::uint64_t seed = 1;
    std::string learner; ///< the one to fit, by its id; empty for the best
    Path predictor;
};

/// How long work speaks to its user.
struct Reporter {
    /// Begins a stage with this title.
    std::function<Progress(const std::string& title)> stage = [](const std::string&) { return noProgress; };
    /// One image was left out for this cause, and the work goes on.
    std::function<void(const std::string& cause)> failed = [](const std::string&) {};
};

/// Bytes, since paths need not be valid text.
std::string encode(const Request& request);
Request decodeRequest(std::string_view bytes);

} // namespace pantomo::caries
