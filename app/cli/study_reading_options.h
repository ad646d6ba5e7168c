#pragma once

#include "core/features/study/sampling.h"

#include <CLI/CLI.hpp>

namespace pantomo::cli {

/// The options of `study create` that choose the models, the rating scales and the arms.
class ReadingDesignOptions {
public:
    void addTo(CLI::App& command, Protocol& protocol);
    /// `design` must already have its conditions.
    void applyTo(StudyDesign& design, Project& project) const;

private:
    void applyGrades(Protocol& protocol, const Project& project) const;
    void applyArms(StudyDesign& design, Project& project) const;

    std::vector<std::string> modelTables_;
    double threshold_ = 0.5;
    std::vector<std::string> grades_;
    std::vector<std::string> arms_;
    std::vector<std::string> instructions_;
    bool isAided_ = false;
    bool hasWholeRadiographs_ = false;
    double minimumPercent_ = 100 * Protocol().minimumCompletion;
};

} // namespace pantomo::cli
