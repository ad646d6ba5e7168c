#include "core/project/backup/backup.h"

#include "core/base/message.h"
#include "core/base/output.h"
#include "core/base/zip/zip_file.h"
#include "core/project/storage/case_store.h"
#include "core/project/storage/local_disk.h"
#include "core/project/storage/stored_format.h"

#include "core/project/backup/privacy.h"
#include "core/project/import/pixel_digest.h"
#include "core/project/storage/new_folder.h"
#include "core/project/storage/output_log.h"
#include <QCryptographicHash>
#include <algorithm>

namespace pantomo {
namespace {

namespace fs = std::filesystem;

/// Databases with their logs and earlier formats, training runs and caches, which can be made again, and unfinished
/// files.
bool isNotCopied(const Path& name) {
    return name == "training" || name == "cache" || Draft::isDraft(name) ||
           (!name.has_parent_path() && toUtf8(name).find(".sqlite") != std::string::npos);
}

/// The databases go first: an image is on disk before its record is, so the files then hold all that they name.
std::map<std::string, Path> gather(const Path& folder, const Path& snapshots, const Failed& failed) {
    std::map<std::string, Path> entries;
    for (const auto& entry : fs::directory_iterator(folder)) {
        const Path name = entry.path().filename();
        if (name.extension() != ".sqlite" || toUtf8(name).starts_with('.') || entry.file_size() == 0)
            continue;
        try {
            snapshotDatabase(entry.path(), snapshots / name);
            entries[toUtf8(name)] = snapshots / name;
        } catch (const Error& error) {
            if (name == Project::databaseName)
                throw;
            failed(error.what()); // a cache must not keep the work from being saved
        }
    }
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
        const Path name = entry->path().lexically_relative(folder);
        if (const std::u8string text = name.generic_u8string(); isNotCopied(name))
            entry.disable_recursion_pending();
        else if (entry->is_regular_file())
            entries.emplace(std::string(text.begin(), text.end()), entry->path());
    }
    return entries;
}

/// Stands for the project's folder without naming it. A copy of a project goes its own way, so it counts as another.
std::string originOf(const Project& project) {
    const QByteArray folder = QByteArray::fromStdString(toUtf8(resolved(project.folder())));
    return QCryptographicHash::hash(folder, QCryptographicHash::Sha256).toHex().toStdString();
}

/// The earlier backup may hold the last good copy of an image.
void refuseToLoseImages(const std::vector<RadiographRecord>& records, const Path& earlier, const Path& later) {
    const ZipReader before(earlier);
    const ZipReader after(later);
    for (const RadiographRecord& record : records) {
        const std::string name = "images/" + toUtf8(record.file.filename());
        if (const auto checksum = before.checksum(name);
            checksum && checksum != after.checksum(name) && !holdsPixels(record.file, record.digest))
            throw Error("the image of %1 is missing or damaged, and the earlier backup holds it; choose another name",
                        record.name);
    }
}

} // namespace

std::string backUpProject(Project& project, const Path& file, const Progress& progress, const Failed& failed) {
    const Path target = resolved(file);
    if (std::ranges::mismatch(project.folder(), target).in1 == project.folder().end())
        throw Error("%1: a backup inside the project would be lost with it; choose another folder", file);
    if (!is_directory(target.parent_path()))
        throw Error("%1: its folder does not exist", file);
    OutputFile backup(target, {"backup", originOf(project)});
    recordOutput(project, "backup", target);
    const Path snapshots = backup.getStagingPath().parent_path() / "snapshots";
    const std::vector<RadiographRecord> records = CaseStore(project).radiographs();
    try {
        progress(0, 1);
        create_directory(snapshots);
        writeZip(backup.getStagingPath(), gather(project.folder(), snapshots, failed), progress, originOf(project));
        remove_all(snapshots);
        if (exists(target) && !is_empty(target))
            refuseToLoseImages(records, target, backup.getStagingPath());
        keepAsPrivate(backup.getStagingPath(), project.folder());
    } catch (const std::runtime_error& error) {
        throw Error("%1: the backup was not written: %2", file, error.what());
    }
    backup.commit();
    for (const RadiographRecord& record : records)
        if (!exists(record.file))
            failed(message("%1: its image is missing from the project, and so from the backup", record.name));
    return message("The backup is in %1. Radiographs: %2. Size: %3 MiB.", file, records.size(),
                   (file_size(target) + mebibyte - 1) / mebibyte) +
           ' ' + (project.isSynthetic() ? message("They are synthetic.") : message("It identifies patients."));
}

void restoreProject(const Path& file, const Path& folder, const Progress& progress) try {
    const ZipReader backup(file);
    if (!backup.checksum(Project::databaseName))
        throw Error("%1: this is not a Pantomo backup: it holds no project", file);
    if (!NewFolder::isFree(folder))
        throw Error("%1: a backup is restored into a new or empty folder, so that no work is replaced", folder);
    requireLocalDisk(exists(folder) ? folder : resolved(folder).parent_path());
    NewFolder draft(folder);
    backup.unpack(draft.path(), progress);
    try {
        Project::open(draft.path());
    } catch (const Error& error) {
        throw Error("%1: the project in this backup cannot be opened: %2", file, error.what());
    }
    draft.publish();
} catch (const ZipError& error) {
    throw error.getCause() == ZipError::Cause::Damaged ? Error("%1: the backup is damaged", file)
                                                       : Error("%1: this is not a complete Pantomo backup", file);
}

} // namespace pantomo
