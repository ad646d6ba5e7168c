#include "core/formats/annotations/json_fields.h"

#include <QByteArrayView>
#include <fstream>
#include <set>

namespace pantomo::json {
namespace {

constexpr std::uintmax_t maxLabelFileSize = 512 * mebibyte;

/// A SAX handler that builds the document without its records, and counts the values that are in memory.
class RecordSplitter {
public:
    using Json = nlohmann::json;

    RecordSplitter(const char* recordsKey, const std::function<void(const Json&)>& onRecord)
        : recordsKey_(recordsKey), onRecord_(onRecord) {}

    Json takeDocument() { return std::move(document_); }

    bool null() { return addScalar(nullptr); }
    bool boolean(bool value) { return addScalar(value); }
    bool number_integer(Json::number_integer_t value) { return addScalar(value); }
    bool number_unsigned(Json::number_unsigned_t value) { return addScalar(value); }
    bool number_float(double value, const std::string& /*text*/) { return addScalar(value); }
    bool string(std::string& value) { return addScalar(std::move(value)); }
    bool binary(Json::binary_t& /*value*/) { return false; }
    bool key(std::string& name) {
        key_ = std::move(name);
        return true;
    }
    bool start_object(std::size_t /*size*/) { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) {
        const bool holdsRecords =
            recordsKey_ != nullptr &&
            (stack_.empty() || (stack_.size() == 1 && stack_[0]->is_object() && key_ == recordsKey_));
        open(Json::array());
        if (holdsRecords)
            recordDepth_ = stack_.size();
        return true;
    }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
        throw Error("this is not valid JSON in UTF-8 at byte %1", position);
    }

private:
    Json& insert(Json value) {
        static constexpr std::size_t maxValueCount = 6'000'000;
        if (isInRecordArray())
            valueCountBeforeRecord_ = valueCount_;
        if (++valueCount_ > maxValueCount)
            throw Error("the file exceeds the maximum of %1 million JSON values; a COCO annotation counts as 2",
                        maxValueCount / 1'000'000);
        if (stack_.empty())
            return document_ = std::move(value);
        Json& parent = *stack_.back();
        return parent.is_array() ? parent.emplace_back(std::move(value)) : parent[key_] = std::move(value);
    }

    bool addScalar(Json value) {
        insert(std::move(value));
        return emitRecord();
    }

    bool open(Json container) {
        static constexpr std::size_t maxDepth = 100;
        if (stack_.size() >= maxDepth)
            throw Error("JSON nesting depth exceeds the maximum of %1", maxDepth);
        stack_.push_back(&insert(std::move(container)));
        return true;
    }

    bool close() {
        if (isInRecordArray())
            recordDepth_ = 0;
        stack_.pop_back();
        return emitRecord();
    }

    bool isInRecordArray() const { return recordDepth_ > 0 && stack_.size() == recordDepth_; }

    bool emitRecord() {
        if (isInRecordArray()) {
            onRecord_(stack_.back()->back());
            stack_.back()->clear();
            valueCount_ = valueCountBeforeRecord_ + 2;
        }
        return true;
    }

    const char* recordsKey_;
    const std::function<void(const Json&)>& onRecord_;
    Json document_;
    std::vector<Json*> stack_;
    std::string key_;
    std::size_t recordDepth_ = 0;
    std::size_t valueCount_ = 0;
    std::size_t valueCountBeforeRecord_ = 0;
};

} // namespace

nlohmann::json parseLabelFile(const Path& file, const char* recordsKey,
                              const std::function<void(const nlohmann::json&)>& onRecord) {
    const std::string text = readFile(file, maxLabelFileSize);
    try {
        RecordSplitter splitter(recordsKey, onRecord);
        nlohmann::json::sax_parse(text, &splitter, nlohmann::json::input_format_t::json, true, true);
        return splitter.takeDocument();
    } catch (const std::exception& error) {
        throw Error("%1: %2", file, describeReadError(error));
    }
}

bool containsKey(const Path& file, std::string_view key) {
    std::error_code error;
    if (!is_regular_file(file, error) || file_size(file, error) > maxLabelFileSize)
        return false;
    const std::string quoted = '"' + std::string(key) + '"';
    std::ifstream stream(file, std::ios::binary);
    std::string window;
    for (std::string block(64 << 10, '\0'); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
        window.erase(0, window.size() - std::min(window.size(), quoted.size())).append(block, 0, stream.gcount());
        if (QByteArrayView(window).contains(QByteArrayView(quoted)))
            return true;
    }
    return false;
}

void applyAttributes(const nlohmann::json& attributes, LabelledShape& shape) {
    static const std::set<std::string> numberKeys = {"fdi",     "fdinumber", "tooth", "toothnumber",
                                                     "toothno", "toothid",   "dente", "diente"};
    static const std::set<std::string> toolKeys = {"occluded",  "keyframe",  "outside",
                                                   "difficult", "truncated", "iscrowd"};
    if (!attributes.is_object())
        return;
    for (const auto& [name, value] : attributes.items()) {
        const std::string key = plainName(name);
        if (value.is_boolean() && !toolKeys.contains(key))
            (value == true ? shape.findings : shape.denied).push_back(name);
        else if (numberKeys.contains(key) && (value.is_string() || value.is_number()) && !text(value).empty() &&
                 shape.name.find_first_of("0123456789") == std::string::npos)
            shape.name += ' ' + text(value);
    }
}

} // namespace pantomo::json
