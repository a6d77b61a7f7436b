#pragma once

#include <vector>

#include "measure/measurement_queue.hpp"
#include "measure/progress_reporter.hpp"
#include "records/record.hpp"
#include "selection/result_table.hpp"

namespace autotune {

/// Completes the record's `code`, which must name its variants. A launcher's kernel may be built for an older
/// architecture than the GPU's, with other `#if` branches, so each variant is also checked as such builds
/// compile it, and at large sizes. Entries of `earlier` spare that. `takes_any_size` is as for
/// check_large_sizes(). Returns the failures that rule a variant out.
std::vector<Result> describe_shipped_code(MeasurementQueue& queue, ResultTable& table,
                                          ProgressReporter& reporter, InstanceRecord& record,
                                          const std::vector<ShippedCode>& earlier, bool takes_any_size);

/// Starts to compile the likeliest rows for the oldest architecture, while the finals leave the cores idle.
void prepare_for_older_builds(MeasurementQueue& queue, const ResultTable& table);

}  // namespace autotune
