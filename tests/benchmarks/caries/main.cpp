// bench-caries FOLDER texture LEVELS | bench-caries FOLDER NETWORK=WEIGHTS
// Prints the seconds that the folder's images took, without reading them or the weights, and then their features.
#include "core/imaging/process_settings.h"
#include "core/imaging/radiograph.h"
#include "core/imaging/radiograph_files.h"
#include "core/ml/classical/tooth_images.h"
#include "core/ml/inference/caries/feature_network.h"
#include "core/ml/training/caries/stopwatch.h"

#include <iomanip>
#include <iostream>

int main(int argc, char** argv) {
    using namespace pantomo;
    configureAllocator();
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    std::vector<cv::Mat> images;
    for (const Path& file : findRadiographs({toPath(arguments.at(0))}))
        images.push_back(loadRadiograph(file).pixels);
    std::optional<caries::FeatureNetwork> network;
    if (arguments.at(1) != "texture") {
        const caries::NetworkChoice choice = caries::parseNetwork(arguments[1]);
        network.emplace(choice, toPath(choice.weights), ml::readTensors(toPath(choice.weights)).tensors);
    }
    cv::Mat rows;
    double least = std::numeric_limits<double>::infinity();
    for (int round = 0; round < (network ? 1 : 3); ++round) {
        caries::Stopwatch clock;
        rows = network ? network->features(images) : caries::textureRows(images, {std::stoi(arguments.at(2))});
        least = std::min(least, clock.lap());
    }
    std::cout << std::setprecision(9) << least << '\n';
    for (int row = 0; row < rows.rows; ++row)
        for (int column = 0; column < rows.cols; ++column)
            std::cout << rows.at<float>(row, column) << (column + 1 < rows.cols ? ' ' : '\n');
}
