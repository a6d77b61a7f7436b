#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "search/domain.hpp"
#include "trial/trial.hpp"

namespace autotune {

/// What a variant turned out to do.
struct Observation {
  /// For each tuned size. Infinity where it failed, and nothing where it is not valid or was not measured.
  std::vector<std::optional<double>> times_us;
  std::optional<Resources> resources;  ///< unless it did not compile
  double compile_seconds = 0;          ///< what a program of this space has cost one process, on average
};

/// Chooses which variants to try. Many asks may be outstanding, and their answers come in any order.
class Strategy {
 public:
  virtual ~Strategy() = default;

  /// A valid configuration that has been neither asked nor told. Nothing if there is none worth trying until
  /// more is told: the search ends when that happens with no ask outstanding.
  virtual std::optional<Config> ask() = 0;
  /// Reports a result. The configuration need not have been asked for: the default and stored trials are told
  /// too.
  virtual void tell(const Config& config, const Observation& observation) = 0;
  /// How many asks may be outstanding.
  virtual size_t look_ahead() const = 0;
};

/// Times from elsewhere, such as another GPU. Infinity is a failure.
using PriorTimes = std::map<Config, double>;

struct SearchOptions {
  std::string strategy = "auto";
  uint64_t seed = 0;
  std::optional<size_t> max_variants;
  std::optional<double> time_limit_seconds;
  size_t jobs = 1;  ///< how many programs are compiled at a time
  Shard shard;
};

/// Gives prior times for each tuned size, or none at all. Only a strategy that has a use for them calls this.
using WarmStart = std::function<std::vector<PriorTimes>()>;

const std::vector<std::string>& strategy_names();

/// `domain` must outlive the strategy.
std::unique_ptr<Strategy> make_strategy(const Domain& domain, const SearchOptions& options,
                                        const WarmStart& warm_start = {});

}  // namespace autotune
