#include "core/project/import/import_radiograph.h"

#include "core/base/draft.h"
#include "core/base/look_ahead.h"
#include "core/base/text/text_decoding.h"
#include "core/base/write_back.h"
#include "core/imaging/image_header.h"
#include "core/imaging/pixel_digest.h"
#include "core/project/storage/case_worklist.h"
#include "core/project/storage/deidentification.h"

#include <chrono>
#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace pantomo {
namespace {

std::vector<std::uint8_t> encodeThumbnail(const Radiograph& radiograph) {
    constexpr double longestSide = 160;
    constexpr int oversampling = 2;
    const cv::Mat& pixels = radiograph.pixels;
    const double scale = longestSide / std::max(pixels.cols, pixels.rows);
    const cv::Size size(cvCeil(pixels.cols * scale), cvCeil(pixels.rows * scale));
    Radiograph reduced{.window = radiograph.window};
    cv::resize(pixels, reduced.pixels, size * oversampling, 0, 0, cv::INTER_LINEAR);
    cv::resize(reduced.pixels, reduced.pixels, size, 0, 0, cv::INTER_AREA);
    std::vector<std::uint8_t> jpeg;
    cv::imencode(".jpg", applyWindow(reduced.pixels, firstWindow(reduced)), jpeg, {cv::IMWRITE_JPEG_QUALITY, 80});
    return jpeg;
}

void flushImagePath(const Path& path) try { flushToDisk(path); } catch (const std::system_error& error) {
    throw Error("%1: cannot be written: %2", path, error.code().message());
}

/// One file on its way into the project. All but the database work is done on a worker thread.
struct PendingImport {
    Path source;
    RadiographRecord record;
    std::vector<std::uint8_t> thumbnail;
    std::unique_ptr<Draft> stagedCopy; ///< set if the project had no file for these pixels
    std::string bytes;                 ///< set otherwise
    ImportedRadiograph result;
    std::exception_ptr error;

