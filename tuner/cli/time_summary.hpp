// Where a tuning run's time went.
#pragma once

#include <string>
#include <vector>

#include "measure/phase_timer.hpp"
#include "trial/settings_json.hpp"

namespace autotune {

TimeSpent total_of(const std::vector<Phase>& phases);

std::string time_table(const std::vector<Phase>& phases);
OrderedJson time_json(const std::vector<Phase>& phases);

}  // namespace autotune
