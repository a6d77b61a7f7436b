// The sizes at which a narrow index or offset wraps. Nothing here runs a kernel.
#pragma once

#include "space/space.hpp"

namespace autotune {

/// The sizes that are reached from a start size by multiplying some of its dimensions by one factor.
class Ray {
 public:
  /// If `only_doubles`, the factor is a power of two, so a size stays a multiple of whatever the start is a
  /// multiple of.
  Ray(const Space& space, const Device& device, Config config, Size start, std::vector<size_t> dimensions,
      bool only_doubles = false);

  const Size& start() const { return start_; }
  const std::vector<size_t>& dimensions() const { return dimensions_; }
  /// The start, with each growing dimension multiplied by the factor.
  Size at(double factor) const;
  /// The size near that which `launch` would give this variant, if any.
  std::optional<Size> allowed_size_at(const Config& config, double factor) const;

  /// The bytes of the largest buffer among those that grow along the ray. Infinity if a count cannot be
  /// computed.
  double bytes_at(const Size& size) const;
  /// The bytes of the largest of all buffers.
  double largest_buffer_at(const Size& size) const;
  /// The bytes of all buffers, with any copies that comparing the results takes.
  double memory_at(const Size& size, bool compares) const;
  /// The inverse of at().
  double factor_of(const Size& size) const;
  /// By how much the work is likely to have grown.
  double growth_at(const Size& size) const;

  /// The least factor at which bytes_at() is this, to within a thousandth.
  double factor_for(double bytes) const;

  struct Point {
    double factor;
    int64_t wrapping_bytes;  ///< where a 32-bit offset or index wraps; 0 where it is one of 16 or 24 bits
  };
  /// Points a little past each place where a narrow integer would wrap, largest first. There are none if no
  /// buffer grows.
  std::vector<Point> wrap_points() const;

 private:
  std::vector<double> buffer_bytes(const Size& size) const;

  const Space& space_;
  const Device& device_;
  Config config_;
  Size start_;
  std::vector<size_t> dimensions_;
  bool only_doubles_;
  std::vector<size_t> growing_;  ///< buffers
};

}  // namespace autotune
