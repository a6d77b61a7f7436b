// Reduces an array to one value in a single launch: reduce<float, reduction::Sum, 256, 4, 2, 2>.
//
// Each block reduces its share to a partial result, and the block that finishes last combines those in index
// order. So the result's bits depend on the parameters, the grid and the input's alignment, never on timing.
// The file includes nothing, because NVRTC has no standard headers and every variant would pay for others.
#pragma once

namespace reduction {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

template <class T>
struct Limits {
  static constexpr bool is_floating = static_cast<T>(0.5) != 0;

  static __device__ T highest() {
    if constexpr (is_floating) {
      return __int_as_float(0x7f800000);  // infinity
    } else {
      constexpr int sign_bits = static_cast<T>(-1) > 0 ? 0 : 1;
      return static_cast<T>(~0ull >> (64 - 8 * sizeof(T) + sign_bits));
    }
  }
  static __device__ T lowest() {
    if constexpr (is_floating) {
      return -highest();
    } else {
      return static_cast<T>(~highest());
    }
  }
};

// An operation is associative and commutative, and has an identity, which is the result for no elements.
struct Sum {
  template <class T>
  static __device__ T identity() {
    return 0;
  }
  template <class T>
  static __device__ T combine(T a, T b) {
    return a + b;
  }
};

struct Min {
  template <class T>
  static __device__ T identity() {
    return Limits<T>::highest();
  }
  template <class T>
  static __device__ T combine(T a, T b) {
    return b < a ? b : a;
  }
};

struct Max {
  template <class T>
  static __device__ T identity() {
    return Limits<T>::lowest();
  }
  template <class T>
  static __device__ T combine(T a, T b) {
    return a < b ? b : a;
  }
};

/// Elements that one instruction loads.
template <class T, int width>
struct alignas(sizeof(T) * width) Vector {
  T elements[width];
};

/// One thread's part of a tile: `loads` vectors, `spacing` apart so that a warp's loads coalesce.
template <class T, class Op, int width, int loads, int spacing>
struct Fragment {
  Vector<T, width> vectors[loads];

  /// Reads identities from `count` on, so that a partial tile also has all its loads in flight at once.
  template <class Index>
  __device__ void load(const Vector<T, width>* source, Index first, Index count) {
    const Vector<T, width>* mine = source + first;
    const Index left = count - first;
#pragma unroll
    for (int i = 0; i < loads; ++i) {
#pragma unroll
      for (T& element : vectors[i].elements) element = Op::template identity<T>();
      if (i * spacing < left) vectors[i] = mine[i * spacing];
    }
  }

  /// Combines pairwise, which shortens both the chain of dependent instructions and the rounding error.
  template <int first = 0, int count = width * loads>
  __device__ T fold() const {
    if constexpr (count == 1) {
      return vectors[first / width].elements[first % width];
    } else {
      return Op::combine(fold<first, count / 2>(), fold<first + count / 2, count - count / 2>());
    }
  }
};

/// This thread's share of the input, in a grid-stride loop that keeps `prefetch` tiles in flight.
template <class T, class Op, int block_size, int width, int unroll, int prefetch>
__device__ T reduce_thread(const T* in, long long n) {
  // Vectors start at the first aligned element. The few elements before and after them are loaded singly.
  const unsigned head = (0 - reinterpret_cast<size_t>(in)) / sizeof(T) % width;
  const long long count = (n - head) / width;
  const unsigned singles = n - count * width;
  const auto* vectors = reinterpret_cast<const Vector<T, width>*>(in + head);

  constexpr long long tile_vectors = block_size * unroll;
  const long long stride = gridDim.x * tile_vectors;
  long long first = blockIdx.x * tile_vectors + threadIdx.x;

  Fragment<T, Op, width, unroll, block_size> in_flight[prefetch];
#pragma unroll
  for (int i = 0; i < prefetch; ++i) in_flight[i].load(vectors, first + i * stride, count);

  T result = Op::template identity<T>();
  if (blockIdx.x == 0 && threadIdx.x < singles)
    result = in[threadIdx.x < head ? threadIdx.x : count * width + threadIdx.x];

#pragma unroll 1
  for (first += prefetch * stride; first < count; first += prefetch * stride) {
#pragma unroll
    for (int i = 0; i < prefetch; ++i) {
      result = Op::combine(result, in_flight[i].fold());
      in_flight[i].load(vectors, first + i * stride, count);
    }
  }
#pragma unroll
  for (const auto& fragment : in_flight) result = Op::combine(result, fragment.fold());
  return result;
}

/// Lane 0 gets the result of the first `lanes` lanes. The others must hold the identity.
template <class Op, int lanes = warp_size, class T>
__device__ T reduce_warp(T value) {
#pragma unroll
  for (int distance = 1; distance < lanes; distance *= 2)
    value = Op::template combine<T>(value, __shfl_xor_sync(all_lanes, value, distance));
  return value;
}

/// Thread 0 gets the block's result.
template <class Op, int block_size, class T>
__device__ T reduce_block(T value) {
  constexpr int warps = block_size / warp_size;
  __shared__ T of_warp[warps];

  value = reduce_warp<Op>(value);
  if (threadIdx.x % warp_size == 0) of_warp[threadIdx.x / warp_size] = value;
  __syncthreads();
  if (threadIdx.x >= warp_size) return value;
  return reduce_warp<Op, warps>(threadIdx.x < warps ? of_warp[threadIdx.x] : Op::template identity<T>());
}

inline __device__ void prefetch_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(address)));
}

