#pragma once

#include <optional>
#include <string>
#include <vector>

#include "records/record.hpp"
#include "tuning/campaign.hpp"
#include "tuning/incumbents.hpp"

namespace autotune {

/// How much is as it was when the earlier record was made.
struct UnchangedInputs {
  bool inputs = false;    ///< the space and the fingerprint
  bool sources = false;   ///< the space and its files
  bool dispatch = false;  ///< the space's rules for choosing rows
  bool variants = false;  ///< nothing has been screened since
};

struct Decision {
  std::vector<Winner> measured;  ///< the winners, with this run's times
  InstanceRecord record;         ///< the earlier one, if nothing calls for a change
  std::vector<std::string> notes;
  std::vector<std::string> changes;  ///< against the earlier record
};

/// Holds the finals, and chooses the winners, the rows and `best`, keeping what is not clearly beaten.
Decision decide(Campaign& campaign, const Incumbents& incumbents, const UnchangedInputs& same, uint64_t seed);

}  // namespace autotune
