#pragma once

#include "core/features/review/export/export_cases.h"
#include "core/features/review/export/exported_case.h"

#include <memory>

namespace pantomo {

/// Writes radiographs in one format.
class CaseWriter {
public:
    virtual ~CaseWriter() = default;

    /// Why the radiograph is left out; empty if it is exported. Several threads may call it at once.
    virtual std::string getSkipReason(const ExportedCase& exported) const = 0;
    /// Writes the radiograph's own files. Several threads may call it at once, each with its own `project`.
    virtual void write(Project& /*project*/, const ExportedCase& /*exported*/) const {}
    /// Then adds it to what the format keeps for the whole set. One thread calls it, in the radiographs' order.
    virtual void add(const ExportedCase& /*exported*/) {}
    /// Commits the output. Returns a warning for the user, or an empty string.
    virtual std::string finish() { return {}; }
};

/// Throws Error if the overwrite rule refuses the request's directory.
std::unique_ptr<CaseWriter> makeCaseWriter(Project& project, const CaseExport& request);

} // namespace pantomo
