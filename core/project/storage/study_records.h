#pragma once

#include "core/domain/log_event.h"
#include "core/domain/mask.h"
#include "core/project/storage/database.h"
#include "core/stats/ratings.h"

namespace pantomo {

struct StudyRecord {
    Id id = 0;
    std::string name;
    std::string protocol;   ///< JSON
    std::string passphrase; ///< salt and hash; empty if reading is not locked
    std::string frozen;     ///< UTC time of the first answer, or empty
    std::string closed;
};

struct StudyCase {
    Id id = 0;
    std::string code;    ///< neutral
    std::string patient; ///< neutral, and the same for the cases of one patient
    std::string stratum; ///< why it was chosen; never for readers
    bool practice = false;
    std::optional<Id> radiograph;
    int tooth = 0;           ///< FDI, or 0 if unknown
    std::string source;      ///< the file of a ready-made crop, which may identify the patient
    std::optional<Id> image; ///< the de-identified whole image, if the protocol shows one
    Box box;                 ///< the tooth in the pixels of the radiograph and of `image`; empty if unknown
};

/// What a reader sees of a case.
struct Crop {
    std::vector<std::uint8_t> png;
    Box target; ///< the tooth in the crop's pixels; empty if it is simply the one in the middle
};

struct StudyReader : Rater {
    Id id = 0;
    std::optional<std::string> exclusionReason; ///< set if the coordinator has excluded this reader
};

/// One showing of a case to a reader.
struct StudyTask {
    Id studyCase = 0;
    bool repeat = false;
    std::string token; ///< random; stands for the task in a reader's package
    int session = 0;   ///< index in the reader's crossover sequence
    std::string arm;
};

/// One answer for each of the protocol's conditions, in its order.
using Answers = std::vector<Answer>;

struct Response {
    Id reader = 0;
    Id studyCase = 0;
    bool repeat = false;
    Answers answers;
    std::vector<double> probabilities; ///< a model's, negative where it has none
    int milliseconds = 0;
    std::string token;               ///< of a response that came in a package
    std::string arm;                 ///< empty for a response that belongs to every arm
    std::vector<int> grades;         ///< empty, or one for each condition; negative where there is none
    std::vector<double> confidences; ///< empty, or one for each condition; NaN where there is none
    Id id = 0;                       ///< assigned by the database, in ascending order
};

/// The first readings of scored cases that a reader has answered, out of those assigned, over all arms.
struct Completion {
    std::int64_t answeredCount = 0;
    std::int64_t assignedCount = 0;
};

struct PublishedLabel {
    Id studyCase = 0;
    std::string condition;
    bool isPresent = false;
};

enum class LogKind { Note, Amendment, Look, Import };
const std::vector<std::string>& logKindIds();

struct LogEntry {
    std::string time;
    LogKind kind = LogKind::Note;
    LogEvent event;
};

/// A character for each answer: 1, 0, ? for "cannot assess" and - for none.
std::string encodeAnswers(const Answers& answers);
Answers decodeAnswers(std::string_view text);

/// Each number at full precision, followed by a space. Instantiated for int and double.
template <class Number>
std::string encodeNumbers(const std::vector<Number>& numbers);
/// Throws Error if `text` is not an output of encodeNumbers().
template <class Number>
std::vector<Number> decodeNumbers(std::string_view text);

/// From the columns x, y, width, height, png.
Crop cropFrom(const Statement& row);

} // namespace pantomo
