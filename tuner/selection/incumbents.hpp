#pragma once

#include <optional>
#include <vector>

#include "records/record.hpp"
#include "selection/boundaries.hpp"
#include "selection/target.hpp"

namespace autotune {

/// What an earlier record ships, as far as it is still in the space.
struct Incumbents {
  /// The record's entries for one tuned size.
  struct AtSize {
    const Winner* recorded_winner = nullptr;
    const Row* recorded_row = nullptr;
    std::optional<Config> winner;
    std::optional<Config> row;
  };

  Incumbents(const Space& space, const InstanceRecord* earlier);

  const InstanceRecord* record;  ///< null in a first run
  std::vector<AtSize> at;
  std::optional<Config> best;
  std::vector<Config> rows_with_costs;  ///< these belong to no tuned size

  std::vector<Config> all() const;
};

/// The record must have been made for this space as it is.
std::vector<Finalist> rows_at_their_sizes(const Space& space, const InstanceRecord& record);

Box box_of(const Space& space, const Row& row);
Row row_of(const Space& space, const Size& size, const Config& config, const Box& box);

}  // namespace autotune
