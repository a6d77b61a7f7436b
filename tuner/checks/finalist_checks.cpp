#include "checks/finalist_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "measure/failure_text.hpp"
#include "selection/nearby_sizes.hpp"
#include "space/valid_set.hpp"

namespace autotune {

void FinalistChecks::add_stress(const Config& config, const Size& size,
                                std::vector<Experiment>& experiments) {
  if (!study_results_.table().results_of(config).is_disqualified() && stressed_.emplace(config, size).second)
    experiments.push_back({config, size, stress_sampling});
}

std::set<Size> FinalistChecks::run(std::vector<Experiment> experiments) {
  std::ranges::stable_sort(experiments, {}, &Experiment::size);
  std::set<Size> failing;
  for (const Result& result : queue_.run(experiments)) {
    if (accept(result) && stressed_.contains({result.config, result.size}))
      passed_.emplace(result.config, result.size);
    if (result.is_failure()) failing.insert(result.size);
  }
  return failing;
}

void FinalistChecks::check(const std::vector<Finalist>& entries) {
  const Space& space = target_.space;
  std::vector<Experiment> experiments;
  for (const Finalist& entry : entries) {
    if (!study_results_.table().results_of(entry.config).can_win_at(entry.size)) continue;
    add_stress(entry.config, space.size_at(entry.size), experiments);
    const SizeTest is_allowed = [&](const Size& size) { return can_check(target_, entry.config, size); };
    for (const Size& size : failing_sizes_ | std::views::filter(is_allowed))
      add_stress(entry.config, size, experiments);
    std::set<Size> sizes = ragged_and_tiny_sizes(space.size_at(entry.size), is_allowed);
    std::ranges::copy_if(space.verify_sizes, std::inserter(sizes, sizes.end()), is_allowed);
    for (const Size& size : sizes) {
      if (!space.is_tuned(size) && checked_.emplace(entry.config, size).second)
        experiments.push_back({entry.config, size, check_sampling});
    }
  }
  run(experiments);
}

std::vector<Size> FinalistChecks::row_sizes(const Finalist& entry) const {
  return sizes_for_rows(target_.space, target_.space.size_at(entry.size),
                        [&](const Size& size) { return can_check(target_, entry.config, size); });
}

bool FinalistChecks::check_rows(const std::vector<Finalist>& rows) {
  std::vector<Experiment> experiments;
  for (const Finalist& row : rows) {
    for (const Size& size : row_sizes(row)) add_stress(row.config, size, experiments);
  }
  const std::set<Size> failing = run(experiments);
  failing_sizes_.insert(failing.begin(), failing.end());
  return failing.empty();
}

bool FinalistChecks::accept(const Result& result) {
  if (!result.outcome) return false;
  const Outcome& outcome = *result.outcome;
  const Space& space = target_.space;
  if (outcome.setup_failed) {
    if (std::ranges::count(space.verify_sizes, result.size) > 0)
      throw_setup_failure(space, result.size, outcome);
    if (!outcome.out_of_memory) beyond_the_reference_.emplace(result.size, outcome.cause);
    return false;
  }
  const size_t index = target_.space.index_of(result.size);
  if (outcome.status == Status::ok || (outcome.status == Status::over_limit && index == space.size_count())) {
    return outcome.status == Status::ok;
  }
  // Its times at the other sizes must not be taken for those of a working variant.
  const ResultTable::VariantResults& measured = study_results_.table().results_of(result.config);
  const bool was_disqualified = measured.is_disqualified();
  for (size_t size = 0; size < space.size_count() && !was_disqualified; ++size) {
    const bool has_run =
        size < space.sizes.size() ? measured.is_valid[size] : measured.at_shapes.contains(size);
    if (!has_run || (size != index && !disqualifies(outcome.status))) continue;
    Verdict verdict = verdict_of(outcome);
    if (size != index) verdict.failed_at = space.describe_size(result.size);
    study_results_.enter(result.config, size, verdict);
  }
  return false;
}

void FinalistChecks::warn_of_unchecked_sizes(ProgressReporter& reporter) const {
  const Space& space = target_.space;
  const SizeTest is_allowed = [&](const Size& size) { return size_is_allowed(space, size, target_.device); };
  if (has_expected_files(space) && !space.size_names.empty() &&
      (space.requirements.empty() || std::ranges::any_of(space.verify_sizes, is_allowed))) {
    reporter.warn(
        "files of expected results fit only the tuned size, so the winners were checked at no other, though "
        "the header will hand "
        "them any. Give a reference kernel, or tie the size down in `requires`");
  }
  for (const Size& size : space.verify_sizes) {
    const bool was_checked =
        std::ranges::any_of(checked_, [&](const auto& done) { return done.second == size; });
    if (was_checked || space.is_tuned(size) || has_expected_files(space)) continue;
    reporter.warn(
        fmt::format("`verify.sizes` names {}, but no finalist could be checked there: `requires` or the "
                    "constraints rule out the "
                    "finalists, or the default that stands in for a reference",
                    to_text(space.describe_size(size))));
  }
  if (beyond_the_reference_.empty()) return;
  const auto& [size, cause] = *beyond_the_reference_.rbegin();
  const std::string& name = space.size_names.front();
  reporter.warn(
      fmt::format("the winners could not be checked at {} near the tuned ones, because {} does not cope "
                  "there;{}: {}. The header will still hand "
                  "them such sizes. If the kernel is not meant for them, say what it needs, such as "
                  "`requires: [{} % 256 == 0, {} >= 256]`",
                  counted(beyond_the_reference_.size(), "size"), reference_title(space),
                  at_size(space.describe_size(size)), cause, name, name));
}

}  // namespace autotune
