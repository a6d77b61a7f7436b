#pragma once

#include "measure/measurement_queue.hpp"
#include "records/record.hpp"
#include "selection/result_table.hpp"

namespace autotune {

/// The tuned sizes that each variant serves.
using SizesByVariant = std::map<Config, std::vector<Size>>;

/// What the checks at large sizes found for each variant.
struct LargeSizeFindings {
  std::map<Config, SizeLimits> limits;
  std::vector<Result> failures;  ///< that no limit can keep out, since a tuned size lies beyond them
};

/// Checks each variant past the points where a narrow index or offset wraps, if the GPU has room and that is
/// quick. Where one fails, finds out how far it can be trusted. Any row may get any size, if those nearer to
/// it are passed over. `takes_any_size` is false if the reference needs more of the sizes than the space
/// says.
LargeSizeFindings check_large_sizes(MeasurementQueue& queue, ResultTable& table,
                                    const SizesByVariant& variants, bool takes_any_size);

}  // namespace autotune
