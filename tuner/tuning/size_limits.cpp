#include "tuning/size_limits.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "space/resolve.hpp"
#include "tuning/large_sizes.hpp"
#include "tuning/nearby_sizes.hpp"

namespace autotune {
namespace {

constexpr double quick_seconds = 1;
constexpr double share_of_memory = 0.7;

/// A ray, and the variants that serve it.
struct Route {
  Ray ray;
  std::vector<Config> configs;
  // Estimates of one run, for each unit of Ray::growth_at().
  double seconds_alone = 0;
  double seconds_with_reference = 0;
  double timed_growth = 1;  ///< the most at which the reference has been timed
  bool has_had_pilot = false;
};

class LimitSearch {
 public:
  explicit LimitSearch(Campaign& campaign)
      : campaign_(campaign), space_(campaign.space), device_(campaign.device) {}

  /// Variants share a ray where they can, since its buffers and its reference cost more than they do.
  void add(const Config& config, const Size& start, const std::vector<size_t>& dimensions) {
    limits_.try_emplace(config);
    const auto has_it = [&](const Route& route) {
      return route.ray.dimensions() == dimensions && std::ranges::count(route.configs, config) > 0;
    };
    if (dimensions.empty() || std::ranges::any_of(routes_, has_it)) return;
    const Ray own(space_, device_, config, start, dimensions);
    const auto shared = std::ranges::find_if(routes_, [&](const Route& route) {
      return route.ray.dimensions() == dimensions && reach_of(config, route.ray) >= reach_of(config, own) &&
             campaign_.board.sheets().at(config).is_sound_at(space_.index_of(route.ray.start()));
    });
    (shared != routes_.end() ? *shared : routes_.emplace_back(Route{own, {}})).configs.push_back(config);
  }

  std::map<Config, SizeLimits> run() {
    for (Route& route : routes_) {
      estimate_times(route);
      std::vector<Config> open = route.configs;
      for (const Ray::Point& point : route.ray.wrap_points())
        std::erase_if(open, [&](const Config& config) { return settles_at(config, route, point); });
    }
    release();
    return limits_;
  }

 private:
  enum class Finding : uint8_t {
    right,
    survives,  ///< it ran without a reference, and did no visible harm
    wrong,
    unreachable,
    unknown
  };

  /// The size that `launch` would give the variant near this point, if any.
  std::optional<Size> size_at(const Config& config, const Ray& ray, double factor) const {
    const Size target = ray.at(factor);
    const auto is_allowed = [&](const Size& size) { return can_run(space_, config, size, device_); };
    if (is_allowed(target)) return target;
    // `requires` may want a multiple of a power of two.
    for (int64_t unit = 2; unit <= 1 << 20; unit *= 2) {
      Size size = target;
      for (const size_t d : ray.dimensions()) size[d] = (size[d] + unit - 1) / unit * unit;
      if (ray.bytes_at(size) < 2 * ray.bytes_at(target) && is_allowed(size)) return size;
    }
    return std::nullopt;
  }

  /// The largest wrap that the variant can meet on the ray.
  int64_t reach_of(const Config& config, const Ray& ray) const {
    for (const Ray::Point& point : ray.wrap_points()) {
      if (size_at(config, ray, point.factor)) return point.wrapping_bytes;
    }
    return -1;
  }

  /// For setting up the buffers, and for one run of the variant and perhaps of the reference.
  static double seconds_at(const Route& route, const Size& size, bool compares) {
    constexpr double bytes_per_second = 200e9;
    return (compares ? route.seconds_with_reference : route.seconds_alone) * route.ray.growth_at(size) +
           route.ray.memory_at(size) / bytes_per_second;
  }

  void estimate_times(Route& route) {
    const Size& start = route.ray.start();
    route.seconds_alone = campaign_.lab.default_time_us(start) / 1e6;
    route.seconds_with_reference = route.seconds_alone + campaign_.lab.reference_seconds(start);
    if (!space_.loop || route.ray.wrap_points().empty()) return;
    // Without a reference a loop runs only once, and that has not been timed yet.
    const Config& config = route.configs.front();
    const std::optional<Size> size = size_at(config, route.ray, 3);
    if (size && !space_.is_tuned(*size)) run_at(config, route, *size, false);
  }

  /// A small size leaves most of the GPU idle, so its times overstate those of a large one. A size in between
  /// tells more.
  void run_pilot(const Config& config, Route& route) {
    route.has_had_pilot = true;
    double factor = 1;
    while (seconds_at(route, route.ray.at(2 * factor), true) < quick_seconds / 10) factor *= 2;
    if (factor > 1) probe(config, route, factor);
  }

  Finding probe(const Config& config, Route& route, double factor) {
    const Ray& ray = route.ray;
    const std::optional<Size> size = size_at(config, ray, factor);
    if (!size) return Finding::unreachable;
    if (space_.is_tuned(*size)) return Finding::right;
    if (ray.memory_at(*size) > share_of_memory * static_cast<double>(campaign_.memory_bytes) ||
        ray.growth_at(*size) >= too_slow_growth_ || has_expected_files(space_))
      return Finding::unknown;
    if (!route.has_had_pilot && seconds_at(route, *size, true) > quick_seconds) run_pilot(config, route);
    for (const bool compares : {true, false}) {
      if (seconds_at(route, *size, compares) > quick_seconds) continue;
      if (compares && (ray.bytes_at(*size) >= reference_fails_at_bytes_ ||
                       !can_check(space_, config, campaign_.default_config, *size, device_)))
        continue;
      const Result result = run_at(config, route, *size, compares);
      if (result.is_failure()) return Finding::wrong;
      if (!result.outcome) continue;
      if (result.outcome->status == Status::ok) return compares ? Finding::right : Finding::survives;
      // The work has grown faster than the sizes, so other such sizes would take too long as well.
      if (result.outcome->status == Status::timeout) too_slow_growth_ = std::sqrt(ray.growth_at(*size));
      if (result.outcome->status == Status::timeout || !result.outcome->setup_failed) break;
      if (!result.outcome->out_of_memory) reference_fails_at_bytes_ = ray.bytes_at(*size) / 2;
    }
    return Finding::unknown;
  }

