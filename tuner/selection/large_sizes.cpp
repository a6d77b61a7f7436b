#include "selection/large_sizes.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "selection/nearby_sizes.hpp"
#include "space/resolve.hpp"

namespace autotune {
namespace {

/// How far past a wrap a size lies. A sum that loses the elements beyond the wrap is then clearly wrong.
constexpr double overshoot = 17.0 / 16;
constexpr double largest_extent = 0x1p40;

}  // namespace

Ray::Ray(const Space& space, const Device& device, Config config, Size start, std::vector<size_t> dimensions,
         bool only_doubles)
    : space_(space),
      device_(device),
      config_(std::move(config)),
      start_(std::move(start)),
      dimensions_(std::move(dimensions)),
      only_doubles_(only_doubles) {
  const std::vector<double> before = buffer_bytes(start_);
  const std::vector<double> after = buffer_bytes(at(64));
  for (size_t i = 0; i < before.size(); ++i) {
    if (after[i] > before[i]) growing_.push_back(i);
  }
}

Size Ray::at(double factor) const {
  Size size = start_;
  for (const size_t d : dimensions_)
    size[d] = std::llround(std::min(static_cast<double>(start_[d]) * factor, largest_extent));
  return size;
}

double Ray::factor_of(const Size& size) const {
  return static_cast<double>(size[dimensions_.front()]) / static_cast<double>(start_[dimensions_.front()]);
}

std::optional<Size> Ray::allowed_size_at(const Config& config, double factor) const {
  // `requires` may want a multiple of a power of two or of some other number, or a power of two.
  std::set<Size> candidates{at(std::exp2(std::ceil(std::log2(factor))))};
  if (!only_doubles_) candidates.insert(at(std::ceil(factor)));
  for (int64_t unit = 1; unit <= 1 << 20 && !only_doubles_; unit *= 2) {
    Size size = at(factor);
    for (const size_t d : dimensions_) size[d] = (size[d] + unit - 1) / unit * unit;
    if (factor_of(size) < 2 * factor) candidates.insert(size);
  }
  const auto nearest = std::ranges::find_if(
      candidates, [&](const Size& size) { return can_run(space_, config, size, device_); });
  return nearest == candidates.end() ? std::nullopt : std::optional(*nearest);
}

std::vector<double> Ray::buffer_bytes(const Size& size) const {
  const std::vector<int64_t> values = space_.bind(config_, size, device_);
  std::vector<double> bytes;
  for (const Argument* buffer : space_.buffers()) {
    try {
      bytes.push_back(buffer->buffer_bytes(values));
    } catch (const InputError&) {
      bytes.push_back(HUGE_VAL);
    }
  }
  return bytes;
}

double Ray::bytes_at(const Size& size) const {
  const std::vector<double> bytes = buffer_bytes(size);
  double most = 0;
  for (const size_t i : growing_) most = std::max(most, bytes[i]);
  return most;
}

double Ray::largest_buffer_at(const Size& size) const { return std::ranges::max(buffer_bytes(size)); }

double Ray::memory_at(const Size& size, bool compares) const {
  const std::vector<double> bytes = buffer_bytes(size);
  double total = 0;
  for (size_t i = 0; const Argument* buffer : space_.buffers())
    total += bytes[i++] * (compares ? copies_to_compare(buffer->role) : 1);
  return total;
}

double Ray::growth_at(const Size& size) const {
  return std::max(volume_of(size) / volume_of(start_), bytes_at(size) / std::max(1.0, bytes_at(start_)));
}

double Ray::factor_for(double bytes) const {
  double low = 1;
  double high = largest_extent;
  while (high > low * 1.001) {
    const double middle = std::sqrt(low * high);
    (bytes_at(at(middle)) < bytes ? low : high) = middle;
  }
  return high;
}

std::vector<Ray::Point> Ray::wrap_points() const {
  std::set<int64_t> wraps;
  const std::vector<double> far_bytes = buffer_bytes(at(64));
  for (const size_t i : growing_) {
    // The largest buffer wraps first. Those that stay far smaller cannot be made to wrap.
    if (far_bytes[i] * 8 < bytes_at(at(64))) continue;
    const int64_t element = traits_of(space_.buffers()[i]->type).bytes;
    const auto larger = static_cast<int64_t>(std::min(8.0, bytes_at(at(64)) / far_bytes[i]));
    for (const int64_t wrap : {int64_t{1} << 31, int64_t{1} << 32})
      wraps.insert({wrap, wrap * element * larger});
  }
  std::vector<Point> points;
  for (const int64_t wrap : wraps) {
    const double wanted = overshoot * static_cast<double>(wrap);
    if (bytes_at(start_) > static_cast<double>(wrap) || bytes_at(at(largest_extent)) < wanted) continue;
    points.push_back({factor_for(wanted), wrap});
  }
  if (dimensions_.size() == 1 && !growing_.empty()) {
    for (const double extent : {0x1p15, 0x1p16, 0x1p24}) {
      const double factor = overshoot * extent / static_cast<double>(start_[dimensions_[0]]);
      if (factor > overshoot && bytes_at(at(factor)) < 0x1p31) points.push_back({factor, 0});
    }
  }
  std::ranges::sort(points, std::greater(), &Point::factor);
  return points;
}

}  // namespace autotune
