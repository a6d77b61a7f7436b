// Fits the rows' cost models to their times. trial/cost_rules.hpp describes the model.
#pragma once

#include "records/cost_model.hpp"

namespace autotune {

/// A row's variant, and its times.
struct TimedRow {
  Config config;
  int occupancy = 1;
  std::vector<double> times_us;  ///< at each shape of the fit; infinity where it does not run
};

/// A model for each row. `shapes` are indices into Space::shapes, and each has a share, as from shares_of().
/// The models are fitted together, since what matters is which row is the fastest. A row with no times gets
/// an empty model.
std::vector<CostModel> fit_cost_models(const Space& space, const Device& device,
                                       const std::vector<TimedRow>& rows, const std::vector<size_t>& shapes,
                                       const std::vector<double>& shares);

}  // namespace autotune