/// Whether every other block has taken its ticket. One atomic publishes this thread's writes, acquires the
/// other blocks', and wraps the ticket to 0 for the next launch.
inline __device__ bool take_last_ticket(unsigned& ticket) {
  const unsigned last = gridDim.x - 1;
  unsigned taken = 0;
  asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(taken)
               : "l"(__cvta_generic_to_global(&ticket)), "r"(last)
               : "memory");
  return taken == last;
}

/// Lane 0 gets the result of all blocks. One warp does this, since a block's barriers would cost more.
template <class Op, class T>
__device__ T reduce_partials(const T* partials) {
  constexpr int loads = 16;
  const int count = gridDim.x;
  T result = Op::template identity<T>();
#pragma unroll 1
  for (int first = threadIdx.x; first < count; first += loads * warp_size) {
    Fragment<T, Op, 1, loads, warp_size> fragment;
    fragment.load(reinterpret_cast<const Vector<T, 1>*>(partials), first, count);
    result = Op::combine(result, fragment.fold());
  }
  return reduce_warp<Op>(result);
}

}  // namespace reduction

/// Writes the reduction of in[0..n) to *out. Any grid of one block or more is right.
///
/// A thread loads `unroll` vectors of `vector_width` elements from each tile, and has `prefetch` tiles in
/// flight. `partials` has room for an element per block. `*ticket` is 0 before the first launch, and again
/// after each. Launches that may overlap each need their own `partials` and `ticket`.
template <class T, class Op, int block_size, int vector_width, int unroll, int prefetch>
__global__ void __launch_bounds__(block_size)
    reduce(const T* __restrict__ in, T* out, T* partials, unsigned* ticket, long long n) {
  using namespace reduction;
  static_assert(block_size % warp_size == 0, "a block is made of whole warps");
  static_assert(2 * vector_width <= block_size, "one block loads the elements around the vectors");

  // Otherwise these two would miss the cache one after the other at the end, with nothing to hide the wait.
  if (gridDim.x > 1 && threadIdx.x == 0) {
    prefetch_to_l2(ticket);
    prefetch_to_l2(partials + blockIdx.x);
  }

  T result = reduce_thread<T, Op, block_size, vector_width, unroll, prefetch>(in, n);
  result = reduce_block<Op, block_size>(result);
  if (threadIdx.x >= warp_size) return;

  if (gridDim.x > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = result;
      is_last = take_last_ticket(*ticket);
    }
    __syncwarp();  // extends lane 0's acquire to the other lanes
    if (!__any_sync(all_lanes, is_last)) return;
    result = reduce_partials<Op>(partials);
  }
  if (threadIdx.x == 0) *out = result;
}
