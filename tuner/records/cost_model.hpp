// How long a row is likely to take at any size. trial/cost_rules.hpp describes the model.
#pragma once

#include <map>

#include "space/space.hpp"
#include "trial/cost_rules.hpp"

namespace autotune {

/// One row's model, as a record holds it. The keys are the texts of Products.
struct CostModel {
  int occupancy = 0;                    ///< the blocks that an SM holds at a time
  std::map<std::string, double> terms;  ///< microseconds for each unit of the product
  std::map<std::string, std::vector<double>>
      curves;                            ///< corrections by the product's logarithm; 0.1 is 10% more
  std::map<std::string, double> ragged;  ///< corrections where this size is no multiple of 8

  bool empty() const { return terms.empty(); }
  bool operator==(const CostModel&) const = default;
};

/// Some sizes and at most one measure of the grid, multiplied.
struct Product {
  /// The members of GridLoad, as the header and a record spell them.
  static constexpr std::array<std::string_view, 3> grid_names{"grid.blocks", "grid.blocks_per_sm",
                                                              "grid.waves"};

  std::optional<size_t> grid{};  ///< an index into `grid_names`
  std::vector<size_t> sizes{};

  /// "grid.waves * k", or "1". Throws InputError if the text names anything else.
  static Product parse(const std::vector<std::string>& size_names, const std::string& text);
  std::string text(const std::vector<std::string>& size_names) const;

  double value(const Size& size, const tuned::detail::GridLoad& load) const;
  /// The logarithm of the sizes' product.
  double doublings(const Size& size) const;
};

/// The blocks of all steps together. Nothing if a launch has no value at this size, or breaks a limit.
std::optional<tuned::detail::GridLoad> grid_load(const Space& space, const Config& config, const Size& size,
                                                 const Device& device, int occupancy);

/// As the header estimates it.
double cost_at(const Space& space, const Config& config, const CostModel& model, const Size& size,
               const Device& device);

/// Throws InputError if the model could not have been fitted to these sizes.
void check_cost_model(const std::vector<std::string>& size_names, const CostModel& model);

}  // namespace autotune
