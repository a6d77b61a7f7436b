#pragma once

#include <random>
#include <unordered_map>
#include <unordered_set>

#include "space/valid_set.hpp"

namespace autotune {

using Random = std::mt19937_64;

struct ConfigHash {
  size_t operator()(const Config& config) const;
};
using ConfigSet = std::unordered_set<Config, ConfigHash>;
template <typename T>
using ConfigMap = std::unordered_map<Config, T, ConfigHash>;

/// The configuration that stands for one of another version of the space. Parameters that are new get their
/// values from `rest`. Nothing if a value is not in the space, or no name is.
std::optional<Config> counterpart(const Settings& settings, const Space& space, const Config& rest);

/// One of the parts into which a search is split.
struct Shard {
  size_t index = 0;
  size_t count = 1;
};

/// The configurations that a search chooses among. `space` must outlive it.
class Domain {
 public:
  /// The space's valid set on this GPU, or a shard's share of it.
  Domain(const Space& space, const Device& device, Shard shard = {});
  /// The configurations of a recording, whose space has nothing but parameters.
  Domain(const Space& space, std::vector<Config> configs);

  const Space& space() const { return space_; }
  const Device& device() const { return device_; }
  bool is_recording() const { return !valid_; }
  /// Nothing where counting would take long. An estimate for a shard of a set too large to list.
  std::optional<double> count() const { return count_; }
  /// All the configurations, or null if they are too many.
  const std::vector<Config>* list() const;
  bool contains(const Config& config) const;
  /// Shards divide the programs, so that none is compiled twice, or the variants if the programs are too few.
  bool is_in_shard(const Config& config) const;
  /// In the file's order, until `visit` returns false.
  void for_each(const std::function<bool(const Config&)>& visit) const;

  /// Random members, which may repeat. Fewer than `wanted` where tight constraints make them slow to find.
  std::vector<Config> draw(size_t wanted, Random& random) const;
  /// Members that differ from this one in one parameter, and some that differ in two.
  std::vector<Config> neighbours(const Config& config, Random& random) const;

 private:
  const Space& space_;
  Device device_;
  std::optional<ValidSet> valid_;
  ConfigSet recorded_;
  std::optional<double> count_;
  Shard shard_;
  bool shards_by_program_ = true;
  bool is_listable_ = true;
  mutable std::vector<Config> list_;
};

}  // namespace autotune
