#include "checks/row_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "checks/pointer_checks.hpp"
#include "checks/shared_state.hpp"
#include "checks/shipped_code.hpp"
#include "selection/incumbents.hpp"
#include "selection/nearby_sizes.hpp"

namespace autotune {

bool RowChecks::check(InstanceRecord& record, const std::vector<Config>& winners,
                      const std::vector<ShippedCode>& earlier) {
  const Space& space = target_.space;
  reporter_.enter_phase("row checks");
  const Config fallback = space.find_config(record.default_parameters).value();
  std::vector<Finalist> launched = rows_at_their_sizes(space, record);
  std::vector<Finalist> best;
  // Among shapes, these two have been checked at hundreds of sizes, so the largest tuned size will do here.
  for (size_t size = space.has_shapes() ? space.sizes.size() - 1 : 0; size < space.sizes.size(); ++size) {
    launched.push_back({fallback, size});
    best.push_back({space.find_config(record.best).value(), size});
  }
  std::vector<Finalist> all;
  all.reserve(winners.size() + best.size() + launched.size());
  for (size_t size = 0; size < winners.size(); ++size) all.push_back({winners[size], size});
  all.insert(all.end(), best.begin(), best.end());
  all.insert(all.end(), launched.begin(), launched.end());
  std::map<Config, Size> unwatched;
  for (const Finalist& entry : all) {
    if (!sanitized_.contains(entry.config)) unwatched[entry.config] = space.size_at(entry.size);
  }
  SanitizerRun sanitizer(queue_, table_, unwatched);
  if (!finalist_checks_.check_rows(all)) return false;

  Plan plan = plan_for(launched);
  plan.merge(plan_for(best));
  const SharedStateFindings shared = check_shared_state(queue_, plan, fallback);
  if (shared.failure) finalist_checks_.accept(*shared.failure);
  if (shared.failure || !check_pointers_of(plan, fallback)) return false;
  record.fills_scratch = shared.needs_filled_scratch;
  record.code.clear();
  for (const auto& variant : plan)
    record.code.push_back(
        {.parameters = space.describe(variant.first), .alignments = alignments_.at(variant)});
  described_.insert(described_.end(), earlier.begin(), earlier.end());
  const std::vector<Result> failures = describe_shipped_code(queue_, table_, reporter_, record, described_,
                                                             finalist_checks_.reference_copes());
  described_.insert(described_.end(), record.code.begin(), record.code.end());
  for (const Result& failure : failures) finalist_checks_.accept(failure);
  if (!failures.empty()) return false;

  std::ranges::copy(unwatched | std::views::keys, std::inserter(sanitized_, sanitized_.end()));
  if (!passes(sanitizer)) return false;
  record.checks = checks_revision;
  record.lacks_sanitizer = !notes_.empty();
  return true;
}

bool RowChecks::passes(SanitizerRun& sanitizer) {
  reporter_.enter_phase("sanitizer");
  std::vector<Result> failures = sanitizer.failures();
  // At a size where the reference fails, the kernel is not meant to run, so a fault there does not count.
  std::erase_if(failures, [&](const Result& failure) {
    return !finalist_checks_.has_passed(failure.config, failure.size);
  });
  for (const Result& failure : failures) finalist_checks_.accept(failure);
  if (!sanitizer.obstacle().empty())
    notes_ = {fmt::format("compute-sanitizer did not check the rows' use of shared memory: {}.",
                          sanitizer.obstacle())};
  return failures.empty();
}

RowChecks::Plan RowChecks::plan_for(const std::vector<Finalist>& launched) const {
  const Space& space = target_.space;
  Plan plan;
  for (const Finalist& entry : launched) {
    std::vector<Size>& sizes = plan[entry.config];
    std::ranges::copy(finalist_checks_.row_sizes(entry), std::back_inserter(sizes));
    sizes.push_back(space.size_at(entry.size));
  }
  for (auto& [config, sizes] : plan) {
    std::ranges::sort(sizes, {}, [](const Size& size) { return std::pair(volume_of(size), size); });
    sizes.erase(std::ranges::unique(sizes).begin(), sizes.end());
    // One of its own sizes is enough, since the large ones are slow to set up.
    const auto is_own = [&](const Size& size) {
      return std::ranges::count(launched, Finalist{config, space.index_of(size)}) > 0;
    };
    const Size smallest_own = *std::ranges::find_if(sizes, is_own);
    std::erase_if(sizes, [&](const Size& size) {
      return is_own(size) ? size != smallest_own : !finalist_checks_.has_passed(config, size);
    });
  }
  return plan;
}

bool RowChecks::check_pointers_of(const Plan& plan, const Config& default_config) {
  return std::ranges::all_of(plan, [&](const auto& variant) {
    if (alignments_.contains(variant)) return true;
    const auto& [config, sizes] = variant;
    // The default is the last variant that `launch` tries, so overstating its need would refuse pointers that
    // work.
    const PointerNeeds needs =
        check_pointers(queue_, target_.space, target_.device, config, sizes, config == default_config);
    if (needs.stray_access) {
      const auto& [size, outcome] = *needs.stray_access;
      finalist_checks_.accept({.config = config, .size = size, .outcome = outcome});
      return false;
    }
    alignments_[variant] = needs.alignments;
    return true;
  });
}

}  // namespace autotune
