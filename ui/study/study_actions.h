#pragma once

#include "core/features/study/adjudication.h"
#include "core/features/study/merge_result.h"
#include "core/features/study/study.h"

#include <QCoreApplication>

class QWidget;

namespace pantomo {

class AppContext;

/// What a coordinator does to a study through a dialog. Each returns at once, and announces its change to the project
/// when it has been made.
class StudyActions {
    Q_DECLARE_TR_FUNCTIONS(StudyActions)

public:
    StudyActions(AppContext& context, QWidget* parent) : context_(context), parent_(parent) {}

    void addReader(const Study& study) const;
    void removeReader(const Study& study, Id reader) const;
    void amend(const Study& study) const;
    void changePassphrase(const Study& study) const;
    void remove(const Study& study) const;
    void toggleExclusion(const Study& study, Id reader) const;
    /// Asks first if closing would exclude readers.
    void toggleClosed(const Study& study) const;
    void chooseAdjudicator(const Study& study, const std::function<void(Adjudication)>& onChosen) const;
    void importModel(const Study& study) const;
    void exportKey(const Study& study) const;
    void toggleConsensusLabels(const Study& study) const;
    /// Calls `then` at once if the study has no lock.
    void unlock(const Study& study, const std::function<void()>& then) const;

    /// Asks for the file.
    void makePackage(const Study& study, Id reader) const;
    void mergePackages(const QStringList& files) const;
    /// Into a new study or, if one is given, perhaps into that.
    void importRatings(const QString& file, const std::optional<Study>& study) const;

private:
    void confirmRemoval(const QString& title, const std::string& name, const std::vector<std::string>& packages,
                        const std::function<void()>& action) const;
    using Merge = std::function<MergeResult(Project&, OnConflict)>;
    void merge(const QString& title, const Merge& action, OnConflict rule,
               const std::function<void()>& onMerged = {}) const;

    AppContext& context_;
    QWidget* parent_;
};

} // namespace pantomo
