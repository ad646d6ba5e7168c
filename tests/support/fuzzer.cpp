#include "tests/support/fuzzer.h"

#include "core/base/message.h"
#include "core/base/random.h"
#include "tests/support/test.h"

#include <QDeadlineTimer>
#include <ctime>
#include <fstream>

namespace pantomo::test {
namespace {

using namespace std::string_literals;

template <class List>
const auto& anyOf(const List& list, Random& random) {
    return list[random.below(list.size())];
}

/// Puts something else in the place of the word, number or quoted text that follows `at`.
void replaceToken(std::string& bytes, std::size_t at, const std::string& sample, Random& random) {
    static const std::vector<std::string> tokens = {
        "0",  "-1",   "1e308", "-1e308", "1e-320", "nan", "2147483647", "4294967296", "999999999", "16384", "0.5", "55",
        "99", "\"\"", "\"x\"", "null",   "true",   "[]",  "[[]]",       "{}",         "[0]",       "\xFF",  "歯",  ""};
    constexpr const char* separators = " \t\r\n,;:[]{}<>";
    const auto tokenAt = [](const std::string& text, std::size_t place) {
        const std::size_t first = text.find_last_of(separators, place) + 1;
        return std::pair(first, text.find_first_of(separators, first) - first);
    };
    const auto [first, length] = tokenAt(bytes, at);
    const auto [otherFirst, otherLength] = tokenAt(sample, random.below(sample.size()));
    bytes.replace(first, length, random.chance(0.7) ? anyOf(tokens, random) : sample.substr(otherFirst, otherLength));
}

void mutate(std::string& bytes, const std::string& sample, Random& random) {
    static const std::vector<std::string> words = {
        "\0\0\0\0"s, "\xFF\xFF\xFF\xFF", "\xFF\xFF\xFF\x7F", "\x7F\xFF", "\0\x80"s, "\1\0"s, "\0"s, "\xFF"};
    const std::size_t at = random.below(random.chance(0.8) ? bytes.size() : std::min<std::size_t>(bytes.size(), 64));
    const std::size_t length = 1 + random.below(random.chance(0.8) ? 8 : 200);
    const bool text = !sample.contains('\0');
    if (bytes.empty() || random.chance(0.1)) {
        bytes.insert(at, sample, random.below(sample.size()), length);
    } else if (random.chance(0.1)) {
        bytes.erase(at, random.chance(0.7) ? length : bytes.size());
    } else if (random.chance(0.05)) {
        for (std::size_t count = random.below(300); count > 0; --count)
            bytes.insert(at, bytes.substr(at, length));
    } else if (text && random.chance(0.85)) {
        replaceToken(bytes, at, sample, random);
    } else if (random.chance(0.5)) {
        bytes[at] = static_cast<char>(bytes[at] ^ (1 << random.below(8)));
    } else {
        const std::string& word = anyOf(words, random);
        bytes.replace(at, word.size(), word);
    }
}

} // namespace

void fuzz(const Path& file, const std::vector<std::string>& samples, const std::function<void()>& read) {
    const auto attempt = [&](const std::string& bytes) {
        remove(file); // some file systems flush a file that is overwritten
        std::ofstream(file, std::ios::binary) << bytes;
        read();
    };
    for (const std::string& sample : samples)
        attempt(sample);
    const int seconds = qEnvironmentVariableIntValue("PANTOMO_FUZZ_SECONDS");
    const int seed = qEnvironmentVariableIntValue("PANTOMO_FUZZ_SEED");
    const QDeadlineTimer end(1000LL * seconds);
    int round = 0;
    int refused = 0;
    for (; round < 300 || !end.hasExpired(); ++round) {
        Random random(seed, round);
        std::string bytes = anyOf(samples, random);
        do
            mutate(bytes, anyOf(samples, random), random);
        while (random.chance(0.5));
        const std::clock_t start = std::clock();
        std::string fault;
        try {
            attempt(bytes);
        } catch (const Error&) {
            ++refused;
        } catch (const std::exception& error) {
            fault = error.what();
        }
        if (!fault.empty() || std::clock() - start > 20 * CLOCKS_PER_SEC) {
            const Path kept = std::filesystem::temp_directory_path() / ("fuzz-" + toUtf8(file.filename()));
            writeFile(kept, bytes);
            QFAIL(message("round %1, kept as %2: %3", round, kept, fault.empty() ? "too slow" : fault).c_str());
        }
    }
    qInfo("%d inputs, %d refused", round, refused);
    QCOMPARE_LT(refused, round);
}

} // namespace pantomo::test
