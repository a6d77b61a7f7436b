#pragma once

#include <functional>

#include "selection/cover.hpp"
#include "selection/incumbents.hpp"
#include "trial/statistics.hpp"

namespace autotune {

/// For each tuned size, the times of its finalists.
using FinalTimes = std::vector<std::map<Config, Estimate>>;

using ConfigTest = std::function<bool(const Config&)>;

/// The fastest across the table's sizes that `is_fit`, or the fastest of all if none is. The incumbent stays
/// unless it is beaten by 1%. Throws AnswerIsNo if no variant is right at all sizes.
Config choose_best(const Space& space, const TimeTable& table, const std::optional<Config>& incumbent,
                   const ConfigTest& is_fit);

/// Chooses the rows and `best` from the times of the finals. What the earlier record ships stays unless it is
/// clearly beaten, so that noise does not change the header.
class Choices {
 public:
  /// `winners` has one for each size. A winner that stayed may be a little slower than another finalist.
  Choices(const Space& space, const Incumbents& incumbents, FinalTimes times, std::vector<Config> winners);

  const FinalTimes& times() const { return times_; }
  const std::vector<Config>& winners() const { return winners_; }

  /// Whether the earlier record has these winners, and all else that it ships is still right at its sizes.
  bool confirm_the_earlier_record() const;
  /// One for each size. Unless it `keeps_rows`, the earlier rows have no advantage.
  std::vector<Config> rows(bool keeps_rows) const;
  Config best(const ConfigTest& is_fit = [](const Config&) { return true; }) const {
    return choose_best(space_, table_, incumbents_.best, is_fit);
  }
  /// Against the size's winner: 0.01 is 1% slower.
  double loss_of(size_t size, const Config& config) const { return autotune::loss_of(table_, size, config); }

 private:
  bool is_finalist(const std::optional<Config>& config, size_t size) const;
  bool keeps_row(size_t size) const;

  const Space& space_;
  const Incumbents& incumbents_;
  FinalTimes times_;
  std::vector<Config> winners_;
  TimeTable table_;  ///< like `times_`, but with each winner in front
};

}  // namespace autotune
