#include "analysis/winner_insight.hpp"

#include <algorithm>

#include "analysis/neighbours.hpp"
#include "space/resolve.hpp"
#include "trial/occupancy.hpp"

namespace autotune {
namespace {

void count_work(Insight& insight, const Space& space, const Launch& launch, std::span<const int64_t> values) {
  double buffer_bytes = 0;
  bool has_float32 = false;
  bool has_other_floats = false;
  auto allocation = launch.allocations.begin();
  for (const Argument& argument : space.arguments) {
    if (!argument.is_buffer()) continue;
    const double bytes = static_cast<double>((allocation++)->count) * traits_of(argument.type).bytes;
    if (argument.role == Role::scratch) continue;
    buffer_bytes += argument.role == Role::inout ? 2 * bytes : bytes;
    (argument.type == ElementType::float32 ? has_float32 : has_other_floats) |=
        traits_of(argument.type).is_floating();
  }
  // How often a loop goes over its buffers depends on the data.
  insight.bytes_are_assumed = !space.measure.bytes && !space.loop;
  if (insight.bytes_are_assumed) insight.bytes = buffer_bytes;
  if (space.measure.bytes) insight.bytes = space.measure.bytes->evaluate_real(values);
  if (space.measure.flops) insight.flops = space.measure.flops->evaluate_real(values);
  insight.is_fp32 = has_float32 && !has_other_floats;
}

double blocks_in_grid(const Geometry& geometry, int64_t resident) {
  const auto& choices = geometry.grid_by_occupancy;
  const Dim3& grid =
      choices.empty() ? geometry.grid : choices[std::clamp<int64_t>(resident, 1, std::ssize(choices)) - 1];
  return volume(grid);
}

/// Found by asking how many blocks would fit without each need in turn.
std::string what_limits_blocks(const Geometry& geometry, const Resources& needs, const Device& device) {
  const int64_t blocks = resident_blocks(geometry, needs, device);
  const Geometry bare{.block = geometry.block};
  if (resident_blocks(bare, {}, device) == blocks)
    return blocks == device.max_blocks_per_sm ? "blocks per SM" : "block size";
  if (resident_blocks(bare, {.registers = needs.registers}, device) > blocks) return "shared memory";
  return resident_blocks(geometry, {.shared_bytes = needs.shared_bytes}, device) > blocks
             ? "registers"
             : "registers and shared memory";
}

void find_occupancy(Insight& insight, const Geometry& geometry, const CompiledKernel& kernel,
                    const Device& device) {
  const Resources& needs = kernel.resources;
  const int64_t resident = resident_blocks(geometry, needs, device);
  const double offered = blocks_in_grid(geometry, resident) / static_cast<double>(device.sm_count);
  const int64_t warps =
      (static_cast<int64_t>(volume(geometry.block)) + device.warp_size - 1) / device.warp_size;
  insight.registers = needs.registers;
  insight.spill_bytes = needs.spill_bytes;
  insight.occupancy = std::min<double>(offered, resident) * static_cast<double>(warps * device.warp_size) /
                      static_cast<double>(device.max_threads_per_sm);
  if (offered < static_cast<double>(resident)) {
    insight.occupancy_limit = "grid";
  } else {
    insight.occupancy_limit = insight.occupancy < 1 ? what_limits_blocks(geometry, needs, device) : "nothing";
  }
}

/// The block sizes that give the highest occupancy, largest first, as CUDA's occupancy calculator ranks them.
/// The driver cannot be asked, since with `__launch_bounds__(block_size)` it only names the winner's own
/// block.
std::vector<int64_t> fullest_blocks(Geometry geometry, const CompiledKernel& kernel, const Device& device) {
  std::vector<int64_t> blocks;
  int64_t most_threads = 1;
  for (int64_t threads = device.max_threads_per_block; threads > 0; threads -= device.warp_size) {
    geometry.block = {threads, 1, 1};
    const int64_t resident = threads * resident_blocks(geometry, kernel.resources, device);
    if (resident > most_threads) blocks.clear();
    most_threads = std::max(most_threads, resident);
    if (resident == most_threads) blocks.push_back(threads);
  }
  return blocks;
}

/// Fills in all but the time of the variant with the calculator's block, and returns that variant.
std::optional<Config> study_winner(const Target& target, const ResultTable& table, const Result& surveyed,
                                   Insight& insight) {
  const Space& space = target.space;
  const size_t size = target.space.index_of(surveyed.size);
  const Launch launch = resolve_launch(space, surveyed.config, surveyed.size, target.device);
  const auto threads_of = [](const KernelCall& call) {
    return blocks_in_grid(call.geometry, 1) * volume(call.geometry.block);
  };
  const size_t step = std::ranges::max_element(launch.calls, {}, threads_of) - launch.calls.begin();

  insight.ceilings = surveyed.outcome->ceilings;
  count_work(insight, space, launch, space.bind(surveyed.config, surveyed.size, target.device));
  find_occupancy(insight, launch.calls[step].geometry, surveyed.code->kernels[step], target.device);
  insight.beyond_edges = values_beyond_edges(target, table, surveyed.config, size);
  const std::vector<int64_t> blocks =
      fullest_blocks(launch.calls[step].geometry, surveyed.code->kernels[step], target.device);
  for (const int64_t threads : blocks) {
    std::optional<Config> nearest = nearest_with_block(target, table, surveyed.config, size, step, threads);
    if (nearest || threads == blocks.front()) insight.calculator_block = static_cast<int>(threads);
    if (nearest) return nearest;
  }
  return std::nullopt;
}

bool has_succeeded(const Result& result) { return result.outcome && result.outcome->status == Status::ok; }

}  // namespace

void add_insights(MeasurementQueue& queue, const ResultTable& table, std::vector<Winner>& winners) {
  const Target& target = queue.target();
  const Space& space = target.space;
  std::map<Size, Winner*> winner_at;
  std::vector<Experiment> surveys;
  for (Winner& winner : winners) {
    const Size size = space.find_size(winner.size).value();
    winner_at[size] = &winner;
    surveys.push_back({space.find_config(winner.parameters).value(), size, {.purpose = Purpose::survey}});
  }

  std::vector<Experiment> timings;
  for (const Result& surveyed : queue.run(surveys)) {
    if (!has_succeeded(surveyed)) continue;
    Winner& winner = *winner_at.at(surveyed.size);
    const std::optional<Config> rival = study_winner(target, table, surveyed, winner.insight);
    if (!rival) continue;
    const Verdict* known = known_verdict(table, *rival, target.space.index_of(surveyed.size));
    if (*rival == surveyed.config) {
      winner.insight.calculator_time_us = winner.time_us;
    } else if (known != nullptr && !known->is_rough() && !known->disturbed) {
      winner.insight.calculator_time_us = known->time.time_us;
    } else {
      timings.push_back({*rival, surveyed.size, round_sampling});
    }
  }
  for (const Result& timed : queue.run(timings)) {
    if (has_succeeded(timed) && timed.outcome->disturbance.empty())
      winner_at.at(timed.size)->insight.calculator_time_us = estimate(timed.outcome->samples_us).time_us;
  }
}

}  // namespace autotune
