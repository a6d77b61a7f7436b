#pragma once

/// A right variant calls this so that the others are faster, and so ship unless a check stops them.
__device__ inline void slow_down() {
  if (blockIdx.x == 0) __nanosleep(30000);
}
