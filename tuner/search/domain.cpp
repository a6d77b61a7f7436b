#include "search/domain.hpp"

#include <algorithm>
#include <cmath>

#include "base/stopwatch.hpp"

namespace autotune {
namespace {

/// All of a short list. Of a long one: the adjacent values, the ends, and a few at random.
std::vector<int64_t> alternatives(const std::vector<int64_t>& values, int64_t value, Random& random) {
  constexpr size_t most = 32;
  if (values.size() <= most) return values;
  const size_t place = std::ranges::find(values, value) - values.begin();
  std::vector<int64_t> chosen{values.front(), values.back()};
  for (size_t step = 1; step < values.size(); step *= 2) {
    if (place >= step) chosen.push_back(values[place - step]);
    if (place + step < values.size()) chosen.push_back(values[place + step]);
  }
  while (chosen.size() < most) chosen.push_back(values[random() % values.size()]);
  return chosen;
}

/// SplitMix64's finaliser. Unlike std::hash, it is the same on every machine.
uint64_t scrambled(uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

bool has_programs_for(const Space& space, const Shard& shard) {
  constexpr double fewest_each = 4;
  double programs = 1;
  for (const Parameter& parameter : space.parameters) {
    if (parameter.is_compiled) programs *= static_cast<double>(parameter.values.size());
  }
  return programs >= fewest_each * static_cast<double>(shard.count);
}

}  // namespace

size_t ConfigHash::operator()(const Config& config) const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(config.data()), config.size() * sizeof(int64_t)});
}

std::optional<Config> counterpart(const Settings& settings, const Space& space, const Config& rest) {
  if (std::optional<Config> same = space.find_config(settings)) return same;
  Settings merged = space.describe(rest);
  bool shares_a_name = false;
  for (auto& [name, value] : merged.entries) {
    const Value* given = settings.find(name);
    if (given == nullptr) continue;
    value = *given;
    shares_a_name = true;
  }
  return shares_a_name ? space.find_config(merged) : std::nullopt;
}

Domain::Domain(const Space& space, const Device& device, Shard shard)
    : space_(space),
      device_(device),
      valid_(ValidSet(space, device)),
      count_(valid_->count_if_quick()),
      shard_(shard),
      shards_by_program_(has_programs_for(space, shard)) {
  constexpr double most_listed = 200'000;
  is_listable_ = count_.value_or(HUGE_VAL) <= most_listed;
  if (shard.count == 1 || !count_) return;
  count_ = is_listable_ ? static_cast<double>(list()->size())
                        : std::ceil(*count_ / static_cast<double>(shard.count));
}

Domain::Domain(const Space& space, std::vector<Config> configs)
    : space_(space),
      recorded_(configs.begin(), configs.end()),
      count_(configs.size()),
      list_(std::move(configs)) {}

const std::vector<Config>* Domain::list() const {
  if (!valid_ || !list_.empty()) return &list_;
  if (!is_listable_) return nullptr;
  for_each([&](const Config& config) {
    list_.push_back(config);
    return true;
  });
  return &list_;
}

bool Domain::contains(const Config& config) const {
  return valid_ ? is_in_shard(config) && valid_->contains(config) : recorded_.contains(config);
}

bool Domain::is_in_shard(const Config& config) const {
  if (shard_.count == 1) return true;
  uint64_t hash = 0;
  for (size_t i = 0; i < config.size(); ++i) {
    if (!shards_by_program_ || space_.parameters[i].is_compiled)
      hash = scrambled(hash + 0x9e3779b97f4a7c15U + static_cast<uint64_t>(config[i]));
  }
  return hash % shard_.count == shard_.index;
}

void Domain::for_each(const std::function<bool(const Config&)>& visit) const {
  if (valid_) {
    valid_->for_each([&](const Config& config) { return !is_in_shard(config) || visit(config); });
  } else {
    std::ranges::find_if_not(list_, visit);
  }
}

std::vector<Config> Domain::draw(size_t wanted, Random& random) const {
  std::vector<Config> drawn;
  if (const std::vector<Config>* all = list()) {
    if (all->size() <= wanted) return *all;
    while (drawn.size() < wanted) drawn.push_back((*all)[random() % all->size()]);
    return drawn;
  }
  constexpr double most_seconds = 0.02;
  size_t misses_left = 100 * shard_.count * wanted;  // a shard may be empty
  for (const Stopwatch drawing;
       drawn.size() < wanted && (drawn.empty() || drawing.seconds() < most_seconds);) {
    std::optional<Config> config = valid_->sample(random);
    if (!config) break;
    if (is_in_shard(*config)) {
      drawn.push_back(std::move(*config));
    } else if (--misses_left == 0) {
      break;
    }
  }
  return drawn;
}

std::vector<Config> Domain::neighbours(const Config& config, Random& random) const {
  std::vector<Config> found;
  std::vector<std::pair<size_t, int64_t>> moves;
  Config moved = config;
  for (size_t i = 0; i < config.size(); ++i) {
    for (const int64_t value : alternatives(space_.parameters[i].values, config[i], random)) {
      if (value == config[i]) continue;
      moves.emplace_back(i, moved[i] = value);
      if (contains(moved)) found.push_back(moved);
    }
    moved[i] = config[i];
  }
  // Constraints may forbid each of two changes alone.
  for (size_t pair = 0; pair < moves.size(); ++pair) {
    const auto [first, first_value] = moves[random() % moves.size()];
    const auto [second, second_value] = moves[random() % moves.size()];
    moved = config;
    moved[first] = first_value;
    moved[second] = second_value;
    if (first != second && contains(moved)) found.push_back(moved);
  }
  return found;
}

}  // namespace autotune