    template <class Step>
    void runStep(Step step) {
        try {
            if (!error)
                step();
        } catch (const std::exception&) {
            error = std::current_exception();
        }
    }
};

void stageCopy(PendingImport& pending) {
    const Path& copy = pending.record.file;
    std::error_code error;
    if (create_directories(copy.parent_path(), error); error)
        throw Error("%1: it was not imported: %2", pending.source,
                    message("%1: cannot be written: %2", copy.parent_path(), error.message()));
    auto draft = std::make_unique<Draft>(copy);
    std::ofstream stream(draft->path(), std::ios::binary);
    if (stream.write(pending.bytes.data(), std::ssize(pending.bytes)))
        stream.close();
    if (!stream)
        throw Error("%1: it was not imported: %2", pending.source,
                    message("%1: cannot be written: %2", copy, std::generic_category().message(errno)));
    startFlush(draft->path());
    pending.stagedCopy = std::move(draft);
    std::string().swap(pending.bytes);
}

PendingImport prepareImport(const Path& imageDirectory, const Path& file) {
    PendingImport pending{.source = file};
    pending.runStep([&] {
        pending.bytes = readFile(file, largestImageFile);
        const Radiograph radiograph = decodeRadiograph(pending.bytes, file);
        requirePanoramicModality(radiograph, file);
        RadiographRecord& record = pending.record;
        record.digest = pixelDigest(radiograph.pixels);
        record.name = decodeName(toUtf8(file.filename()));
        record.file = imageDirectory / record.digest;
        record.width = radiograph.pixels.cols;
        record.height = radiograph.pixels.rows;
        record.setExposure(radiograph.exposure);
        record.mirrored = radiograph.mirrored;
        record.burnedInText = radiograph.hasBurnedInText ? BurnedInText::Unchecked : BurnedInText::NotDeclared;
        record.sourcePatient = record.patient;
        pending.thumbnail = encodeThumbnail(radiograph);
        if (!exists(record.file))
            stageCopy(pending);
    });
    return pending;
}

/// The caller flushes the directory before it commits.
void publishCopy(PendingImport& pending, const Path& target) {
    if (!pending.stagedCopy)
        stageCopy(pending);
    flushImagePath(pending.stagedCopy->path());
    rename(pending.stagedCopy->path(), target);
}

bool isStoredCopyIntact(const RadiographRecord& stored, std::string_view original) {
    std::error_code missing;
    return (file_size(stored.file, missing) == original.size() &&
            readFile(stored.file, largestImageFile) == original) ||
           holdsPixels(stored.file, stored.digest);
}

/// Handles pixels that the project already has.
RadiographRecord mergeDuplicate(CaseStore& cases, Id id, PendingImport& pending, const ImportCallbacks& callbacks) {
    RadiographRecord stored = cases.radiograph(id);
    const RadiographRecord& incoming = pending.record;
    if (areContradictory(stored.getIdentity(), incoming.getIdentity())) {
        if (!callbacks.onConflict ||
            !callbacks.onConflict({pending.source, id, stored.getIdentity(), incoming.getIdentity()}))
            throw PatientConflict(pending.source, id, stored.getIdentity(), incoming.getIdentity());
        pending.result.isReassigned = true;
        stored.name = incoming.name;
    }
    // A file that names the patient of a so far anonymous image also brings the study that exports must join.
    const bool adoptsPatient = stored.getIdentity().isEmpty() && !incoming.getIdentity().isEmpty();
    const bool replacesIdentity = pending.result.isReassigned || adoptsPatient;
    const bool replacesCopy = replacesIdentity || !isStoredCopyIntact(stored, pending.bytes);
    const bool declaresText = stored.burnedInText == BurnedInText::NotDeclared && incoming.isWithheld();
    if (replacesIdentity) {
        Exposure exposure = incoming.getExposure();
        exposure.date = exposure.date.empty() ? stored.date : exposure.date;
        exposure.age = exposure.age || !adoptsPatient ? exposure.age : stored.age;
        stored.setExposure(exposure);
        cases.updateDetails(stored);
    }
    if (declaresText)
        stored.burnedInText = BurnedInText::Unchecked;
    if (replacesCopy)
        stored.sourcePatient = incoming.sourcePatient;
    if (declaresText || replacesCopy)
        cases.updateImage(stored);
    if (replacesCopy)
        publishCopy(pending, stored.file);
    return stored;
}

void storeImport(Project& project, PendingImport& pending, const ImportCallbacks& callbacks) {
    Transaction savepoint(project.database());
    CaseStore cases(project);
    const std::optional<Id> existing = cases.findByDigest(pending.record.digest);
    RadiographRecord record = existing ? mergeDuplicate(cases, *existing, pending, callbacks) : pending.record;
    if (!existing) {
        record.id = cases.addRadiograph(record);
        WorklistStore(project).saveThumbnail(record.id, pending.thumbnail);
        publishCopy(pending, record.file);
    }
    savepoint.commit();
    pending.result = {record.id,      existing.has_value(),        pending.record.mirrored,
                      pending.source, pending.result.isReassigned, record.isWithheld()};
}

/// Stores `batch` in one transaction. The files are on disk before their records are.
void storeBatch(Project& project, std::span<PendingImport> batch, const ImportCallbacks& callbacks) {
    for (PendingImport& pending : batch)
        if (pending.stagedCopy) // before the write lock is taken
            pending.runStep([&] { flushImagePath(pending.stagedCopy->path()); });
    if (std::ranges::all_of(batch, [](const PendingImport& pending) { return pending.error != nullptr; }))
        return;
    try {
        Transaction transaction(project.database());
        for (PendingImport& pending : batch) {
            pending.runStep([&] { storeImport(project, pending, callbacks); });
            if (!project.database().inTransaction()) // SQLite rolls everything back after some I/O errors
                std::rethrow_exception(pending.error);
        }
        flushImagePath(project.folder() / "images");
        transaction.commit();
    } catch (const std::exception&) {
        for (PendingImport& pending : batch)
            pending.error = pending.error ? pending.error : std::current_exception();
    }
}

std::string getDuplicateReason() {
    return message("The project already has this image.");
}

std::string getReassignedReason() {
    return message("The stored image was reassigned to the patient of this file.");
}

void reportImport(const PendingImport& pending, const ImportCallbacks& callbacks, ImportSummary& summary) {
    using enum ImportSummary::Outcome;
    constexpr auto unit = ImportSummary::Unit::Radiograph;
    const std::string path = toUtf8(pending.source);
    const ImportedRadiograph& result = pending.result;
    try {
        if (pending.error)
            std::rethrow_exception(pending.error);
        if (result.duplicate)
            summary.add(unit, Skipped, result.isReassigned ? getReassignedReason() : getDuplicateReason(), path);
        else
            summary.addImported(unit);
        if (result.mirrored)
            summary.add(unit, Warning, mirroredWarning(), path);
        if (result.isWithheld)
            summary.add(unit, Warning, getWithheldReason(), path);
        if (callbacks.onImported)
            callbacks.onImported(result);
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        const std::string_view text = error.what();
        const std::string reason(text.starts_with(path + ": ") ? text.substr(path.size() + 2) : text);
        summary.add(unit, pending.error ? ImportSummary::Outcome::Failed : Warning, reason, path);
        if (callbacks.onError)
            callbacks.onError(pending.source, message("%1: %2", pending.source, reason));
    }
}

} // namespace

