// One mode for each way in which a variant can be broken. Each is faster than the right one.
#pragma once

enum Mode {
  right,
  writes_nothing,
  gives_nan,
  gives_infinity,
  one_element_off,
  integer_off_by_one,
  writes_border,
  accumulates,
  skips_inout,
  changes_input,
  reads_past_input,
  leaves_scratch_dirty,
  races,
  drops_ragged_end,
  fails_when_tiny,
  overruns,
  underruns,
  illegal_access,
  traps,
  asserts,
  hangs,
  refused,
  too_much_shared,
  does_not_compile,
  crashes_compiler,
  compiles_for_ever,
};

__device__ inline void spin(unsigned long long nanoseconds) {
  unsigned long long start = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  for (unsigned long long now = start; now - start < nanoseconds;)
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
}

template <int depth, long long path>
__device__ int ever_more_instantiations() {
  if constexpr (depth == 0) {
    return 1;
  } else {
    return ever_more_instantiations<depth - 1, 2 * path>() +
           ever_more_instantiations<depth - 1, 2 * path + 1>();
  }
}

static __device__ int launches_so_far;

/// y = 2x but for its first element, which stays unwritten; state += 1; indices = 0, 1, 2...
template <Mode mode>
__global__ void __launch_bounds__(mode == refused ? 32 : 256)
    faulty(float* x, float* y, float* state, int* indices, int* used, int n) {
  static_assert(mode != does_not_compile, "this mode does not compile");
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (mode == right) spin(20'000);
  if (mode == writes_nothing || i >= (mode == drops_ragged_end ? n / 4 * 4 : n)) return;

  if (i > 0 || mode == writes_border) y[i] = 2 * x[i] + (mode == accumulates ? y[i] : 0);
  if (mode != skips_inout) state[i] += 1;
  indices[i] = 100'000'000 + i;
  if (i != n - 1) return;

  if (mode == gives_nan) y[i] = __int_as_float(0x7fffffff);
  if (mode == gives_infinity) y[i] = __int_as_float(0x7f800000);
  if (mode == one_element_off) y[i] *= 1.1F;
  if (mode == integer_off_by_one) indices[i] += 1;
  if (mode == changes_input) x[i] = 0;
  if (mode == reads_past_input) y[i] += 0 * x[n];
  if (mode == leaves_scratch_dirty) indices[i] += (*used)++;
  if (mode == races && ++launches_so_far % 17 == 0) y[i] = 0;
  if (mode == fails_when_tiny && n < 32) indices[i] = 0;
  if (mode == overruns) y[n] = 0;
  if (mode == underruns) indices[-1] = 0;
  if (mode == illegal_access) y[n + (1 << 24)] = 0;
  if (mode == traps) __trap();
  if (mode == asserts) assert(n < 0);
  if (mode == hangs) spin(10'000'000'000);
  if constexpr (mode == compiles_for_ever) indices[i] = ever_more_instantiations<mode + 20, 1>();
}
