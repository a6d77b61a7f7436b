#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/record.hpp"
#include "tuning/campaign.hpp"

namespace autotune {

/// What an earlier record ships, as far as it is still in the space.
struct Incumbents {
  Incumbents(const Space& space, const InstanceRecord* earlier);

  const InstanceRecord* record;                ///< null in a first run
  std::vector<std::optional<Config>> winners;  ///< by tuned size
  std::vector<std::optional<Config>> rows;
  std::optional<Config> best;

  std::vector<Config> all() const;
};

struct Decision {
  std::vector<Winner> measured;  ///< the winners, with this run's times
  InstanceRecord record;         ///< the earlier one, if nothing calls for a change
  std::vector<std::string> notes;
};

/// Holds the finals, and chooses the winners, the rows and `best`. With `inputs_unchanged`, the earlier
/// record stands as it is if its winners do.
Decision decide(Campaign& campaign, const Incumbents& incumbents, bool inputs_unchanged, uint64_t seed);

}  // namespace autotune
