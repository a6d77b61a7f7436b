#include "checks/ray_probe.hpp"

#include <algorithm>
#include <utility>

#include "selection/nearby_sizes.hpp"

namespace autotune {
namespace {

constexpr double fixed_seconds = 0.02;  ///< of a run, at most, for loading code and mapping memory

}  // namespace

RayProbe::RayProbe(MeasurementQueue& queue, ResultTable& table, const Ray& ray, Size tuned,
                   double quick_seconds)
    : queue_(queue),
      table_(table),
      target_(queue.target()),
      ray_(ray),
      tuned_(std::move(tuned)),
      quick_seconds_(quick_seconds) {
  const double default_us = queue.default_time_us(tuned_);
  paces_[false] = {default_us / 1e6, default_us};
  // The set-up of a tuned size runs the reference twice.
  paces_[true] = {default_us / 1e6 + queue.setup_seconds(tuned_) / 2, default_us};
}

RayProbe::Finding RayProbe::probe(const Config& config, double factor) {
  const std::optional<Size> size = ray_.allowed_size_at(config, factor);
  if (!size) return Finding::unreachable;
  if (target_.space.is_tuned(*size)) return Finding::right;
  const auto has_failed = [&] { return failures_.contains(config) && failures_.at(config).size <= *size; };
  const auto passes_quickly = [&](bool compares) {
    return !has_failed() && can_run_at(config, *size, compares) && is_quick(config, *size, compares) &&
           passes(config, *size, compares);
  };
  if (passes_quickly(true)) return Finding::right;
  if (!has_failed() && (survived_[config] >= *size || passes_quickly(false))) {
    survived_[config] = std::max(survived_[config], *size);
    return Finding::survives;
  }
  return has_failed() ? Finding::wrong : Finding::unknown;
}

bool RayProbe::is_disputed(const Config& config) {
  const Result& failure = first_failure(config);
  return differs_from_the_default(failure) && !run(config, failure.size, false).is_failure();
}

void RayProbe::release() {
  if (held_) queue_.release(std::exchange(held_, std::nullopt)->first);
}

double RayProbe::tuned_us(const Config& config) const {
  const Verdict* verdict = table_.results_of(config).verdict_at(target_.space.index_of(tuned_));
  return verdict != nullptr ? verdict->time.time_us : 0;
}

double RayProbe::seconds_at(const Config& config, const Size& size, bool compares) const {
  const Pace& pace = paces_.at(compares);
  const double slower_by_us = std::max(0.0, tuned_us(config) - pace.variant_us);
  const double own_seconds = own_paces_.contains(config) ? own_paces_.at(config) : 0;
  return (pace.seconds + own_seconds) * ray_.growth_at(size) +
         slower_by_us / 1e6 * volume_of(size) / volume_of(tuned_);
}

/// If the work grew as the square of the sizes.
double RayProbe::longest_seconds_at(const Config& config, const Size& size, bool compares) const {
  const double beyond_timed = ray_.growth_at(size) / std::max(1.0, paces_.at(compares).timed_growth);
  return seconds_at(config, size, compares) * std::max(1.0, beyond_timed);
}

bool RayProbe::can_run_at(const Config& config, const Size& size, bool compares) const {
  constexpr double share_of_memory = 0.7;
  const Space& space = target_.space;
  return ray_.memory_at(size, compares) <=
             share_of_memory * static_cast<double>(queue_.gpu_info().memory_bytes) &&
         ray_.bytes_at(size) <= paces_.at(compares).most_bytes && !has_expected_files(space) &&
         !space.is_tuned(size) && (!compares || can_check(target_, config, size));
}

/// A small size leaves most of the GPU idle, so its time overstates that of a large one. Work that grows
/// faster than the sizes has the opposite effect. So ever larger sizes are timed, until the estimate holds.
bool RayProbe::is_quick(const Config& config, const Size& size, bool compares) {
  const Pace& pace = paces_.at(compares);
  const auto takes_at_most = [&](const Size& tried, double seconds) {
    return seconds_at(config, tried, compares) <= seconds &&
           longest_seconds_at(config, tried, compares) <= 8 * seconds;
  };
  constexpr double step = 1.4;
  while (pace.timed_growth == 0 || !takes_at_most(size, quick_seconds_)) {
    double factor = ray_.start() == tuned_ ? step : 1;
    while (pace.timed_growth > 0 && takes_at_most(ray_.at(step * factor), quick_seconds_ / 4)) factor *= step;
    const std::optional<Size> pilot = ray_.allowed_size_at(config, factor);
    if (!pilot || ray_.growth_at(*pilot) < 2 * pace.timed_growth ||
        (*pilot != ray_.start() && !takes_at_most(*pilot, quick_seconds_)))
      return false;
    if (target_.space.is_tuned(*pilot)) return takes_at_most(size, quick_seconds_);
    if (!can_run_at(config, *pilot, compares) || !passes(config, *pilot, compares)) return false;
  }
  return true;
}

Result RayProbe::run(const Config& config, const Size& size, bool compares) {
  if (held_ != std::pair(size, compares)) {
    release();
    queue_.release(size);  // an earlier check may have set it up in another way
    held_ = {size, compares};
  }
  queue_.expect_huge(
      size, seconds_at(config, size, compares) + longest_seconds_at(config, size, compares) / 3, compares);
  return queue_.run_alone({.config = config, .size = size, .sampling = {.timed = false}, .is_probe = true});
}

bool RayProbe::passes(const Config& config, const Size& size, bool compares) {
  const Result result = run(config, size, compares);
  if (!result.outcome) return false;
  const Outcome& outcome = *result.outcome;
  Pace& pace = paces_.at(compares);
  // Long sums by atomics can differ so much from launch to launch that the default fails against itself.
  const bool is_unrepeatable =
      compares && differs_from_the_default(result) && run(target_.default_config, size, true).is_failure();
  if (is_unrepeatable || (outcome.setup_failed && !outcome.out_of_memory)) {
    // A crash or a timeout costs a new worker, and is likely to recur at the next smaller wrap.
    const bool is_costly = outcome.status == Status::crash || outcome.status == Status::timeout;
    pace.most_bytes = ray_.bytes_at(size) / (is_costly ? 2.1 : 1.01);
  } else if (result.is_failure()) {
    if (outcome.status == Status::timeout && is_only_slow(config, size, compares)) return false;
    if (!failures_.contains(config) || size < failures_.at(config).size) failures_[config] = result;
  } else if (outcome.status == Status::ok && ray_.growth_at(size) > pace.timed_growth) {
    const double seconds = outcome.setup_seconds + outcome.run_seconds;
    pace.timed_growth = ray_.growth_at(size);
    pace.seconds = std::max(seconds - fixed_seconds, seconds / 4) / pace.timed_growth;
    pace.variant_us = tuned_us(config);
  }
  return outcome.status == Status::ok;
}

/// A timeout may be a loop whose index has wrapped. But a variant may also be far slower on this ray than at
/// its tuned size, as one for long rows is on short ones. Its time at a much smaller size tells which.
bool RayProbe::is_only_slow(const Config& config, const Size& size, bool compares) {
  const std::optional<Size> pilot = ray_.allowed_size_at(config, ray_.factor_for(ray_.bytes_at(size) / 32));
  if (!pilot || ray_.growth_at(*pilot) > ray_.growth_at(size) / 4 || !can_run_at(config, *pilot, compares))
    return false;
  const std::optional<Outcome> outcome = run(config, *pilot, compares).outcome;
  if (!outcome || outcome->status != Status::ok) return false;
  const double pace = (outcome->run_seconds - fixed_seconds) / ray_.growth_at(*pilot);
  constexpr double half_the_least_deadline_seconds = 1;
  if (pace * ray_.growth_at(size) < half_the_least_deadline_seconds) return false;
  own_paces_[config] = pace;
  return true;
}

bool RayProbe::differs_from_the_default(const Result& result) const {
  return !target_.space.reference && !target_.space.checker && result.is_failure() &&
         result.outcome->status == Status::wrong_result;
}

}  // namespace autotune
