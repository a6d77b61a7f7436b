#include "checks/blind_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "measure/failure_text.hpp"
#include "selection/nearby_sizes.hpp"

namespace autotune {
namespace {

/// "'x' or 'y'".
std::string names_of(const Space& space, bool (*is_wanted)(const Argument&)) {
  std::vector<std::string> names;
  for (const Argument& argument : space.arguments) {
    if (is_wanted(argument)) names.push_back(fmt::format("'{}'", argument.name));
  }
  return fmt::to_string(fmt::join(names, " or "));
}

bool is_random_input(const Argument& argument) {
  return argument.is_buffer() && argument.is_input() && Fill{argument.fill.kind}.is_random();
}

/// Whether a larger value of this argument could make an update larger. An integer scalar, such as a size,
/// cannot.
bool may_scale_a_change(const Argument& argument) {
  return argument.is_buffer() ? argument.is_input()
                              : argument.value && traits_of(argument.type).is_floating();
}

std::string remedy_for_untouched(const Space& space) {
  if (space.checker) return "make the checker set `*wrong` for them";
  const std::string inputs = names_of(space, may_scale_a_change);
  return fmt::format(
      "the reference changes nothing that is compared, or changes it by less than rounding would. Check the "
      "grid and "
      "the order of the arguments{}",
      inputs.empty() ? "" : fmt::format(", or give {} values that make the change larger", inputs));
}

}  // namespace

void require_checks_that_can_fail(MeasurementQueue& queue) {
  const Target& target = queue.target();
  const Space& space = target.space;
  std::vector<Size> sizes = space.sizes;
  std::ranges::stable_sort(sizes, {}, volume_of);
  bool passes_untouched = true;
  bool passes_other_inputs = true;
  for (const Size& size : sizes) {
    const Outcome outcome =
        queue.run_alone({target.default_config, size, {.timed = false, .purpose = Purpose::blind_spots}})
            .outcome.value();
    if (outcome.status != Status::ok && space.checker && !outcome.out_of_memory) {
      throw InputError(
          space.checker->steps.front().where,
          fmt::format("the checker fails on outputs that nothing has written ({}: {}); it must cope "
                      "with any contents, so test each index before it is used",
                      name_of(outcome.status), outcome.cause));
    }
    if (outcome.status != Status::ok) throw_setup_failure(space, size, outcome);
    passes_untouched &= outcome.passes_untouched;
    passes_other_inputs &= outcome.passes_other_inputs;
    if (!passes_untouched && !passes_other_inputs) return;
  }
  const auto culprit = std::ranges::find_if(
      space.arguments,
      passes_untouched ? +[](const Argument& argument) { return argument.is_result(); } : is_random_input);
  const std::string cause =
      passes_untouched
          ? "a variant that does nothing would pass at every tuned size; " + remedy_for_untouched(space)
          : fmt::format(
                "the results for other random inputs would pass at every tuned size. Give {} a fill on which "
                "the results depend more, such as `normal` for a sum, or lower `rtol` or `atol`",
                names_of(space, is_random_input));
  throw InputError(culprit->where, fmt::format("the check could not fail: {}{}", cause, t1_advice(space)));
}

}  // namespace autotune
