#pragma once

#include "measure/measurement_queue.hpp"
#include "records/record.hpp"
#include "selection/result_table.hpp"

namespace autotune {

/// Measures the ceilings, and for each winner the variant with the occupancy calculator's block.
void add_insights(MeasurementQueue& queue, const ResultTable& table, std::vector<Winner>& winners);

}  // namespace autotune
