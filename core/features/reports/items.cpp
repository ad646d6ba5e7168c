#include "core/features/reports/items.h"

#include <algorithm>

namespace pantomo::reports {
namespace {

constexpr std::string_view blanks = " \t\r";
constexpr std::string_view digits = "0123456789";

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool takeBullet(std::string_view& line) {
    for (const std::string_view bullet : {"-", "*", "•", "–", "·", "▪", "●"}) {
        if (line.starts_with(bullet)) {
            line = trimmed(line.substr(bullet.size()));
            return true;
        }
    }
    return false;
}

/// Takes "04:" or "4)" off a line. "11:" may as well be a tooth, so a number must follow on from the `last` one.
bool takeTopicNumber(std::string_view& line, int& last) {
    const std::size_t length = line.find_first_not_of(digits);
    if (length == 0 || length > 2)
        return false;
    const std::size_t mark = line.find_first_not_of(' ', length);
    const bool marked = std::string_view(":.)-\t").contains(line[mark]) || line.substr(mark).starts_with("–");
    if ((!marked && line[0] != '0') || (mark + 1 < line.size() && mark == length && line[mark] != ':' &&
                                        line[mark] != ')' && digits.contains(line[mark + 1])))
        return false;
    const int number = std::stoi(std::string(line.substr(0, length)));
    if (line[0] != '0' && number != 1 && (last == 0 || number != last + 1))
        return false;
    last = number;
    line = trimmed(line.substr(mark + (marked && line[mark] > 0 ? 1 : 0)));
    takeBullet(line);
    return true;
}

/// Whether a line goes on with the item before it.
bool continues(std::string_view item, std::string_view line, bool numbered) {
    if (std::string_view(".;!?").contains(item.back()))
        return numbered;
    if (item.back() == ',' || (numbered && line[0] >= 'a' && line[0] <= 'z'))
        return true;
    // A short line was ended by its writer, and a long one by the margin.
    constexpr std::size_t shortestWrapped = 55;
    const bool capital = line[0] >= 'A' && line[0] <= 'Z';
    const bool number = digits.contains(line[0]);
    const std::size_t lastWord = item.size() - item.find_last_of(' ') - 1;
    return !capital && item.size() >= shortestWrapped && (!number || (lastWord <= 6 && !digits.contains(item.back())));
}

/// A line with a heading of its own follows none, and only teeth go on being listed without bullets.
bool followsHeading(std::string_view line, bool directly) {
    return digits.contains(line[0]) || (directly && !line.contains(':'));
}

bool isOnlyTeeth(std::string_view line) {
    return line.find_first_not_of("0123456789 .,;-#") == std::string_view::npos;
}

bool hasToothNumber(std::string_view text) {
    const auto isDigit = [](char letter) { return digits.contains(letter); };
    return std::ranges::adjacent_find(
               text, [&](char first, char second) { return isDigit(first) && isDigit(second); }) != text.end();
}

/// What a heading says itself when no entry has taken it up. "Caries in 36:" is a finding, unless the teeth are then
/// listed with their own answers or it is a field's value, as in "Question: caries in 36:". So is a sentence before it.
std::string_view findingsInHeading(std::string_view heading, std::string_view nextLine) {
    if (hasToothNumber(heading) && !hasToothNumber(nextLine) && std::ranges::count(heading, ':') == 1)
        return heading;
    const std::size_t stop = heading.rfind(". ");
    return heading.substr(0, stop == std::string_view::npos ? 0 : stop + 1);
}

} // namespace

std::vector<std::string> splitItems(std::string_view report) {
    std::vector<std::string> items;
    std::string heading;
    bool underHeading = false; // the line before was the heading
    bool topicHeading = false; // which was a numbered topic itself
    bool afterGap = false;     // the line before was empty
    bool open = false;         // the last item may go on
    bool numbered = false;     // and it is a numbered topic
    int lastNumber = 0;
    const auto dropHeading = [&](std::string_view nextLine) {
        if (const std::string_view own = underHeading ? findingsInHeading(heading, nextLine) : ""; !own.empty())
            items.emplace_back(own);
        heading.clear();
    };
    for (std::size_t at = 0, end = 0; at < report.size(); at = end + 1) {
        end = std::min(report.find('\n', at), report.size());
        std::string_view line = trimmed(report.substr(at, end - at));
        const bool bullet = takeBullet(line);
        const bool topic = !line.empty() && takeTopicNumber(line, lastNumber);
        if (line.empty()) {
            open = false;
        } else if (line.back() == ':') {
            dropHeading(line);
            heading = line;
            topicHeading = topic;
            underHeading = true;
            open = false;
        } else if (open && !bullet && !topic && continues(items.back(), line, numbered)) {
            (items.back() += ' ') += line;
        } else {
            const bool nextTopic = topic && topicHeading && lastNumber != 1;
            const bool nextParagraph = afterGap && !underHeading && !bullet && !isOnlyTeeth(line);
            if (nextTopic || nextParagraph || (!bullet && !followsHeading(line, underHeading)))
                dropHeading(line);
            items.push_back(heading.empty() ? std::string(line) : heading + ' ' + std::string(line));
            underHeading = false;
            open = true;
            numbered = topic;
        }
        afterGap = line.empty();
    }
    dropHeading({});
    return items;
}

} // namespace pantomo::reports
