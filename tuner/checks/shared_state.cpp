#include "checks/shared_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace autotune {
namespace {

/// The scratch that one row would leave to the next. `launch` can only fill what it gets a pointer to.
std::vector<size_t> shared_scratch(const Space& space, bool is_filled_by_launch) {
  std::vector<size_t> shared;
  for (size_t i = 0; const Argument* buffer : space.buffers()) {
    const bool is_own_copy = buffer->symbol && space.has_macros();
    const bool is_filled = is_filled_by_launch && buffer->has_computed_fill() && buffer->is_pointer();
    const bool holds_data = buffer->fill.kind == Fill::Kind::file || buffer->fill.kind == Fill::Kind::copy;
    if (buffer->is_scratch() && !is_own_copy && !is_filled && !holds_data) shared.push_back(i);
    ++i;
  }
  return shared;
}

std::vector<Experiment> all_pairs(const Space& space, const std::vector<EarlierLaunch>& launches,
                                  const std::vector<size_t>& scratch) {
  std::vector<Experiment> experiments;
  for (const EarlierLaunch& second : launches) {
    for (EarlierLaunch first : launches) {
      first.scratch = scratch;
      // With macros, each instantiation ships as a program of its own, though the pool may compile some
      // together.
      if (space.has_macros() && space.instantiation_of(first.config) != space.instantiation_of(second.config))
        first.leaves_variables = false;
      experiments.push_back({.config = second.config,
                             .size = second.size,
                             .sampling = {.timed = false},
                             .is_probe = true,
                             .after = first,
                             .code = second.code});
    }
  }
  return experiments;
}

std::string describe_leftovers(const Space& space, const EarlierLaunch& first) {
  std::vector<std::string> names;
  names.reserve(first.scratch.size());
  for (const size_t buffer : first.scratch) names.push_back(space.buffers()[buffer]->name);
  std::vector<std::string> places;
  if (!names.empty())
    places.push_back(
        fmt::format("the scratch buffer '{}', which may need a `fill`", fmt::join(names, "' or '")));
  if (first.leaves_variables) places.emplace_back("a `__device__` variable, which the kernel must reset");
  return fmt::format("what {}{} leaves in {}", to_text(space.describe(first.config)),
                     at_size(space.describe_size(first.size)), fmt::join(places, ", or in "));
}

}  // namespace

SharedStateFindings check_shared_state(MeasurementQueue& queue, const SizesByVariant& variants,
                                       const Config& default_config) {
  const Space& space = queue.target().space;
  const auto configs = std::views::keys(variants);
  std::vector<EarlierLaunch> launches;
  for (const auto& [config, code] :
       queue.space_compiler().compile_as_in_a_launcher({configs.begin(), configs.end()})) {
    const std::vector<Size>& sizes = variants.at(config);
    for (const Size& size : std::set{sizes.front(), sizes[sizes.size() / 2], sizes.back()})
      launches.push_back({config, size, code, {}, code->uses_variables()});
  }
  const bool has_variables = std::ranges::any_of(launches, &EarlierLaunch::leaves_variables);
  const auto first_failure = [&](const std::vector<size_t>& scratch, const auto& is_wanted) {
    std::vector<Experiment> pairs = all_pairs(space, launches, scratch);
    std::erase_if(pairs, std::not_fn(is_wanted));
    return scratch.empty() && !has_variables ? std::nullopt : queue.first_failure(pairs);
  };
  const auto any_pair = [](const Experiment&) { return true; };
  const auto follows_itself = [](const Experiment& pair) { return pair.config == pair.after->config; };
  const auto default_follows_itself = [&](const Experiment& pair) {
    return follows_itself(pair) && pair.config == default_config;
  };

  const std::vector<size_t> all = shared_scratch(space, false);
  const std::vector<size_t> unfilled = shared_scratch(space, true);
  auto failure = first_failure(all, any_pair);
  if (!failure) return {};
  if (unfilled != all) failure = first_failure(unfilled, any_pair);
  if (!failure && !first_failure(all, default_follows_itself)) failure = first_failure(all, follows_itself);
  if (!failure) return {.needs_filled_scratch = true};
  auto& [experiment, outcome] = *failure;
  outcome.cause =
      fmt::format("it fails on {}: {}", describe_leftovers(space, *experiment.after), outcome.cause);
  return {.failure = Result{.config = experiment.config, .size = experiment.size, .outcome = outcome}};
}

}  // namespace autotune
