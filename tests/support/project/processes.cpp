#include "tests/support/project/processes.h"

#include <csignal>
#include <fstream>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

namespace pantomo::test {

void writeImages(const Path& folder, int count) {
    create_directories(folder);
    cv::Mat1b pixels(210, 400);
    for (int index = 0; index < count; ++index) {
        cv::randu(pixels, 0, 255);
        cv::imwrite(toUtf8(folder / (std::to_string(100 + index) + ".png")), pixels);
    }
}

int killEnginesOf([[maybe_unused]] qint64 process) {
    int killed = 0;
#ifdef __linux__
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        int id = 0;
        std::string name;
        char state = 0;
        qint64 parent = 0;
        std::ifstream(entry.path() / "stat") >> id >> name >> state >> parent;
        if (parent == process && name == "(pantomo-engine)" && state != 'Z' && kill(id, SIGKILL) == 0)
            ++killed;
    }
#endif
    return killed;
}

} // namespace pantomo::test
