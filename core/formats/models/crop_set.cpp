#include "core/formats/models/crop_set.h"

#include "core/base/ids.h"
#include "core/base/json_values.h"
#include "core/base/random.h"

#include <bit>
#include <cstring>
#include <opencv2/core.hpp>

namespace pantomo {
namespace {

constexpr int setFormat = 1;
constexpr const char* descriptionName = "dataset.json";
constexpr std::array<const char*, 3> extensions = {"labels", "less", "more"};

/// A row of a .labels file is these three numbers, then a byte for each condition.
using RowHead = std::array<std::uint32_t, 3>;
static_assert(std::endian::native == std::endian::little);

const char* splitId(Split split) {
    return splitIds.at(static_cast<std::size_t>(split));
}

Path fileOf(const Path& folder, const char* split, const char* extension) {
    return folder / (std::string(split) + '.' + extension);
}

} // namespace

const char* contextId(CropContext context) {
    return context == CropContext::Less ? "less" : "more";
}

CropContext contextFromId(std::string_view id) {
    return fromId<int>(id, {"less", "more"}) == 0 ? CropContext::Less : CropContext::More;
}

CropSetWriter::CropSetWriter(Path folder, int side, std::vector<Condition> conditions, nlohmann::json about)
    : folder_(std::move(folder)), conditions_(std::move(conditions)), about_(std::move(about)) {
    create_directories(folder_);
    about_.update({{"format", setFormat}, {"side", side}});
    for (std::size_t split = 0; split < parts_.size(); ++split) {
        parts_[split].positives.resize(conditions_.size());
        for (std::size_t file = 0; file < extensions.size(); ++file)
            parts_[split].files[file].open(fileOf(folder_, splitIds[split], extensions[file]), std::ios::binary);
        check(parts_[split]);
    }
}

void CropSetWriter::check(const Part& part) const {
    if (!std::ranges::all_of(part.files, &std::ofstream::good))
        throw Error("%1: cannot be written: %2", folder_, std::generic_category().message(errno));
}

void CropSetWriter::add(Split split, const CropLabels& labels, const cv::Mat& less, const cv::Mat& more) {
    Part& part = parts_.at(static_cast<std::size_t>(split));
    const RowHead head = {labels.patient, labels.radiograph, static_cast<std::uint32_t>(labels.tooth)};
    part.files[0].write(reinterpret_cast<const char*>(head.data()), sizeof head);
    part.files[0].write(reinterpret_cast<const char*>(labels.answers.data()), std::ssize(labels.answers));
    part.files[1].write(less.ptr<char>(), less.size().area());
    part.files[2].write(more.ptr<char>(), more.size().area());
    check(part);

    ++part.crops;
    fingerprint_ = Random(fingerprint_ + static_cast<int>(split), std::llround(cv::sum(more)[0])).next();
    for (std::size_t condition = 0; condition < conditions_.size(); ++condition) {
        part.positives[condition] += labels.answers.at(condition) == 1 ? 1 : 0;
        fingerprint_ = Random(fingerprint_, labels.answers[condition] + 1).next();
    }
}

void CropSetWriter::finish() {
    for (std::size_t split = 0; split < parts_.size(); ++split) {
        for (std::ofstream& file : parts_[split].files)
            file.close();
        check(parts_[split]);
        about_["splits"][splitIds[split]] = {{"crops", parts_[split].crops}, {"positives", parts_[split].positives}};
    }
    about_["conditions"] = nlohmann::json::array();
    for (const Condition& condition : conditions_)
        about_["conditions"].push_back({{"id", condition.id}, {"name", condition.name}});
    about_["fingerprint"] = std::to_string(fingerprint_);
    writeFile(folder_ / descriptionName, about_.dump(1));
}

CropSet::CropSet(Path folder) : folder_(std::move(folder)) {
    if (!exists(folder_ / descriptionName))
        throw Error("%1: this is not a complete data set; 'pantomo-cli dataset' makes one", folder_);
    description_ = json::parseFile(folder_ / descriptionName, mebibyte);
    try {
        if (description_.at("format").get<int>() > setFormat)
            throw Error("%1: a newer Pantomo made this data set", folder_);
        side_ = std::clamp(description_.at("side").get<int>(), smallestSide, largestSide);
        for (const nlohmann::json& condition : description_.at("conditions"))
            conditions_.push_back({condition.at("id"), condition.at("name")});
        for (const Split split : {Split::Train, Split::Validation, Split::Test, Split::Unlabelled}) {
            for (const char* extension : extensions) {
                const Path file = fileOf(folder_, splitId(split), extension);
                const std::size_t row =
                    extension == extensions[0] ? sizeof(RowHead) + conditions_.size() : side_ * side_;
                if (std::error_code error; file_size(file, error) != row * size(split))
                    throw Error("%1: this file of the data set is missing or has the wrong length", file);
            }
        }
    } catch (const nlohmann::json::exception& error) {
        throw Error("%1: the file is damaged: %2", folder_ / descriptionName, error.what());
    }
}

std::int64_t CropSet::size(Split split) const {
    return description_.at("splits").at(splitId(split)).at("crops");
}

std::int64_t CropSet::positives(Split split, std::size_t condition) const {
    return description_.at("splits").at(splitId(split)).at("positives").at(condition);
}

CropSet::Reader::Reader(const CropSet& set, Split split, CropContext context)
    : set_(set), labels_(fileOf(set.folder_, splitId(split), extensions[0]), std::ios::binary),
      crops_(fileOf(set.folder_, splitId(split), contextId(context)), std::ios::binary) {}

void CropSet::Reader::read(std::ifstream& file, std::int64_t index, void* row, std::size_t bytes) const {
    const auto length = static_cast<std::streamsize>(bytes);
    if (!file.seekg(index * length).read(static_cast<char*>(row), length))
        throw Error("%1: the data set can no longer be read", set_.folder_);
}

CropLabels CropSet::Reader::labels(std::int64_t index) {
    RowHead head;
    std::vector<std::int8_t> row(sizeof head + set_.conditions_.size());
    read(labels_, index, row.data(), row.size());
    std::memcpy(head.data(), row.data(), sizeof head);
    return {head[0], head[1], static_cast<int>(head[2]), {row.begin() + sizeof head, row.end()}};
}

cv::Mat CropSet::Reader::crop(std::int64_t index) {
    cv::Mat crop(set_.side_, set_.side_, CV_8U);
    read(crops_, index, crop.data, crop.total());
    return crop;
}

} // namespace pantomo
