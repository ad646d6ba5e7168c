#include "core/imaging/radiograph_files.h"

#include "core/base/folder_walk.h"
#include "core/base/message.h"
#include "core/imaging/dicom/read/dicom_reader.h"
#include "core/imaging/image_header.h"

namespace pantomo {
namespace {

std::string lowerCase(std::string text) {
    std::ranges::transform(text, text.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return text;
}

bool isDicomDirectory(const Path& file) {
    return lowerCase(toUtf8(file.filename())) == "dicomdir";
}

} // namespace

bool isRadiographCandidate(const Path& file) {
    if (toUtf8(file.filename()).starts_with('.') || isDicomDirectory(file))
        return false;
    const std::string ending = lowerCase(toUtf8(file.extension()));
    for (const char* known : {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".dcm", ".dicom"})
        if (ending == known)
            return true;
    // Closing a database's file would drop every lock that this process holds on it.
    return !ending.starts_with(".sqlite") && !ending.starts_with(".pantomo-") && imageFormatOfFile(file).has_value();
}

std::vector<Path> findRadiographs(const std::vector<Path>& filesAndFolders, const Failed& failed) {
    std::vector<Path> files;
    for (const Path& path : filesAndFolders) {
        try {
            const std::vector<Path> found = std::filesystem::is_directory(path)
                                                ? filesUnder(path, isRadiographCandidate)
                                            : isDicomDirectory(path) ? readDicomDirectory(path)
                                                                     : std::vector{path};
            files.insert(files.end(), found.begin(), found.end());
        } catch (const std::exception& error) {
            if (!failed || filesAndFolders.size() == 1)
                throw;
            failed(error.what());
        }
    }
    return files;
}

std::vector<Path> requireRadiographs(const std::vector<Path>& filesAndFolders, const Failed& failed) {
    std::vector<Path> files = findRadiographs(filesAndFolders, failed);
    if (files.empty())
        throw Error("%1: there are no radiographs in this folder", filesAndFolders.front());
    return files;
}

} // namespace pantomo
