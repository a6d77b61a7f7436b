#include "checks/size_limits.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "checks/ray_probe.hpp"
#include "selection/nearby_sizes.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

using Finding = RayProbe::Finding;

/// A ray, and the variants that serve it.
struct Route {
  Ray ray;
  Size tuned;  ///< from which the ray's start was derived
  std::vector<Config> configs;
};

/// The largest wrap that the variant can meet on the ray.
int64_t reach_of(const Config& config, const Ray& ray) {
  for (const Ray::Point& point : ray.wrap_points()) {
    if (ray.allowed_size_at(config, point.factor)) return point.wrapping_bytes;
  }
  return -1;
}

void lower(int64_t& limit, int64_t value) { limit = limit == 0 ? value : std::min(limit, value); }

/// The largest factor on the ray at which the variant is right, to within an eighth. Each failure may cost a
/// new worker, so the likeliest limits are tried first: just short of each 32-bit wrap, and then powers of
/// two.
double last_right_factor(const Config& config, const Ray& ray, RayProbe& probe) {
  const auto passes = [&](double factor) {
    const Finding finding = probe.probe(config, factor);
    return finding == Finding::right || finding == Finding::survives;
  };
  double wrong = ray.factor_of(probe.first_failure(config).size);
  for (const Ray::Point& point : ray.wrap_points()) {
    if (point.wrapping_bytes == 0 || point.factor > wrong) continue;
    wrong = ray.factor_for(static_cast<double>(point.wrapping_bytes) * 63 / 64);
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

class LimitSearch {
 public:
  LimitSearch(MeasurementQueue& queue, ResultTable& table, bool takes_any_size)
      : queue_(queue),
        table_(table),
        target_(queue.target()),
        space_(target_.space),
        takes_any_size_(takes_any_size) {}

  /// Variants share a ray where they can, since its buffers and its reference cost more than they do.
  void add(const Config& config, const Size& tuned, const std::vector<size_t>& dimensions) {
    found_.limits.try_emplace(config);
    const auto has_it = [&](const Route& route) {
      return route.ray.dimensions() == dimensions && std::ranges::count(route.configs, config) > 0;
    };
    if (dimensions.empty() || std::ranges::any_of(routes_, has_it)) return;
    const Ray own(space_, target_.device, config, start_for(config, tuned, dimensions), dimensions,
                  !takes_any_size_);
    const auto shared = std::ranges::find_if(routes_, [&](const Route& route) {
      return route.ray.dimensions() == dimensions && reach_of(config, route.ray) >= reach_of(config, own) &&
             table_.results_of(config).can_win_at(space_.index_of(route.tuned));
    });
    (shared != routes_.end() ? *shared : routes_.emplace_back(Route{own, tuned, {}}))
        .configs.push_back(config);
  }

  LargeSizeFindings run() {
    // The rays share about a second.
    const double quick_seconds = std::max(0.25, 1 / static_cast<double>(std::max<size_t>(routes_.size(), 1)));
    for (const Route& route : routes_) {
      RayProbe probe(queue_, table_, route.ray, route.tuned, quick_seconds);
      std::vector<Config> open = route.configs;
      // The first to run sets the pace, and a slow one would keep the others from sizes that they can reach.
      std::ranges::stable_sort(open, {}, [&](const Config& config) { return probe.tuned_us(config); });
      for (const Ray::Point& point : route.ray.wrap_points())
        std::erase_if(open,
                      [&](const Config& config) { return settles_at(config, route.ray, probe, point); });
      probe.release();
    }
    for (SizeLimits& limits : std::views::values(found_.limits)) {
      if (limits.buffer_bytes > 0 && limits.unchecked_bytes >= limits.buffer_bytes)
        limits.unchecked_bytes = 0;
    }
    return found_;
  }

 private:
  /// A ray in one dimension starts with the others short, since it then gets furthest within the GPU's
  /// memory.
  Size start_for(const Config& config, const Size& tuned, const std::vector<size_t>& dimensions) const {
    if (dimensions.size() > 1 || !takes_any_size_) return tuned;
    const size_t d = dimensions.front();
    return thin_size(tuned, d, tuned[d],
                     [&](const Size& size) { return can_run(space_, config, size, target_.device); })
        .value_or(tuned);
  }

  /// Checks the variant at one point. Returns whether that makes the ray's smaller points needless.
  bool settles_at(const Config& config, const Ray& ray, RayProbe& probe, const Ray::Point& point) {
    SizeLimits& limits = found_.limits[config];
    if (limits.buffer_bytes > 0 &&
        ray.bytes_at(ray.at(point.factor)) > static_cast<double>(limits.buffer_bytes))
      return false;
    Finding finding = probe.probe(config, point.factor);
    if (finding == Finding::wrong && !act_on_failure(config, ray, probe)) finding = Finding::unknown;
    if ((finding == Finding::unknown || finding == Finding::survives) && point.wrapping_bytes > 0)
      lower(limits.unchecked_bytes, point.wrapping_bytes);
    return finding == Finding::right || finding == Finding::wrong;
  }

  /// Bars the variant beyond its last right size, or else lists the failure. Does neither, and returns false,
  /// if the kernel may not be meant for any size on this ray.
  bool act_on_failure(const Config& config, const Ray& ray, RayProbe& probe) {
    const Size last_right =
        ray.allowed_size_at(config, last_right_factor(config, ray, probe)).value_or(ray.start());
    if (!takes_any_size_ && last_right == ray.start()) return false;
    const Result& failure = probe.first_failure(config);
    if (!bar(config, ray, last_right, failure.size)) {
      found_.failures.push_back(failure);
    } else if (probe.is_disputed(config)) {
      for (const Config& other : std::views::keys(found_.limits)) {
        if (other != config) bar(other, ray, last_right, failure.size);
      }
    }
    return true;
  }

  /// A 32-bit integer wraps at some number of elements, whatever the shape. Any earlier failure is put down
  /// to the dimension that grew. Tuned sizes at which the variant is right must stay within the limits, so
  /// this returns whether it could keep the wrong size out.
  bool bar(const Config& config, const Ray& ray, const Size& last_right, const Size& wrong) {
    const bool is_by_bytes = ray.dimensions().size() > 1 || ray.bytes_at(last_right) >= 0x1p30;
    const size_t d = ray.dimensions().front();
    const auto measure = [&](const Size& size) {
      return is_by_bytes ? static_cast<int64_t>(ray.largest_buffer_at(size)) : size[d];
    };
    int64_t most = measure(last_right);
    for (size_t size = 0; size < space_.size_count(); ++size) {
      if (table_.results_of(config).can_win_at(size)) most = std::max(most, measure(space_.size_at(size)));
    }
    SizeLimits& limits = found_.limits[config];
    if (is_by_bytes) {
      lower(limits.buffer_bytes, most);
    } else {
      const std::string& name = space_.size_names[d];
      if (const auto* known = std::get_if<int64_t>(limits.sizes.find(name))) most = std::min(most, *known);
      std::erase_if(limits.sizes.entries, [&](const auto& entry) { return entry.first == name; });
      limits.sizes.entries.emplace_back(name, most);
    }
    return measure(wrong) > most;
  }

  MeasurementQueue& queue_;
  ResultTable& table_;
  const Target& target_;
  const Space& space_;
  bool takes_any_size_;
  std::vector<Route> routes_;
  LargeSizeFindings found_;
};

}  // namespace

LargeSizeFindings check_large_sizes(MeasurementQueue& queue, ResultTable& table,
                                    const SizesByVariant& variants, bool takes_any_size) {
  // The largest sizes come first, since their times say most about still larger ones.
  std::multimap<double, std::pair<Config, Size>, std::greater<>> starts;
  for (const auto& [config, sizes] : variants) {
    const Size largest = std::ranges::max(sizes, {}, volume_of);
    starts.emplace(volume_of(largest), std::pair(config, largest));
  }
  LimitSearch search(queue, table, takes_any_size);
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
