#include "core/project/storage/study_records.h"

#include "core/base/message.h"

#include <array>
#include <charconv>

namespace pantomo {
namespace {

constexpr std::string_view answerSigns = "-?01";

} // namespace

const std::vector<std::string>& logKindIds() {
    static const std::vector<std::string> ids = {"note", "amendment", "look", "import"};
    return ids;
}

std::string encodeAnswers(const Answers& answers) {
    std::string text;
    for (const Answer answer : answers)
        text += answerSigns[static_cast<std::size_t>(answer)];
    return text;
}

Answers decodeAnswers(std::string_view text) {
    if (text.find_first_not_of(answerSigns) != std::string_view::npos)
        throw Error("a stored answer is damaged");
    Answers answers;
    answers.reserve(text.size());
    for (const char sign : text)
        answers.push_back(static_cast<Answer>(answerSigns.find(sign)));
    return answers;
}

template <class Number>
std::string encodeNumbers(const std::vector<Number>& numbers) {
    std::string text;
    for (const Number number : numbers) {
        std::array<char, 32> digits{};
        text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr) += ' ';
    }
    return text;
}

template <class Number>
std::vector<Number> decodeNumbers(std::string_view text) {
    std::vector<Number> numbers;
    const char* const end = text.data() + text.size();
    for (const char* cursor = text.data(); cursor < end; ++cursor) {
        const auto result = std::from_chars(cursor, end, numbers.emplace_back());
        if (result.ec != std::errc())
            throw Error("a stored answer is damaged");
        cursor = result.ptr;
    }
    return numbers;
}

template std::string encodeNumbers(const std::vector<int>&);
template std::string encodeNumbers(const std::vector<double>&);
template std::vector<int> decodeNumbers(std::string_view);
template std::vector<double> decodeNumbers(std::string_view);

Crop cropFrom(const Statement& row) {
    const Bytes png = row.blob(4);
    return {{png.begin(), png.end()},
            {row.smallInteger(0), row.smallInteger(1), row.smallInteger(2), row.smallInteger(3)}};
}

} // namespace pantomo
