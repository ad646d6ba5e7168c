#pragma once

#include "core/features/agreement/case_query.h"
#include "core/features/study/study.h"

#include <QDialog>

namespace pantomo {

class AppContext;
class CropView;
class ResultTableView;

/// Pages through the cases behind a figure, each with its crop and the answers to it. It deletes itself when closed.
class CaseGallery : public QDialog {
    Q_OBJECT

public:
    enum class Audience {
        Coordinator, ///< sees every answer
        Student,     ///< sees their own answer and the experts' count; they are the query's one rater
    };

    CaseGallery(AppContext& context, Id study, Results results, const CaseQuery& query, Audience audience,
                QWidget* parent);
    ~CaseGallery() override;

private:
    QWidget* makeRadiographButton();
    void showCase();
    const FoundCase* current() const;

    AppContext& context_;
    Study study_;
    std::unique_ptr<Results> results_;
    CaseQuery query_;
    Audience audience_;
    std::vector<StudyCase> cases_; ///< as in the ratings
    std::vector<FoundCase> found_;
    ResultTableView* list_;
    CropView* crop_;
    ResultTableView* answers_;
};

} // namespace pantomo
