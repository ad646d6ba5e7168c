#pragma once

#include "core/domain/condition.h"
#include "core/project/storage/study_records.h"

/// Everything that the reading page can receive; resources/web/types.js mirrors it. A field that is not here cannot
/// reach a reader.
namespace pantomo {

enum class PageMode { Package, Server, Practice };

struct PageAid {
    Answer answer = Answer::None; ///< None if the model does not assess the condition
    double probability = -1;      ///< negative if the model gives none
};

struct PageTask {
    std::string token;
    int tooth = 0;
    Box target; ///< only on a whole radiograph
    Answers answers;
    std::vector<int> grades;
    std::vector<double> confidences;
    int milliseconds = 0;
    std::vector<PageAid> aid; ///< empty outside an aided arm
};

/// One image with its tasks: one tooth, or each tooth of a whole radiograph.
struct PageCase {
    bool isPractice = false;
    std::vector<PageTask> tasks;
    Answers consensus; ///< only in PageMode::Practice
};

struct PageContent {
    PageMode mode = PageMode::Package;
    std::string storageKey; ///< identifies the answers in the browser's storage
    std::string study;
    std::string reader;
    std::vector<Condition> conditions;
    bool isSynthetic = false;
    bool isClosed = false;
    bool hasGuide = true;
    bool hasWholeImage = false;
    bool isWholeRadiograph = false;
    int confidenceLevels = 0;
    std::string instruction;
    int session = 1;
    int sessionCount = 1;
    std::string opensAt; ///< the end of the washout in UTC, or empty
    std::vector<PageCase> cases;
    std::vector<std::string> teachingPages;
};

/// One confirmed answer to one task, as the page returns it.
struct PageResponse {
    std::string token; ///< random; identifies the response
    std::string taskToken;
    Answers answers;
    std::vector<int> grades;
    std::vector<double> confidences;
    int milliseconds = 0; ///< cumulative over all responses to the task
};

} // namespace pantomo