PatientConflict::PatientConflict(const Path& file, Id radiograph, const PatientIdentity& stored,
                                 const PatientIdentity& incoming)
    : Error("%1: the file names the patient %2, but the project has the same image under %3", file,
            incoming.formatText(), stored.formatText()),
      file(file), radiograph(radiograph), stored(stored), incoming(incoming) {}

ImportedRadiograph importRadiograph(Project& project, const Path& file) {
    PendingImport pending = prepareImport(project.folder() / "images", file);
    storeBatch(project, {&pending, 1}, {});
    if (pending.error)
        std::rethrow_exception(pending.error);
    return pending.result;
}

ImportSummary importRadiographs(Project& project, const std::vector<Path>& files, const Progress& progress,
                                const ImportCallbacks& callbacks) {
    using Clock = std::chrono::steady_clock;
    constexpr std::size_t maxBatchSize = 64;
    constexpr std::size_t maxBatchBytes = 128 * mebibyte;
    constexpr auto maxBatchDuration = std::chrono::milliseconds(250);
    const Path imageDirectory = project.folder() / "images";
    LookAhead<PendingImport> prepared(files.size(),
                                      [&](std::size_t index) { return prepareImport(imageDirectory, files[index]); });
    ImportSummary summary;
    for (std::size_t doneCount = 0; doneCount < files.size();) {
        // The first radiograph is a batch of its own, so that a window can show it at once.
        const std::size_t batchSize = doneCount == 0 ? 1 : std::min(maxBatchSize, files.size() - doneCount);
        const Clock::time_point deadline = Clock::now() + maxBatchDuration;
        std::vector<PendingImport> batch;
        std::size_t byteCount = 0;
        do {
            progress(doneCount, files.size());
            byteCount += batch.emplace_back(prepared.next()).bytes.size();
        } while (batch.size() < batchSize && byteCount < maxBatchBytes && Clock::now() < deadline);
        storeBatch(project, batch, callbacks);
        for (const PendingImport& pending : batch) {
            reportImport(pending, callbacks, summary);
            progress(++doneCount, files.size());
        }
    }
    return summary;
}

std::string formatImportCounts(const ImportSummary& summary) {
    constexpr auto unit = ImportSummary::Unit::Radiograph;
    return message("Radiographs added: %1. Already in the project: %2.",
                   summary.getCount(unit, ImportSummary::Outcome::Imported),
                   summary.getCount(unit, ImportSummary::Outcome::Skipped));
}

} // namespace pantomo
