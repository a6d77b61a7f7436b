#include "tuning/vetting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "space/valid_set.hpp"
#include "tuning/nearby_sizes.hpp"

namespace autotune {
namespace {

/// A file of expected results belongs to the size that it was made for.
bool has_expected_files(const Space& space) {
  return std::ranges::any_of(space.arguments,
                             [](const Argument& argument) { return argument.expected.has_value(); });
}

}  // namespace

bool Vetting::can_check(const Config& config, const Size& size) const try {
  const Space& space = campaign_.space;
  const Device& device = campaign_.device;
  if (has_expected_files(space)) return false;
  return size_is_allowed(space, size, device) && is_valid_at(space, config, size, device) &&
         (space.reference || is_valid_at(space, campaign_.default_config, size, device));
} catch (const InputError&) {
  return false;
}

void Vetting::check_nearby(const std::vector<Finalist>& entries) {
  const Space& space = campaign_.space;
  std::vector<Experiment> experiments;
  for (const Finalist& entry : entries) {
    if (campaign_.board.sheet(entry.config).is_disqualified()) continue;
    const SizeTest is_allowed = [&](const Size& size) { return can_check(entry.config, size); };
    std::set<Size> sizes = ragged_and_tiny_sizes(space.sizes[entry.size], is_allowed);
    std::ranges::copy_if(space.verify_sizes, std::inserter(sizes, sizes.end()), is_allowed);
    for (const Size& size : sizes) {
      if (campaign_.space.index_of(size) < space.sizes.size() || !checked_.emplace(entry.config, size).second)
        continue;
      experiments.push_back({entry.config, size, {.samples = 1, .timed = false}});
    }
  }
  std::ranges::stable_sort(experiments, {}, &Experiment::size);
  for (const Result& result : campaign_.run(experiments)) accept(result);
}

bool Vetting::accept(const Result& result) {
  if (!result.outcome) return false;
  const Outcome& outcome = *result.outcome;
  const Space& space = campaign_.space;
  if (outcome.setup_failed) {
    if (std::ranges::count(space.verify_sizes, result.size) > 0)
      throw_setup_failure(space, result.size, outcome);
    if (!outcome.out_of_memory) beyond_the_reference_.emplace(result.size, outcome.cause);
    return false;
  }
  const size_t tuned = campaign_.space.index_of(result.size);
  if (outcome.status == Status::ok || (outcome.status == Status::over_limit && tuned == space.sizes.size())) {
    return outcome.status == Status::ok;
  }
  // Its times at the other sizes must not be taken for those of a working variant.
  const Board::Sheet& sheet = campaign_.board.sheet(result.config);
  const bool was_disqualified = sheet.is_disqualified();
  for (size_t size = 0; size < space.sizes.size() && !was_disqualified; ++size) {
    if (!sheet.is_valid[size] || (size != tuned && !disqualifies(outcome.status))) continue;
    Verdict verdict = verdict_of(outcome);
    if (size != tuned) verdict.failed_at = space.describe_size(result.size);
    campaign_.enter(result.config, size, verdict);
  }
  return false;
}

void Vetting::report() {
  const Space& space = campaign_.space;
  const SizeTest is_allowed = [&](const Size& size) {
    return size_is_allowed(space, size, campaign_.device);
  };
  if (has_expected_files(space) && !space.size_names.empty() &&
      (space.requirements.empty() || std::ranges::any_of(space.verify_sizes, is_allowed))) {
    campaign_.warn(
        "files of expected results fit only the tuned size, so the winners were checked at no other, though "
        "the header will hand "
        "them any. Give a reference kernel, or tie the size down in `requires`");
  }
  for (const Size& size : space.verify_sizes) {
    const bool was_checked =
        std::ranges::any_of(checked_, [&](const auto& done) { return done.second == size; });
    if (was_checked || campaign_.space.index_of(size) < space.sizes.size() || has_expected_files(space))
      continue;
    campaign_.warn(
        fmt::format("`verify.sizes` names {}, but no finalist could be checked there: `requires` or the "
                    "constraints rule out the "
                    "finalists, or the default that stands in for a reference",
                    to_text(space.describe_size(size))));
  }
  if (beyond_the_reference_.empty()) return;
  const auto& [size, cause] = *beyond_the_reference_.rbegin();
  const std::string& name = space.size_names.front();
  campaign_.warn(
      fmt::format("the winners could not be checked at {} near the tuned ones, because {} does not cope "
                  "there;{}: {}. The header will still hand "
                  "them such sizes. If the kernel is not meant for them, say what it needs, such as "
                  "`requires: [{} % 256 == 0, {} >= 256]`",
                  counted(beyond_the_reference_.size(), "size"), reference_title(space),
                  at_size(space.describe_size(size)), cause, name, name));
}

}  // namespace autotune
