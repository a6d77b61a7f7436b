// What a kernel's body suggests about its arguments and its geometry.
#pragma once

#include <string>

#include "init/kernel.hpp"

namespace autotune::init {

/// How a kernel's body uses a pointer argument.
struct BufferUse {
  bool is_read = false;
  bool is_written = false;
  bool is_one_element = true;  ///< only ever `*p`, `p[0]` or `atomicAdd(p, ...)`
};

/// A pointer that is passed on, as to a function, counts as both read and written.
BufferUse use_of(const Kernel& kernel, const Declaration& pointer);

/// How the kernel computes its index along one axis of the grid.
struct AxisUse {
  bool has_block_index = false;
  bool has_thread_index = false;
  bool has_block_dim = false;
  bool is_strided = false;  ///< it reads gridDim
  Tokens factors;           ///< the names and numbers that blockIdx is multiplied by
  Tokens bounds;            ///< the names that a position along the axis is compared with
};

/// `axis` is 'x', 'y' or 'z'.
AxisUse use_of_axis(const Kernel& kernel, char axis);

}  // namespace autotune::init
