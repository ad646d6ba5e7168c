#include "core/base/zip/zip_file.h"

#include "core/base/message.h"
#include "core/base/write_back.h"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <future>
#include <zip.h>

namespace pantomo {
namespace {

using Archive = std::unique_ptr<zip_t, void (*)(zip_t*)>;

/// Carries a Progress through libzip's callbacks, which must not throw.
struct Watch {
    const Progress& progress;
    std::exception_ptr stop;

    void attachTo(zip_t* archive) {
        const auto tell = [](zip_t*, double share, void* state) {
            auto& watch = *static_cast<Watch*>(state);
            try {
                watch.progress(static_cast<std::size_t>(1000 * share), 1000);
            } catch (...) {
                watch.stop = std::current_exception();
            }
        };
        const auto stopped = [](zip_t*, void* state) { return static_cast<Watch*>(state)->stop ? 1 : 0; };
        zip_register_progress_callback_with_state(archive, 0.001, tell, nullptr, this);
        zip_register_cancel_callback_with_state(archive, stopped, nullptr, this);
    }
};

Archive openArchive(const Path& file, int flags) {
    int code = 0;
    Archive archive(zip_open(toUtf8(file).c_str(), flags, &code), zip_discard);
    if (!archive && (flags & ZIP_CREATE) != 0)
        throw Error("%1: cannot be written: %2", file, std::generic_category().message(errno));
    if (!archive && (code == ZIP_ER_NOENT || code == ZIP_ER_OPEN))
        throw Error("%1: cannot be read: %2", file, std::generic_category().message(errno));
    if (!archive)
        throw ZipError(file, ZipError::Cause::NotAnArchive);
    return archive;
}

bool staysInside(const std::string& name) {
    const Path path = toPath(name);
    return !name.empty() && !path.has_root_path() && std::ranges::count(path, Path("..")) == 0;
}

} // namespace

void writeZip(const Path& file, const std::map<std::string, Path>& entries, const Progress& progress,
              const std::string& comment) {
    Watch watch{progress};
    Archive archive = openArchive(file, ZIP_CREATE | ZIP_EXCL);
    for (const auto& [name, path] : entries) {
        zip_source_t* source = zip_source_file(archive.get(), toUtf8(path).c_str(), 0, ZIP_LENGTH_TO_END);
        const zip_int64_t index = source ? zip_file_add(archive.get(), name.c_str(), source, ZIP_FL_ENC_GUESS) : -1;
        if (index < 0) {
            zip_source_free(source);
            throw Error("%1: cannot be read: %2", path, zip_strerror(archive.get()));
        }
        zip_set_file_compression(archive.get(), index, ZIP_CM_STORE, 0);
    }
    zip_set_archive_comment(archive.get(), comment.c_str(), static_cast<zip_uint16_t>(comment.size()));
    watch.attachTo(archive.get());
    zip_t* const closing = archive.release();
    if (zip_close(closing) != 0)
        archive.reset(closing);
    if (watch.stop)
        std::rethrow_exception(watch.stop);
    if (archive)
        throw Error("%1", zip_strerror(archive.get()));
}

ZipError::ZipError(const Path& file, Cause cause)
    : Error(cause == Cause::Damaged ? Error("%1: the file is damaged", file)
                                    : Error("%1: the file is damaged, truncated or password-protected", file)),
      cause_(cause) {}

ZipReader::ZipReader(const Path& file) : file_(file), archive_(openArchive(file, ZIP_RDONLY)) {}

std::string ZipReader::comment() const {
    const char* text = zip_get_archive_comment(archive_.get(), nullptr, ZIP_FL_ENC_RAW);
    return text != nullptr ? text : "";
}

std::optional<std::uint32_t> ZipReader::checksum(const std::string& name) const {
    zip_stat_t stat;
    return zip_stat(archive_.get(), name.c_str(), 0, &stat) == 0 ? std::optional(stat.crc) : std::nullopt;
}

std::string ZipReader::readEntry(const std::string& name, std::uintmax_t maxSize) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
        zip_fopen(archive_.get(), name.c_str(), ZIP_FL_NOCASE), zip_fclose);
    if (!entry)
        throw ZipError(file_, ZipError::Cause::Damaged);
    // The size in the archive's directory may be false, so the limit applies to the decompressed bytes.
    std::string bytes;
    std::string block(1 << 16, '\0');
    while (const zip_int64_t length = zip_fread(entry.get(), block.data(), block.size())) {
        if (length < 0)
            throw ZipError(file_, ZipError::Cause::Damaged);
        bytes.append(block, 0, length);
        if (bytes.size() > maxSize)
            throw Error("%1: the file is too large: '%2' decompresses to more than %3 MiB", file_, name,
                        maxSize / mebibyte);
    }
    return bytes;
}

