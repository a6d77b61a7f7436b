#include "analysis/neighbours.hpp"

#include <algorithm>
#include <set>

#include "space/resolve.hpp"
#include "space/valid_set.hpp"

namespace autotune {
namespace {

/// 0 if the space's expressions do not allow for the variant.
int64_t threads_in_block(const Target& target, const Config& config, size_t size, size_t step) try {
  const std::vector<int64_t> values = target.space.bind(config, target.space.sizes[size], target.device);
  const Geometry geometry = resolve_geometry(target.space.steps[step].launch, values);
  return exceeded_limit(geometry, target.device) ? 0 : static_cast<int64_t>(volume(geometry.block));
} catch (const InputError&) {
  return 0;
}

bool meets_constraints(const Target& target, const Config& config, size_t size) try {
  return is_valid_at(target.space, config, target.space.sizes[size], target.device);
} catch (const InputError&) {
  return false;
}

/// The winner with each combination of the parameters that shape the block, up to a number that stays quick.
std::vector<Config> block_shapes(const Space& space, const Config& winner, size_t step) {
  constexpr size_t most = 20'000;
  std::set<size_t> shaping;
  for (const Expression& extent : space.steps[step].launch.block)
    shaping.insert(extent.slots().begin(), extent.slots().end());
  std::vector<Config> shapes{winner};
  for (const size_t parameter : shaping) {
    if (parameter >= space.parameters.size()) break;
    const size_t before = shapes.size();
    for (const int64_t value : space.parameters[parameter].values) {
      for (size_t i = 0; i < before && shapes.size() < most && value != winner[parameter]; ++i) {
        shapes.push_back(shapes[i]);
        shapes.back()[parameter] = value;
      }
    }
  }
  return shapes;
}

/// How far apart two variants are, counted in places along each parameter's list of values.
int64_t places_between(const Space& space, const Config& a, const Config& b) {
  int64_t places = 0;
  for (size_t p = 0; p < a.size(); ++p) {
    const std::vector<int64_t>& values = space.parameters[p].values;
    places += std::abs(std::ranges::find(values, a[p]) - std::ranges::find(values, b[p]));
  }
  return places;
}

/// The value that would come before the first of these, which are in order. Nothing below 1.
std::optional<int64_t> value_before(const std::vector<int64_t>& values) {
  constexpr int64_t vast = int64_t{1} << 31;
  if (std::ranges::any_of(values, [](int64_t value) { return value < 0 || value > vast; }))
    return std::nullopt;
  const int64_t edge = values[0];
  const int64_t inner = values[1];
  const auto [low, high] = std::minmax(edge, inner);
  const bool has_even_steps = values.size() > 2 && values[2] - inner == inner - edge;
  const bool is_geometric = !has_even_steps && low > 0 && high % low == 0;
  const int64_t next = is_geometric ? edge * edge / inner : 2 * edge - inner;
  // A list of 0 and 1 is a switch.
  return next >= 1 && (values.size() > 2 || low > 0) ? std::optional(next) : std::nullopt;
}

}  // namespace

const Verdict* known_verdict(const ResultTable& table, const Config& config, size_t size) {
  const auto measured = table.variants().find(config);
  return measured != table.variants().end() && measured->second.verdicts[size]
             ? &*measured->second.verdicts[size]
             : nullptr;
}

std::optional<Config> nearest_with_block(const Target& target, const ResultTable& table, const Config& winner,
                                         size_t size, size_t step, int64_t threads) {
  const Space& space = target.space;
  const auto has_other_block = [&](const Config& config) {
    return threads_in_block(target, config, size, step) != threads;
  };
  const auto may_work = [&](const Config& config) {
    const auto measured = table.variants().find(config);
    const Verdict* verdict = known_verdict(table, config, size);
    return (measured == table.variants().end() || !measured->second.is_disqualified()) &&
           (verdict == nullptr || verdict->status == Status::ok) && meets_constraints(target, config, size);
  };
  std::optional<Config> nearest;
  const auto consider = [&](const Config& config) {
    const bool is_nearer =
        !nearest || places_between(space, config, winner) < places_between(space, *nearest, winner);
    if (is_nearer && may_work(config) && !has_other_block(config)) nearest = config;
  };
  std::vector<Config> shapes = block_shapes(space, winner, step);
  std::erase_if(shapes, has_other_block);
  std::ranges::for_each(shapes, consider);
  if (nearest) return nearest;
  for (const Config& shape : shapes) {
    for (size_t p = 0; p < shape.size(); ++p) {
      Config changed = shape;
      for (const int64_t value : space.parameters[p].values) {
        changed[p] = value;
        consider(changed);
      }
    }
  }
  return nearest;
}

Settings values_beyond_edges(const Target& target, const ResultTable& table, const Config& winner,
                             size_t size) {
  const Space& space = target.space;
  const auto is_launchable = [&](const Config& config) {
    for (size_t step = 0; step < space.steps.size(); ++step) {
      const int64_t enough = std::min(target.device.warp_size, threads_in_block(target, winner, size, step));
      if (threads_in_block(target, config, size, step) < enough) return false;
    }
    return true;
  };
  const auto is_as_fast = [&](const Config& config) {
    const Verdict* other = known_verdict(table, config, size);
    const Verdict* own = known_verdict(table, winner, size);
    return other != nullptr && own != nullptr && other->status == Status::ok &&
           other->likely_time_us() - other->time.error_us < 1.01 * own->time.time_us + own->time.error_us;
  };
  Settings beyond;
  for (size_t p = 0; p < winner.size(); ++p) {
    std::vector<int64_t> values = space.parameters[p].values;
    if (space.parameters[p].kind != ValueKind::integer || values.size() < 2) continue;
    std::ranges::sort(values);
    if (winner[p] == values.back()) std::ranges::reverse(values);
    const std::optional<int64_t> next = value_before(values);
    if (winner[p] != values.front() || !next) continue;
    Config inside = winner;
    Config outside = winner;
    inside[p] = values[1];
    outside[p] = *next;
    if (!is_as_fast(inside) && meets_constraints(target, outside, size) && is_launchable(outside))
      beyond.entries.emplace_back(space.parameters[p].name, *next);
  }
  return beyond;
}

}  // namespace autotune
