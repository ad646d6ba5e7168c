#pragma once

#include "core/formats/documents/chart.h"
#include "core/formats/models/training_journal.h"

/// A stage's curves, as far as its journal has them.
namespace pantomo::training {

Chart lossChart(const Journal::Curves& curves);
Chart mccChart(const Journal::Curves& curves);

} // namespace pantomo::training
