// Chooses the rows of a space with shapes, from variants that have been measured at all of them.
#pragma once

#include <set>

#include "records/record.hpp"
#include "selection/cover.hpp"
#include "selection/result_table.hpp"
#include "selection/target.hpp"

namespace autotune {

/// Besides the default's, unless the space sets `dispatch.max_instantiations`.
inline constexpr int usual_shape_instantiations = 11;

/// It reads the table as that stands when it is constructed. Shapes are indices into Space::shapes.
class ShapeRows {
 public:
  /// Those of the `candidates` that are not sound are left out.
  ShapeRows(const Target& target, ResultTable& table, const std::set<Config>& candidates);

  /// The shapes of this use at which some candidate has a time.
  std::vector<size_t> timed_shapes(std::initializer_list<Shape::Use> uses) const;

  /// The few variants that together serve these shapes best.
  std::vector<Config> cover(const std::vector<size_t>& shapes) const;
  /// Rows for these variants, with cost models fitted at these shapes. A variant that is never the cheapest
  /// gets none.
  std::vector<Row> fit(const std::vector<Config>& variants, const std::vector<size_t>& shapes) const;
  /// Of what the header would launch, against the fastest variant that was measured at each shape.
  HeldOutLoss loss_of(const std::vector<Row>& rows, const std::vector<size_t>& shapes) const;

  /// The spare shapes at which the rows' order is most in doubt: their costs are close, or the row that would
  /// be taken is slow at a shape nearby.
  std::vector<size_t> doubtful_spares(const std::vector<Row>& rows, size_t count) const;

  /// The candidates' times at these shapes, for those that are valid throughout.
  TimeTable times_of_unrestricted(const std::vector<size_t>& shapes) const;
  double fastest_us(size_t shape) const { return fastest_us_[shape]; }

 private:
  /// Infinity if it has no time there.
  double time_us(const Config& config, size_t shape) const;
  /// Of each row; endless_cost where it is not valid.
  std::vector<double> costs_at(const std::vector<Row>& rows, size_t shape) const;
  /// The cheapest of the rows that ran there.
  std::optional<size_t> taken_row(const std::vector<Row>& rows, size_t shape) const;
  Config config_of(const Row& row) const { return space_.find_config(row.parameters).value(); }
  int occupancy_of(const Config& config, const std::vector<size_t>& shapes) const;

  const Target& target_;
  const Space& space_;
  ResultTable& table_;
  std::map<Config, std::vector<double>> times_us_;  ///< of each candidate at each shape
  std::vector<double> fastest_us_;                  ///< of any variant
};

}  // namespace autotune