std::vector<ZipReader::Entry> ZipReader::entries() const {
    std::vector<Entry> list;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
        zip_stat_t stat;
        if (zip_stat_index(archive_.get(), index, 0, &stat) != 0)
            throw ZipError(file_, ZipError::Cause::Damaged);
        if (!staysInside(stat.name))
            throw Error("%1: the archive names a file outside the project: '%2'", file_, stat.name);
        if (!std::string_view(stat.name).ends_with('/'))
            list.push_back({stat.index, stat.name, stat.size});
    }
    return list;
}

void ZipReader::copy(const Entry& entry, const Path& target, const std::function<void(std::uint64_t)>& copied) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> in(zip_fopen_index(archive_.get(), entry.index, 0),
                                                               zip_fclose);
    if (!in)
        throw ZipError(file_, ZipError::Cause::Damaged);
    std::error_code ignored; // opening the file fails for the same reason
    create_directories(target.parent_path(), ignored);
    std::ofstream out(target, std::ios::binary);
    std::string block(std::min<std::uint64_t>(entry.size, mebibyte - 1) + 1, '\0');
    for (std::uint64_t left = entry.size; out;) {
        const zip_int64_t length = zip_fread(in.get(), block.data(), block.size());
        if (length < 0 || static_cast<std::uint64_t>(length) > left)
            throw ZipError(file_, ZipError::Cause::Damaged);
        left -= length;
        if (length == 0) {
            out.close();
            break;
        }
        if (out.write(block.data(), length))
            copied(length);
    }
    if (!out)
        throw Error("%1: '%2' cannot be unpacked: %3", file_, entry.name, std::generic_category().message(errno));
}

void ZipReader::unpack(const Path& folder, const Progress& progress) const {
    const std::vector<Entry> list = entries();
    double needed = 0;
    for (const Entry& entry : list)
        needed += static_cast<double>(entry.size) / mebibyte;
    if (const double free = static_cast<double>(space(folder).available) / mebibyte; needed > free)
        throw Error("%1: the project needs %2 MiB, and that disk has %3 MiB free", file_, needed, free);
    std::atomic<std::size_t> nextIndex = 0;
    std::atomic<std::uint64_t> copiedSize = 0;
    const auto copyEntries = [&](const ZipReader& reader, const Progress& report) {
        try {
            for (std::size_t index = nextIndex++; index < list.size(); index = nextIndex++) {
                const Path target = folder / toPath(list[index].name);
                reader.copy(list[index], target, [&](std::uint64_t size) {
                    report((copiedSize += size) / mebibyte, static_cast<std::size_t>(needed));
                });
                startFlush(target);
            }
        } catch (...) {
            nextIndex = list.size();
            throw;
        }
    };
    // A libzip handle serves one thread. The future's destructor joins the second thread if this one throws.
    std::future<void> secondThread = std::async(std::launch::async, [&] { copyEntries(ZipReader(file_), noProgress); });
    copyEntries(*this, progress);
    secondThread.get();
}

} // namespace pantomo
