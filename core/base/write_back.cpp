#include "core/base/write_back.h"

#ifdef __linux__
#include <fcntl.h>
#include <unistd.h>
#endif

namespace pantomo {

void startFlush([[maybe_unused]] const Path& file) {
#ifdef __linux__
    if (const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC); descriptor >= 0) {
        sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
        close(descriptor);
    }
#endif
}

} // namespace pantomo
