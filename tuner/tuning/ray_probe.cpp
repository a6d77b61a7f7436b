#include "tuning/ray_probe.hpp"

#include <algorithm>
#include <utility>

#include "tuning/nearby_sizes.hpp"

namespace autotune {

RayProbe::RayProbe(Campaign& campaign, const Ray& ray, const Size& tuned, double quick_seconds)
    : campaign_(campaign), ray_(ray), quick_seconds_(quick_seconds) {
  const double seconds = campaign.lab.default_time_us(tuned) / 1e6;
  const double timed_growth = ray.start() == tuned ? 1 : 0;
  paces_[false] = {seconds, timed_growth};
  paces_[true] = {seconds + campaign.lab.reference_seconds(tuned), timed_growth};
}

RayProbe::Finding RayProbe::probe(const Config& config, double factor) {
  const std::optional<Size> size = ray_.allowed_size_at(config, factor);
  if (!size) return Finding::unreachable;
  if (campaign_.space.is_tuned(*size)) return Finding::right;
  const auto has_failed = [&] { return failures_.contains(config) && failures_.at(config).factor <= factor; };
  for (const bool compares : {true, false}) {
    if (has_failed() || !can_run_at(config, *size, compares) || !is_quick(config, *size, compares)) continue;
    if (passes(config, factor, *size, compares)) return compares ? Finding::right : Finding::survives;
  }
  return has_failed() ? Finding::wrong : Finding::unknown;
}

void RayProbe::release() {
  if (held_) campaign_.lab.release(std::exchange(held_, std::nullopt)->first);
}

/// For setting up the buffers, and for one run of the variant and perhaps of the reference.
double RayProbe::seconds_at(const Size& size, bool compares) const {
  constexpr double bytes_per_second = 400e9;
  return paces_.at(compares).seconds * ray_.growth_at(size) +
         ray_.memory_at(size, compares) / bytes_per_second;
}

bool RayProbe::can_run_at(const Config& config, const Size& size, bool compares) const {
  constexpr double share_of_memory = 0.7;
  const Space& space = campaign_.space;
  return ray_.memory_at(size, compares) <= share_of_memory * static_cast<double>(campaign_.memory_bytes) &&
         ray_.bytes_at(size) <= paces_.at(compares).most_bytes && !has_expected_files(space) &&
         !space.is_tuned(size) &&
         (!compares || can_check(space, config, campaign_.default_config, size, campaign_.device));
}

/// If the work grew as the square of the sizes.
double RayProbe::longest_seconds_at(const Size& size, bool compares) const {
  const Pace& pace = paces_.at(compares);
  const double growth = ray_.growth_at(size);
  return pace.seconds * growth * std::max(1.0, growth / std::max(1.0, pace.timed_growth));
}

/// A small size leaves most of the GPU idle, so its time overstates that of a large one. Work that grows
/// faster than the sizes has the opposite effect. So ever larger sizes are timed, until the estimate can be
/// trusted.
bool RayProbe::is_quick(const Config& config, const Size& size, bool compares) {
  const auto takes_at_most = [&](const Size& tried, double seconds) {
    return seconds_at(tried, compares) <= seconds && longest_seconds_at(tried, compares) <= 8 * seconds;
  };
  while (!takes_at_most(size, quick_seconds_)) {
    double factor = 1;
    while (takes_at_most(ray_.at(1.4 * factor), quick_seconds_ / 4)) factor *= 1.4;
    const std::optional<Size> pilot = ray_.allowed_size_at(config, factor);
    if (!pilot || ray_.growth_at(*pilot) < 2 * paces_.at(compares).timed_growth ||
        !can_run_at(config, *pilot, compares) || !passes(config, factor, *pilot, compares))
      return false;
  }
  return true;
}

bool RayProbe::passes(const Config& config, double factor, const Size& size, bool compares) {
  if (held_ != std::pair(size, compares)) release();
  held_ = {size, compares};
  campaign_.lab.expect_huge(size, seconds_at(size, compares) + longest_seconds_at(size, compares) / 3,
                            compares);
  const Result result = campaign_.lab.run_alone(
      {.config = config, .size = size, .sampling = {.timed = false}, .is_probe = true});
  if (!result.outcome) return false;
  const Outcome& outcome = *result.outcome;
  const double growth = ray_.growth_at(size);
  if (outcome.status == Status::ok) {
    if (Pace& pace = paces_.at(compares); growth > pace.timed_growth)
      pace = {(outcome.samples_us.at(0) / 1e6 + outcome.reference_seconds) / growth, growth, pace.most_bytes};
  } else if (result.is_failure()) {
    if (!failures_.contains(config) || factor < failures_.at(config).factor)
      failures_[config] = {factor, result};
  } else if (outcome.setup_failed && !outcome.out_of_memory) {
    // A crash or a timeout costs a new worker, and is likely to recur at the next smaller wrap.
    const bool is_costly = outcome.status == Status::crash || outcome.status == Status::timeout;
    paces_.at(compares).most_bytes = ray_.bytes_at(size) / (is_costly ? 2.1 : 1.01);
  }
  return outcome.status == Status::ok;
}

}  // namespace autotune
