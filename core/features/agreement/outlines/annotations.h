#pragma once

#include "core/project/storage/case_store.h"

#include <map>

namespace pantomo {

/// A person with outlines of their own, or an imported label file with teeth.
struct Annotator {
    std::string name;
    bool isLabelFile = false;
    std::size_t radiographCount = 0;
};

/// People first, each group sorted by name. A saved consensus is no annotator.
std::vector<Annotator> listAnnotators(const Project& project);
/// The people if there are at least two, and otherwise everybody.
std::vector<std::string> getDefaultAnnotators(const std::vector<Annotator>& annotators);

struct AnnotationSelection {
    std::vector<std::string> annotators; ///< empty for getDefaultAnnotators()
    /// Also takes people's outlines that are unfinished or were not drawn blind. Those may be copies of each other.
    bool includesUnblinded = false;
};

/// One tooth as several annotators outlined it: by annotator index, at most one outline each.
using ToothCluster = std::map<std::size_t, Tooth>;

/// Joins outlines whose intersection over union is at least 0.3, the best pairs first, whatever their numbers.
std::vector<ToothCluster> clusterTeeth(std::map<std::size_t, std::vector<Tooth>> teethByAnnotator);

struct AnnotatedRadiograph {
    RadiographRecord record;
    std::vector<std::size_t> annotators; ///< ascending indexes of those who annotated it
    std::vector<ToothCluster> clusters;
};

/// Loads the selected annotations one radiograph at a time, and counts those that it leaves out.
class AnnotationLoader {
public:
    struct Counts {
        std::size_t blindFromEmpty = 0;
        std::size_t blindFromModel = 0;
        std::size_t unblinded = 0; ///< included on request
        std::size_t imported = 0;
        std::size_t excludedUnfinished = 0;
        std::size_t excludedUnblinded = 0;
        std::size_t excludedUnconfirmed = 0; ///< imported, with contradicting quadrants
    };

    /// Throws Error for an unknown annotator, or for fewer than two.
    AnnotationLoader(Project& project, const AnnotationSelection& selection);

    const std::vector<std::string>& getAnnotators() const { return names_; }
    const Counts& getCounts() const { return counts_; }
    /// nullopt if fewer than two annotators remain for the radiograph.
    std::optional<AnnotatedRadiograph> load(const RadiographRecord& record);

private:
    std::optional<std::vector<Tooth>> loadPerson(Id radiograph, const std::string& name);

    Project& project_;
    std::vector<std::string> names_;
    bool includesUnblinded_;
    Counts counts_;
};

} // namespace pantomo
