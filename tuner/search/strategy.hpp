#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// What a variant turned out to do.
struct Observation {
  /// For each tuned size. Infinity where it failed, and nothing where it is not valid or was not measured.
  std::vector<std::optional<double>> times_us;
};

/// Chooses which variants to try. Many asks may be outstanding, and their answers come in any order.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A valid configuration that has been neither asked nor told. Nothing if there is none worth trying for
  /// now: the search ends when that happens with no ask outstanding.
  virtual std::optional<Config> ask() = 0;
  /// Also for configurations that were never asked, such as the default and stored trials.
  virtual void tell(const Config& config, const Observation& observation) = 0;
  /// How many asks may be outstanding.
  virtual size_t look_ahead() const = 0;
};

struct SearchOptions {
  std::string strategy = "auto";
  uint64_t seed = 0;
  std::optional<size_t> max_variants;
  std::optional<double> time_limit_seconds;
};

const std::vector<std::string>& strategy_names();

/// `space` must outlive the strategy.
std::unique_ptr<Strategy> make_strategy(const Space& space, const Device& device,
                                        const SearchOptions& options);

}  // namespace autotune
