#include "space/resolve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "expr/names.hpp"
#include "space/elements.hpp"
#include "space/npy.hpp"
#include "space/valid_set.hpp"
#include "trial/launch_rules.hpp"

namespace autotune {
namespace {

int64_t resolve_count(const Argument& buffer, std::span<const int64_t> values) {
  const int64_t count = buffer.count.evaluate(values);
  // This is far more than any GPU holds, yet small enough that sums of bytes cannot overflow.
  constexpr int64_t most = int64_t{1} << 52;
  if (count >= 0 && count <= most) return count * buffer.lanes;
  throw buffer.count.error(values, fmt::format("gives '{}' {} elements", buffer.name, count),
                           count < 0 ? "a count cannot be negative, so change it or the sizes"
                                     : "no GPU holds that many, so use smaller sizes");
}

/// The argument's index in Workload::buffers.
size_t buffer_index(const Space& space, size_t argument) {
  return std::ranges::count_if(std::span(space.arguments).first(argument), &Argument::is_buffer);
}

KernelArgument resolve_argument(const Space& space, size_t index, std::span<const int64_t> values) {
  const Argument& argument = space.arguments[index];
  if (argument.is_buffer()) return KernelArgument::pointer_to(buffer_index(space, index));
  if (argument.value) return {encode_element(*argument.value, argument.type, values)};
  KernelArgument whole{std::vector<uint8_t>(argument.bytes)};
  for (const size_t member : argument.members) {
    const size_t start = *space.arguments[member].offset;
    const KernelArgument part = resolve_argument(space, member, values);
    std::ranges::copy(part.bytes, &whole.bytes[start]);
    for (const auto& [buffer, offset] : part.pointers) whole.pointers.push_back({buffer, start + offset});
  }
  return whole;
}

KernelCall resolve_call(const Space& space, const Step& step, std::vector<int64_t> values,
                        const Device& device) {
  KernelCall call;
  for (const size_t index : step.arguments) call.arguments.push_back(resolve_argument(space, index, values));
  values[space.occupancy_slot()] = 1;
  call.geometry = resolve_geometry(step.launch, values);
  const auto reads_occupancy = [&](const Expression& extent) {
    return std::ranges::count(extent.slots(), space.occupancy_slot()) > 0;
  };
  if (std::ranges::none_of(step.launch.grid, reads_occupancy)) return call;
  // Only the worker can ask the driver for the occupancy, and only this process can evaluate expressions. So
  // the grid is evaluated here for every possible occupancy, and the worker picks one.
  for (int64_t& occupancy = values[space.occupancy_slot()]; occupancy <= device.max_blocks_per_sm;
       ++occupancy) {
    call.geometry.grid_by_occupancy.push_back(resolve_geometry(step.launch, values).grid);
  }
  return call;
}

Loop resolve_loop(const Space& space, const LoopSpec& spec, std::span<const int64_t> values) {
  const Loop loop{buffer_index(space, spec.flag), spec.limit.evaluate(values),
                  spec.is_graph.evaluate(values) != 0, spec.check_every.evaluate(values)};
  if (loop.check_every < 1)
    throw spec.check_every.error(values, fmt::format("gives {}", loop.check_every),
                                 "it counts iterations between reads of the flag, so write 1 or more");
  return loop;
}

/// Steps can use the space's symbols only if they are compiled from the space's own source.
Launch resolve_steps(const Space& space, const std::vector<Step>& steps, const std::optional<LoopSpec>& loop,
                     bool has_symbols, const std::vector<int64_t>& values, const Device& device) {
  Launch launch;
  for (size_t i = 0; i < space.arguments.size(); ++i) {
    const Argument& argument = space.arguments[i];
    if (argument.symbol && has_symbols) {
      launch.symbols.push_back(argument.is_buffer() ? Symbol{.buffer = buffer_index(space, i)}
                                                    : Symbol{.value = resolve_argument(space, i, values)});
    }
    if (!argument.is_buffer()) continue;
    launch.allocations.push_back(
        {resolve_count(argument, values), static_cast<Placement>(argument.placement.evaluate(values))});
  }
  for (const Step& step : steps) launch.calls.push_back(resolve_call(space, step, values, device));
  if (loop) launch.loop = resolve_loop(space, *loop, values);
  return launch;
}

FileData resolve_data(const DataFile& file, const Argument& buffer, std::span<const int64_t> values) {
  FileData data = locate_data(file, buffer.type);
  const int64_t count = resolve_count(buffer, values);
  if (data.count == count) return data;
  throw InputError(
      file.where,
      fmt::format("'{}' has {}, but the count of '{}', {}, is {}; make them agree at every size", data.path,
                  counted(data.count, "element"), buffer.name, excerpt(buffer.count.text()), count));
}

double resolve_bound(const Expression& bound, ElementType type, std::span<const int64_t> values) {
  encode_element(bound, type, values);  // throws if the bound does not fit the type
  if (traits_of(type).is_floating()) {
    const double value = bound.evaluate_real(values);
    if (std::isinf(value)) throw bound.error(values, "is infinite", "give `uniform` finite bounds");
    return value;
  }
  // Fill holds bounds as doubles, which must not round beyond the bound.
  const int64_t value = bound.evaluate(values);
  const auto rounded = static_cast<double>(value);
  const bool grew = std::abs(static_cast<long double>(rounded)) > std::abs(static_cast<long double>(value));
  return grew ? std::nextafter(rounded, 0.0) : rounded;
}

/// The values of all slots but the element index. `evaluate` is first called for the first and last index, so
/// that a mistake there gives a message with the values. The fill kernel could only trap.
std::vector<int64_t> generator_values(std::span<const int64_t> values, int64_t count,
                                      const std::function<void(std::span<const int64_t>)>& evaluate) {
  std::vector<int64_t> probe(values.begin(), values.end());
  for (const int64_t index : {int64_t{0}, count - 1}) {
    probe.back() = index;
    if (count > 0) evaluate(probe);
  }
  probe.pop_back();
  return probe;
}

Fill resolve_fill(const Space& space, const Argument& argument, std::span<const int64_t> values) {
  const FillSpec& spec = argument.fill;
  Fill fill{.kind = spec.kind};
  if (spec.kind == Fill::Kind::constant) fill.element = encode_element(spec.value, argument.type, values);
  if (spec.kind == Fill::Kind::file) fill.file = resolve_data(spec.file, argument, values);
  if (spec.kind == Fill::Kind::copy) fill.source = buffer_index(space, spec.source);
  if (spec.kind == Fill::Kind::uniform) {
    fill.low = resolve_bound(spec.low, argument.type, values);
    fill.high = resolve_bound(spec.high, argument.type, values);
    if (fill.low > fill.high) {
      throw spec.high.error(values, fmt::format("is below the lower bound {}", fill.low),
                            "write [low, high]");
    }
  }
  if (spec.kind == Fill::Kind::generated) {
    fill.values = generator_values(
        values, resolve_count(argument, values),
        [&](std::span<const int64_t> probe) { encode_element(spec.value, argument.type, probe); });
  }
  return fill;
}

Fill resolve_mask(const Expression& checked, int64_t count, std::span<const int64_t> values) {
  return {.kind = Fill::Kind::generated,
          .values = generator_values(values, count,
                                     [&](std::span<const int64_t> probe) { checked.evaluate(probe); })};
}

Texture resolve_texture(const Argument& buffer, std::span<const int64_t> values) {
  Texture texture = buffer.texture->texture;
  if (!texture.is_2d) return texture;
  texture.width = buffer.texture->width.evaluate(values);
  texture.height = buffer.texture->height.evaluate(values);
  const int64_t count = buffer.count.evaluate(values);
  if (texture.width > 0 && texture.height > 0 && count % texture.width == 0 &&
      count / texture.width == texture.height)
    return texture;
  throw buffer.count.error(values,
                           fmt::format("is not the texture's {} by {}", texture.width, texture.height),
                           "make it the width times the height");
}
}  // namespace

Geometry resolve_geometry(const LaunchSpec& launch, std::span<const int64_t> values) {
  const auto evaluate = [&](const Expression& expression) { return expression.evaluate(values); };
  Geometry geometry;
  std::ranges::transform(launch.grid, geometry.grid.begin(), evaluate);
  std::ranges::transform(launch.block, geometry.block.begin(), evaluate);
  geometry.shared_bytes = evaluate(launch.shared_bytes);
  geometry.cache = static_cast<CacheConfig>(evaluate(launch.cache));
  std::ranges::transform(launch.cluster, geometry.cluster.begin(), evaluate);
  geometry.is_cooperative = evaluate(launch.cooperative) != 0;
  if (launch.carveout) {
    const int64_t percent = evaluate(*launch.carveout);
    if (!tuned::detail::is_carveout(percent)) {
      throw launch.carveout->error(values, fmt::format("gives a carveout of {}", percent),
                                   "keep it within 0 to 100 per cent, or -1 for the driver's choice");
    }
    geometry.carveout = static_cast<int>(percent);
  }
  return geometry;
}

std::optional<std::string> exceeded_limit(const Geometry& geometry, const Device& device) {
  const auto [what, value, lowest, highest] = tuned::detail::first_violation(
      geometry.grid, geometry.block, geometry.cluster, geometry.shared_bytes, device);
  if (what != nullptr) {
    return fmt::format("{} is {}, {} the limit of {}", what, value, value < lowest ? "below" : "over",
                       std::clamp(value, lowest, highest));
  }
  const int axis = tuned::detail::axis_with_partial_cluster(geometry.grid, geometry.cluster);
  if (axis < 0 || !geometry.grid_by_occupancy.empty()) return std::nullopt;
  return fmt::format("grid.{} is {}, which is no multiple of the cluster's {}", "xyz"[axis],
                     geometry.grid.at(axis), geometry.cluster.at(axis));
}

Launch resolve_launch(const Space& space, const Config& config, const Size& size, const Device& device) {
  return resolve_steps(space, space.steps, space.loop, true, space.bind(config, size, device), device);
}

bool can_run(const Space& space, const Config& config, const Size& size, const Device& device) try {
  return size_is_allowed(space, size, device) && is_valid_at(space, config, size, device) &&
         std::ranges::none_of(resolve_launch(space, config, size, device).calls, [&](const KernelCall& call) {
           return exceeded_limit(call.geometry, device).has_value();
         });
} catch (const InputError&) {
  return false;
}

Workload resolve_workload(const Space& space, const Config& default_config, const Size& size,
                          const Device& device) {
  const std::vector<int64_t> values = space.bind(default_config, size, device);
  Workload workload{.cold_l2 = space.measure.cold_l2, .back_to_back = space.is_timed_back_to_back()};
  bool needs_reference = false;
  for (const Argument& argument : space.arguments) {
    if (!argument.is_buffer()) continue;
    Buffer buffer{.name = argument.name,
                  .type = argument.type,
                  .count = resolve_count(argument, values),
                  .role = argument.role,
                  .fill = resolve_fill(space, argument, values),
                  .tolerance = argument.tolerance};
    if (argument.expected) buffer.expected = resolve_data(*argument.expected, argument, values);
    if (argument.texture) buffer.texture = resolve_texture(argument, values);
    buffer.lanes = argument.lanes;
    buffer.is_unordered = argument.is_unordered;
    if (argument.checked) buffer.checked = resolve_mask(*argument.checked, buffer.count, values);
    needs_reference |= buffer.is_result() && !buffer.expected && (space.reference || !space.checker);
    workload.buffers.push_back(std::move(buffer));
  }
  for (const Helper& setup : space.setup)
    workload.setup.push_back(resolve_call(space, setup.steps.front(), values, device));
  if (const std::optional<Helper>& checker = space.checker)
    workload.checker = resolve_steps(space, checker->steps, {}, space.sees_symbols(*checker), values, device);
  if (!needs_reference) return workload;
  const std::optional<Helper>& own = space.reference;
  workload.reference =
      own ? resolve_steps(space, own->steps, own->loop, space.sees_symbols(*own), values, device)
          : resolve_launch(space, default_config, size, device);
  return workload;
}

}  // namespace autotune
