#include "core/formats/models/training_journal.h"

#include "core/formats/models/model_manifest.h"

#include <fstream>

namespace pantomo {

void appendToJournal(const Path& file, const JournalEntry& entry) {
    nlohmann::json line = {{"stage", entry.stage}, {"step", entry.step}, {"steps", entry.steps}, {"done", entry.done}};
    for (const auto& [key, value] :
         {std::pair("loss", entry.loss), {"mcc", entry.mcc}, {"seconds_left", entry.secondsLeft}})
        if (value)
            line[key] = *value;
    std::ofstream(file, std::ios::app | std::ios::binary) << line.dump() + '\n';
}

bool Journal::update() {
    const std::int64_t before = read_;
    std::ifstream stream(file_, std::ios::binary);
    stream.seekg(read_);
    for (std::string text; std::getline(stream, text) && !stream.eof();) {
        read_ += std::ssize(text) + 1;
        const nlohmann::json line = nlohmann::json::parse(text, nullptr, false);
        if (!figureIn(line, "step") || !figureIn(line, "steps") || !line.value("stage", nlohmann::json()).is_string())
            continue;
        latest_ = {line["stage"],
                   line["step"],
                   line["steps"],
                   figureIn(line, "loss"),
                   figureIn(line, "mcc"),
                   figureIn(line, "done").value_or(0),
                   figureIn(line, "seconds_left")};
        auto curves = std::ranges::find(stages_, latest_.stage, &Curves::stage);
        if (curves == stages_.end())
            curves = stages_.insert(curves, {latest_.stage, latest_.steps});
        if (latest_.loss)
            curves->loss[latest_.step] = *latest_.loss;
        if (latest_.mcc)
            curves->mcc[latest_.step] = *latest_.mcc;
    }
    return read_ != before;
}

} // namespace pantomo