  Result run_at(const Config& config, Route& route, const Size& size, bool compares) {
    if (held_ != std::pair(size, compares)) release();
    held_ = {size, compares};
    campaign_.lab.expect_huge(size, seconds_at(route, size, compares), compares);
    Result result = campaign_.lab.run_alone(
        {.config = config, .size = size, .sampling = {.timed = false}, .is_probe = true});
    if (!result.outcome || result.outcome->status != Status::ok) return result;
    const double growth = route.ray.growth_at(size);
    const double seconds = result.outcome->samples_us.at(0) / 1e6;
    if (!compares || !space_.loop) route.seconds_alone = seconds / growth;
    if (compares && growth > route.timed_growth) {
      route.timed_growth = growth;
      route.seconds_with_reference = (seconds + result.outcome->reference_seconds) / growth;
    }
    return result;
  }

  void release() {
    if (held_) campaign_.lab.release(std::exchange(held_, std::nullopt)->first);
  }

  /// Returns whether the smaller points can be left out.
  bool settles_at(const Config& config, Route& route, const Ray::Point& point) {
    SizeLimits& limits = limits_[config];
    const Ray& ray = route.ray;
    if (limits.buffer_bytes > 0 &&
        ray.bytes_at(ray.at(point.factor)) > static_cast<double>(limits.buffer_bytes))
      return false;
    const Finding finding = probe(config, route, point.factor);
    if (finding == Finding::wrong) bar(config, ray, last_right_factor(config, route, point.factor));
    if ((finding == Finding::unknown || finding == Finding::survives) && point.wrapping_bytes > 0)
      lower(limits.unchecked_bytes, point.wrapping_bytes);
    if (limits.buffer_bytes > 0 && limits.unchecked_bytes >= limits.buffer_bytes) limits.unchecked_bytes = 0;
    return finding == Finding::right || finding == Finding::wrong;
  }

  /// Each failure may cost a new worker, so the likeliest limits come first: just short of each 32-bit wrap,
  /// and then powers of two. The search ends within an eighth.
  double last_right_factor(const Config& config, Route& route, double wrong) {
    const auto passes = [&](double factor) {
      const Finding finding = probe(config, route, factor);
      return finding == Finding::right || finding == Finding::survives;
    };
    for (const Ray::Point& point : route.ray.wrap_points()) {
      if (point.wrapping_bytes == 0 || point.factor > wrong) continue;
      wrong = route.ray.factor_for(static_cast<double>(point.wrapping_bytes) * 63 / 64);
      if (passes(wrong)) return wrong;
    }
    double right = 1;
    while (wrong > right * 1.13) {
      const double power = std::exp2(std::round(std::log2(right * wrong) / 2));
      const double middle = power > right && power < wrong ? power : (right + wrong) / 2;
      (passes(middle) ? right : wrong) = middle;
    }
    return right;
  }

  static void lower(int64_t& limit, int64_t value) { limit = limit == 0 ? value : std::min(limit, value); }

  /// A 32-bit integer wraps at some number of elements, whatever the shape. Any earlier failure is put down
  /// to the dimension that grew. Tuned sizes at which the variant is right stay within the limits.
  void bar(const Config& config, const Ray& ray, double factor) {
    const Size last = ray.at(factor);
    std::vector<Size> right{last};
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      if (campaign_.board.sheet(config).is_sound_at(size)) right.push_back(space_.sizes[size]);
    }
    SizeLimits& limits = limits_[config];
    if (ray.dimensions().size() > 1 || ray.bytes_at(last) >= 0x1p30) {
      double bytes = 0;
      for (const Size& size : right) bytes = std::max(bytes, ray.largest_buffer_at(size));
      lower(limits.buffer_bytes, static_cast<int64_t>(bytes));
      return;
    }
    const size_t d = ray.dimensions().front();
    limits.sizes.entries.emplace_back(
        space_.size_names[d], std::ranges::max(right, {}, [&](const Size& size) { return size[d]; })[d]);
  }

  Campaign& campaign_;
  const Space& space_;
  const Device& device_;
  std::vector<Route> routes_;
  std::map<Config, SizeLimits> limits_;
  /// The one large size that has buffers on the GPU, and whether it has a reference.
  std::optional<std::pair<Size, bool>> held_;
  double reference_fails_at_bytes_ = HUGE_VAL;
  double too_slow_growth_ = HUGE_VAL;
};

}  // namespace

std::map<Config, SizeLimits> find_size_limits(Campaign& campaign, const SizesByVariant& variants) {
  // The largest sizes come first, since their times say most about still larger ones.
  std::multimap<double, std::pair<Config, Size>, std::greater<>> starts;
  for (const auto& [config, sizes] : variants) {
    const Size largest = std::ranges::max(sizes, {}, volume_of);
    starts.emplace(volume_of(largest), std::pair(config, largest));
  }
  LimitSearch search(campaign);
  for (const auto& [config, start] : starts | std::views::values) {
    std::vector<size_t> extents;
    for (size_t d = 0; d < start.size(); ++d) {
      if (start[d] <= 0) continue;
      extents.push_back(d);
      search.add(config, start, {d});
    }
    search.add(config, start, extents);
  }
  return search.run();
}

}  // namespace autotune
