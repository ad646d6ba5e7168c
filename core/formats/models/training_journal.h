#pragma once

#include "core/base/files.h"

#include <map>
#include <optional>
#include <vector>

namespace pantomo {

/// One line of a run's journal, which is a file of JSON lines that only grows.
struct JournalEntry {
    std::string stage; ///< one network's training, such as "more-imagenet"
    int step = 0;
    int steps = 0;
    std::optional<double> loss;
    std::optional<double> mcc; ///< on the validation split, as a mean over the network's conditions
    double done = 0;           ///< of the whole run, from 0 to 1
    std::optional<double> secondsLeft;
};

void appendToJournal(const Path& file, const JournalEntry& entry);

/// Follows a journal while another process writes it.
class Journal {
public:
    /// Values by step. A resumed run repeats some steps, and the later line counts.
    struct Curves {
        std::string stage;
        int steps = 0;
        std::map<int, double> loss;
        std::map<int, double> mcc;
    };

    explicit Journal(Path file = {}) : file_(std::move(file)) {}

    /// Reads the lines that were added, and says whether there were any. It skips one that a kill has torn.
    bool update();
    const std::vector<Curves>& stages() const { return stages_; }
    const JournalEntry& latest() const { return latest_; }

private:
    Path file_;
    std::int64_t read_ = 0;
    std::vector<Curves> stages_;
    JournalEntry latest_;
};

} // namespace pantomo
