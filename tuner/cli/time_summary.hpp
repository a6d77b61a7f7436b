// Where a tuning run's time went.
#pragma once

#include <string>
#include <vector>

#include "trial/settings_json.hpp"
#include "tuning/timesheet.hpp"

namespace autotune {

TimeSpent total_of(const std::vector<Phase>& phases);

std::string time_table(const std::vector<Phase>& phases);
OrderedJson time_json(const std::vector<Phase>& phases);

}  // namespace autotune
