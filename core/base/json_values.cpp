#include "core/base/json_values.h"

namespace pantomo::json {
namespace {

/// The library's own document builder, with a depth limit. Its parser callback could give the depth too, but takes
/// quadratic time on arrays of objects.
template <class Document>
class DepthLimitedBuilder
    : public nlohmann::detail::json_sax_dom_parser<Document, nlohmann::detail::iterator_input_adapter<const char*>> {
    using Base = nlohmann::detail::json_sax_dom_parser<Document, nlohmann::detail::iterator_input_adapter<const char*>>;

public:
    using Base::Base;
    bool start_object(std::size_t size) { return changeDepth(1) && Base::start_object(size); }
    bool end_object() { return changeDepth(-1) && Base::end_object(); }
    bool start_array(std::size_t size) { return changeDepth(1) && Base::start_array(size); }
    bool end_array() { return changeDepth(-1) && Base::end_array(); }

    bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
        throw Error("this is not valid JSON in UTF-8 at byte %1", position);
    }

private:
    bool changeDepth(int change) {
        constexpr int maxDepth = 100;
        depth_ += change;
        if (depth_ > maxDepth)
            throw Error("JSON nesting depth exceeds the maximum of %1", maxDepth);
        return true;
    }

    int depth_ = 0;
};

} // namespace

template <class Document>
Document parseText(std::string_view text) {
    Document document;
    DepthLimitedBuilder<Document> builder(document);
    Document::sax_parse(text.data(), text.data() + text.size(), &builder, Document::input_format_t::json, true, true);
    return document;
}
template nlohmann::json parseText(std::string_view text);
template nlohmann::ordered_json parseText(std::string_view text);

nlohmann::json parseFile(const Path& file, std::uintmax_t limit) {
    const std::string text = readFile(file, limit);
    try {
        return parseText(text);
    } catch (const Error& error) {
        throw Error("%1: %2", file, error.what());
    }
}

} // namespace pantomo::json
