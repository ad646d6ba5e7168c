#include "core/imaging/process_settings.h"

#include <cstdlib>
#include <opencv2/core/utility.hpp>
#include <string>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace pantomo {

void configureAllocator() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

void configureProcess() {
    configureAllocator();
    setenv("KMP_BLOCKTIME", "2", 0);
    setenv("QT_NO_GUI_THREADPOOL", "1", 0); // handing each outline's fill to other threads doubles a frame's time
    // OpenCV would scan its library directory for a plugin of each backend, which takes 25 ms. It has OpenMP built in.
    for (const char* backend : {"ONETBB", "TBB", "OPENMP"})
        setenv((std::string("OPENCV_PARALLEL_PRIORITY_") + backend).c_str(), "0", 0);
    cv::setNumThreads(0);
}

} // namespace pantomo
