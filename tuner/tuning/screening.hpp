// Screening checks every variant that the strategy asks for, and times it just well enough to pick the
// finalists.
#pragma once

#include "tuning/campaign.hpp"

namespace autotune {

inline constexpr Sampling screening_sampling{.samples = 8, .budget_us = 400};

/// Enters the verdicts of those that were run, all at tuned sizes.
void enter_results(Campaign& campaign, const std::vector<Result>& results);

/// Measures the default, then what the strategy asks for, until it or a limit says stop. `incumbents` are
/// tried whatever the strategy and the limits say. Throws if the default does not work.
/// Afterwards the leaders have been screened as the compiler of the finals builds them.
void screen(Campaign& campaign, const SearchOptions& options, const std::vector<Config>& incumbents,
            const WarmStart& warm_start);

/// Measures again what was measured during a disturbance. Once.
void repeat_disturbed(Campaign& campaign);

/// Measures properly the variants that were dropped as too slow beside one that has since been disqualified,
/// and those that have moved up among another card's leaders.
void repeat_dropped(Campaign& campaign);

}  // namespace autotune
