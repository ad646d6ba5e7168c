#include "core/formats/models/analysis_journal.h"

#include "core/base/folder_walk.h"
#include "core/base/message.h"
#include "core/formats/models/engine_messages.h"

#include <format>
#include <random>

namespace pantomo {

AnalysisJournal::AnalysisJournal(Path directory, std::string modelId)
    : directory_(std::move(directory)), modelId_(std::move(modelId)) {
    createPrivateDirectory(directory_);
    remove(directory_ / "merging"); // left by a run that was killed while it merged
    readIndex();
}

std::string AnalysisJournal::computeKey(const Path& image) const {
    const auto [entry, isNew] = keys_.try_emplace(image);
    if (isNew) {
        std::error_code unreadable; // analysing it reports the cause
        const std::string identity =
            std::format("{}\n{}\n{}\n{}", modelId_, toUtf8(absolute(image)), file_size(image, unreadable),
                        last_write_time(image, unreadable).time_since_epoch().count());
        entry->second = std::format("{:016x}", std::hash<std::string>()(identity));
    }
    return entry->second;
}

void AnalysisJournal::readIndex() {
    files_ = filesUnder(directory_, [](const Path& file) { return file.extension() == ".jsonl"; });
    locations_.clear();
    for (std::size_t index = 0; index < files_.size(); ++index) {
        std::ifstream stream(files_[index], std::ios::binary);
        std::streamoff offset = 0;
        // A line without its line feed was cut by a kill or is still being written, and a power failure leaves zeros.
        for (std::string line; std::getline(stream, line) && !stream.eof(); offset += std::ssize(line) + 1)
            if (const std::size_t tab = line.find('\t'); tab != std::string::npos && !line.contains('\0'))
                locations_[line.substr(0, tab)] = {index, offset + static_cast<std::streamoff>(tab) + 1};
    }
}

void AnalysisJournal::append(const Path& image, const Record& record) {
    if (!output_.is_open())
        output_.open(directory_ / std::format("{:08x}.jsonl", std::random_device()()), std::ios::binary);
    const nlohmann::json line = {
        {"analysis", record.analysis ? engine::encodeReply(*record.analysis) : nlohmann::json()},
        {"error", record.error},
        {"mirrored", record.isMirrored},
        {"digest", record.digest}};
    output_ << computeKey(image) << '\t' << line.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n'
            << std::flush;
    if (!output_)
        throw Error("%1: cannot be written: %2", directory_, std::generic_category().message(errno));
}

AnalysisJournal::Record AnalysisJournal::read(const Path& image) const {
    const auto& [index, offset] = locations_.at(computeKey(image));
    std::ifstream stream(files_[index], std::ios::binary);
    std::string text;
    std::getline(stream.seekg(offset), text);
    const nlohmann::json line = nlohmann::json::parse(text, nullptr, false);
    if (!line.contains("analysis"))
        throw Error("%1: the results of the interrupted run are damaged; delete this directory", directory_);
    return {line["analysis"].is_null() ? std::nullopt : std::optional(engine::decodeAnalysis(line["analysis"])),
            line.at("error"), line.at("mirrored"), line.at("digest")};
}

void AnalysisJournal::finish(const std::vector<Path>& images, const std::function<void()>& merge) {
    output_.close();
    try {
        readIndex();
        // Creating a directory is atomic on network file systems too.
        if (!std::ranges::all_of(images, [this](const Path& image) { return contains(image); }) ||
            !create_directory(directory_ / "merging"))
            return;
    } catch (const std::filesystem::filesystem_error&) {
        if (exists(directory_))
            throw;
        return; // another process has merged the batch
    }
    merge();
    remove_all(directory_);
}

} // namespace pantomo
