#include "core/ml/inference/batch.h"

#include "core/base/message.h"
#include "core/formats/annotations/coco.h"
#include "core/formats/models/analysis_journal.h"
#include "core/imaging/pixel_digest.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "core/ml/inference/analyser.h"

#include <ATen/Parallel.h>
#include <future>
#include <thread>

namespace pantomo::ml {
namespace {

Radiograph loadPanoramic(const Path& file) {
    Radiograph radiograph = loadRadiograph(file);
    requirePanoramicModality(radiograph, file);
    return radiograph;
}

/// Decodes each file on a second thread while the one before it is analysed.
void analyseFiles(const std::vector<Path>& files, Analyser& analyser, AnalysisJournal& journal,
                  const Progress& progress) {
    const auto startLoading = [&files](std::size_t index) {
        return index < files.size() ? std::async(std::launch::async, loadPanoramic, std::cref(files[index]))
                                    : std::future<Radiograph>();
    };
    std::future<Radiograph> next = startLoading(0);
    for (std::size_t index = 0; index < files.size(); ++index) {
        progress(index, files.size());
        std::future<Radiograph> current = std::exchange(next, startLoading(index + 1));
        AnalysisJournal::Record record;
        try {
            const Radiograph radiograph = current.get();
            record = {analyser.analyse(radiograph.pixels), {}, radiograph.mirrored, pixelDigest(radiograph.pixels)};
        } catch (const Error& error) {
            record.error = error.what();
        } catch (const std::exception& error) {
            record.error = message("%1: %2", files[index], error.what());
        }
        journal.append(files[index], record);
    }
    progress(files.size(), files.size());
}

void writeResults(const BatchJob& job, const std::vector<Path>& files, const AnalysisJournal& journal,
                  const Failed& onCaution, const Failed& onError) {
    constexpr std::size_t digestPrefixLength = 12;
    OutputFile output(job.output, {"analyze"});
    const Path spillFile = journal.getDirectory() / "annotations";
    std::fstream spill(spillFile, std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    CocoWriter coco(job.output);
    bool hasAnalysis = false;
    for (const Path& file : files) {
        const AnalysisJournal::Record record = journal.read(file);
        if (!record.analysis) {
            onError(record.error);
            continue;
        }
        if (record.isMirrored)
            onCaution(message("%1: %2", file, mirroredWarning()));
        if (record.analysis->caution != Caution::None)
            onCaution(message("%1: %2", file, describe(record.analysis->caution)));
        coco.add(job.omitsFileNames
                     ? job.output.parent_path() / ("radiograph-" + record.digest.substr(0, digestPrefixLength))
                     : file,
                 *record.analysis, {}, record.isMirrored);
        coco.moveAnnotationsTo(spill);
        hasAnalysis = true;
    }
    if (!hasAnalysis && exists(job.output))
        return; // a mistyped path must not empty an earlier result
    std::ofstream stream(output.getStagingPath(), std::ios::binary);
    coco.write(stream, spill.seekg(0));
    if (stream.close(); !stream || !spill)
        throw Error("%1: cannot be written: %2", job.output, std::generic_category().message(errno));
    output.commit();
}

} // namespace

void analyseBatch(const BatchJob& job, const Progress& progress, const Failed& onCaution, const Failed& onError) {
    // A launcher may stop all ranks when one exits with a failure, so failures are reported only at the end.
    std::vector<std::string> listingErrors;
    const std::vector<Path> files = requireRadiographs(
        job.paths, job.rankCount == 1 ? onError : [&](const std::string& cause) { listingErrors.push_back(cause); });
    if (!is_directory(absolute(job.output).parent_path()))
        throw Error("%1: cannot be written: its folder does not exist", job.output);
    {
        const OutputFile probe(job.output, {"analyze"});
    } // fails before the work, if at all
    if (job.localRankCount > 1)
        at::set_num_threads(std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / job.localRankCount));
    Analyser analyser(job.segmenter, job.classifier, job.cariesPredictor);

    std::error_code ignored;
    const Draft temporary(std::filesystem::temp_directory_path() / "journal"); // for a device, such as /dev/stdout
    AnalysisJournal journal(is_other(job.output, ignored) ? temporary.path() : Path(job.output) += ".parts",
                            analyser.model().id);
    std::vector<Path> pending;
    for (std::size_t index = job.rank; index < files.size(); index += job.rankCount)
        if (!journal.contains(files[index]))
            pending.push_back(files[index]);
    analyseFiles(pending, analyser, journal, progress);
    journal.finish(files, [&] {
        std::ranges::for_each(listingErrors, onError);
        writeResults(job, files, journal, onCaution, onError);
    });
}

} // namespace pantomo::ml
