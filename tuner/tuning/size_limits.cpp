#include "tuning/size_limits.hpp"

#include <algorithm>
#include <cmath>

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
    for (const Route& route : routes_) {
      std::vector<Config> open = route.configs;
      for (const Ray::Point& point : route.ray.wrap_points()) {
        std::erase_if(open, [&](const Config& config) { return settles_at(config, route.ray, point); });
        release();
      }
    }
    return limits_;
  }

 private:
  enum class Finding : uint8_t { right, wrong, unreachable, unknown };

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

  /// For setting up the buffers, and for one run each of the reference and the variant.
  double seconds_at(const Ray& ray, const Size& size) const {
    constexpr double bytes_per_second = 200e9;
    constexpr double launch_seconds = 20e-6;
    const double at_start = std::max(0.0, campaign_.lab.reference_seconds(ray.start()) - launch_seconds) +
                            campaign_.lab.default_time_us(ray.start()) / 1e6;
    return at_start * ray.growth_at(size) + ray.memory_at(size) / bytes_per_second;
  }

  Finding probe(const Config& config, const Ray& ray, double factor) {
    const std::optional<Size> size = size_at(config, ray, factor);
    if (!size) return Finding::unreachable;
    if (space_.is_tuned(*size)) return Finding::right;
    const double seconds = seconds_at(ray, *size);
    if (seconds > quick_seconds ||
        ray.memory_at(*size) > share_of_memory * static_cast<double>(campaign_.memory_bytes) ||
        ray.growth_at(*size) >= too_slow_growth_ ||
        !can_check(space_, config, campaign_.default_config, *size, device_))
      return Finding::unknown;
    if (size != held_) release();
    held_ = size;
    campaign_.lab.expect_huge(*size, seconds);
    const Result result =
        campaign_.run({{.config = config, .size = *size, .sampling = {.timed = false}, .is_probe = true}})
            .front();
    if (result.is_failure()) return Finding::wrong;
    if (result.outcome && result.outcome->status == Status::ok) return Finding::right;
    // The work has grown faster than the sizes, so other such sizes would take too long as well.
    if (result.outcome && result.outcome->status == Status::timeout)
      too_slow_growth_ = std::sqrt(ray.growth_at(*size));
    return Finding::unknown;
  }

  void release() {
    if (held_) campaign_.lab.release(*std::exchange(held_, std::nullopt));
  }

  /// Returns whether the smaller points can be left out.
  bool settles_at(const Config& config, const Ray& ray, const Ray::Point& point) {
    SizeLimits& limits = limits_[config];
    if (limits.buffer_bytes > 0 &&
        ray.bytes_at(ray.at(point.factor)) > static_cast<double>(limits.buffer_bytes))
      return false;
    const Finding finding = probe(config, ray, point.factor);
    if (finding == Finding::wrong) bar(config, ray, last_right_factor(config, ray, point.factor));
    if (finding == Finding::unknown && point.wrapping_bytes > 0)
      lower(limits.unchecked_bytes, point.wrapping_bytes);
    if (limits.buffer_bytes > 0 && limits.unchecked_bytes >= limits.buffer_bytes) limits.unchecked_bytes = 0;
    return finding == Finding::right || finding == Finding::wrong;
  }

  /// Tries powers of two first, since limits tend to be such, and then comes within an eighth.
  double last_right_factor(const Config& config, const Ray& ray, double wrong) {
    double right = 1;
    while (wrong > right * 1.13) {
      const double power = std::exp2(std::round(std::log2(right * wrong) / 2));
      const double middle = power > right && power < wrong ? power : (right + wrong) / 2;
      (probe(config, ray, middle) == Finding::right ? right : wrong) = middle;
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
  std::optional<Size> held_;  ///< the one large size that has buffers on the GPU
  double too_slow_growth_ = HUGE_VAL;
};

}  // namespace

std::map<Config, SizeLimits> find_size_limits(Campaign& campaign, const InstanceRecord& record,
                                              const SizesByVariant& variants) {
  const Space& space = campaign.space;
  LimitSearch search(campaign);
  const auto add_rays = [&](const Config& config, const Size& start, const Settings& bounds) {
    std::vector<size_t> unbounded;
    for (size_t d = 0; d < start.size(); ++d) {
      if (start[d] <= 0 || bounds.find(space.size_names[d]) != nullptr) continue;
      unbounded.push_back(d);
      search.add(config, start, {d});
    }
    search.add(config, start, unbounded);
  };
  for (const Row& row : record.rows) {
    const Config config = space.find_config(row.parameters).value();
    if (variants.contains(config)) add_rays(config, space.find_size(row.size).value(), row.below);
  }
  // It serves every size at which the rows are barred.
  const Config fallback = space.find_config(record.default_parameters).value();
  if (variants.contains(fallback)) add_rays(fallback, std::ranges::max(space.sizes, {}, volume_of), {});
  return search.run();
}

}  // namespace autotune
