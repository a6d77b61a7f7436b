#pragma once

#include <map>
#include <optional>
#include <vector>

#include "space/space.hpp"
#include "trial/statistics.hpp"

namespace autotune {

/// Decides which finalists at one size need more samples. It sees only numbers.
class Race {
 public:
  /// Enters a variant, which races until it is surely more than `margin` behind the fastest, or its time is
  /// precise enough. Entering it again can only widen the margin. Returns whether it is new.
  bool enter(const Config& config, double margin);
  void withdraw(const Config& config) { entrants_.erase(config); }
  void add_samples(const Config& config, const std::vector<double>& samples_us);

  size_t size() const { return entrants_.size(); }

  std::map<Config, Estimate> estimates() const;

  /// The variants that run in the next round. There are none once the order is settled, or the rest are ties.
  std::vector<Config> unsettled() const;

 private:
  struct Entrant {
    double margin = 0;
    int rounds = 0;
    std::vector<double> samples_us;
    Estimate time;
  };
  std::map<Config, Entrant> entrants_;
};

/// Whether the challenger is faster significantly, and by at least 1% beyond `allowance`.
bool beats(const Estimate& challenger, const Estimate& incumbent, double allowance = 0);

/// The fastest, unless the incumbent is among them and that does not beat it.
Config choose_winner(const std::map<Config, Estimate>& times, const std::optional<Config>& incumbent);

}  // namespace autotune
