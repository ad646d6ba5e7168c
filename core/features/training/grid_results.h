#pragma once

#include "core/base/output.h"
#include "core/formats/documents/chart.h"
#include "core/formats/documents/table.h"

#include <nlohmann/json_fwd.hpp>

/// A grid's results as the conditions paper gives them, from the manifest of its classifier.
namespace pantomo::training {

/// The paper's Table 5: MCC on validation for each crop and start, the best of them, and its MCC on the test.
ResultTable mccTable(const nlohmann::json& manifest);
/// Table 6: the epoch of each highest validation MCC.
ResultTable epochTable(const nlohmann::json& manifest);
/// Figure 10: test MCC against the number of positive teeth.
Chart trendChart(const nlohmann::json& manifest);

/// The held-out MCC in a condition's entry of any classifier's manifest.
Estimate testFigure(const nlohmann::json& condition);

/// Writes table5.csv and table6.csv, with every digit and with ids for names.
void writeGridTables(const nlohmann::json& manifest, const OutputDirectory& output);

/// A stage's name, such as "more-imagenet-3", in words.
std::string stageTitle(const std::string& stage);

} // namespace pantomo::training
