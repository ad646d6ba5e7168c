#pragma once

#include "core/features/study/protocol_json.h"
#include "core/stats/checks.h"
#include "core/stats/ordinal.h"
#include "core/stats/primary.h"
#include "core/stats/reader_quality.h"
#include "core/stats/reader_roc.h"

namespace pantomo {

class Study;

/// The main comparisons for one choice of readers.
struct ReaderSetResult {
    enum class Kind { AsAnalysed, WithExcluded, WithoutFlagged };

    Kind kind = Kind::AsAnalysed;
    Scoreboard board; ///< against Results::mainStandard
    std::optional<PrimaryResult> primary;
};

/// A study's answers with their figures, from which every table, chart and export is made. It refers to no project, so
/// it can pass between threads.
struct Results {
    Protocol protocol; ///< its conditions are those of the ratings, in their order
    StudyHistory history;
    Ratings ratings;

    // Set by compute().
    Figures figures;
    Standard mainStandard = Standard::Majority;
    std::vector<ReaderQuality> quality; ///< by rater
    std::optional<PrimaryResult> primary;
    bool isPrimaryPending = false; ///< it needs the jackknife, which Intervals::Without skips

    // Empty until runChecks(). The first three are by condition; ROC and MRMC are against getRocStandard().
    std::vector<ConditionChecks> checks;
    std::vector<ConditionRoc> roc;
    std::vector<std::optional<OrdinalAgreement>> ordinal;
    std::vector<MrmcComparison> mrmc;
    std::vector<ReaderSetResult> readerSets; ///< stays empty if no reader is excluded or flagged

    /// These two leave the figures to compute().
    static Results of(const Study& study);
    static Results of(Ratings ratings, const std::optional<ProtocolFile>& protocol);

    /// For these results only. If the protocol was frozen, the history says that this is an amendment.
    void changePlan(const AnalysisPlan& plan);
    /// For these results only. Throws Error if a name is no reader's.
    void excludeReaders(const std::vector<std::string>& names, double minimumCompletion);
    /// Throws Error if there is no such arm.
    void setBaselineArm(const std::string& arm);

    enum class Intervals { With, Without };
    void compute(Intervals intervals, const Progress& progress = noProgress);
    /// The slower analyses. Call it after compute().
    void runChecks(const Progress& progress = noProgress);

    Standard getRocStandard() const { return mainStandard == Standard::Labels ? mainStandard : Standard::Majority; }
    const std::string& conditionName(std::size_t condition) const { return protocol.conditions[condition].name; }
    /// With the arm, and with a mark if the reader is simulated.
    std::string raterName(std::size_t rater) const;
    /// Such as "Students (aided)", or a model's name.
    std::string getCohortTitle(const Cohort& cohort) const;
    std::string getDifferenceTitle(const Cohort& first, const Cohort& second) const;
    /// The name of a cohort in files: "student", "student/aided", "model" for the only model, or a model's name.
    std::string getCohortId(const Cohort& cohort) const;
    /// The distinct names of the people in `raters`.
    std::vector<std::string> listPeople(std::span<const std::size_t> raters) const;
    std::vector<std::string> listExcludedPeople() const;
    std::vector<std::string> listFlaggedPeople() const;
    bool isProvisional() const { return !figures.complete && history.closed.empty(); }
    bool hasSimulatedReaders() const;
    /// Whether any scored rater has answered "present" or "absent", as opposed to giving only confidence ratings.
    bool hasBinaryAnswers() const;
    /// The standards that there is something to score against.
    std::vector<Standard> standards() const;
    /// Short warnings that go with every figure: provisional, enriched, synthetic.
    std::vector<std::string> listDataCaveats() const;
    /// The warnings about the primary verdict, followed by listDataCaveats().
    std::vector<std::string> caveats() const;
};

} // namespace pantomo
