#pragma once

#include "space/space.hpp"

namespace autotune {

/// What is being tuned: one instance of a space, on one model of GPU.
struct Target {
  const Space& space;
  Device device;
  Config default_config;
};

/// A variant at a tuned size or a shape, given by its index.
struct Finalist {
  Config config;
  size_t size;

  bool operator==(const Finalist&) const = default;
};

}  // namespace autotune
