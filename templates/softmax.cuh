// The softmax of each row of a matrix: softmax<float, rowwise::block, 256, 4, 8, 1>.
//
// A team of threads takes a row: part of a warp, a warp, a block, or a cluster of blocks. A row that fits the
// team's registers is read once, like a copy. Of a longer row, what does not fit is read twice. Arithmetic is
// in float.
#pragma once

#include <cuda_bf16.h>

namespace rowwise {

/// Who takes a row. With a `cluster_size` above 1, `block` stands for that many blocks.
enum Team { quarter_warp, warp, block };

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;
inline constexpr float lowest_float = -0x1.fffffep127f;

template <Team team, int cluster_threads>
inline constexpr int threads_of = team == block  ? cluster_threads
                                  : team == warp ? warp_size
                                                 : warp_size / 4;

inline __device__ float minus_infinity() { return __uint_as_float(0xff800000); }

/// As __expf, less the instructions that it spends on denormal results.
inline __device__ float fast_exp(float x) {
  constexpr float log2_e = 1.44269504f;
  float result = 0;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x * log2_e));
  return result;
}

/// Elements that one instruction loads or stores.
template <class T, int width, bool is_even = width % 2 == 0>
struct alignas(sizeof(T) * width) Vector {
  T elements[width];

  __device__ float operator[](int i) const { return static_cast<float>(elements[i]); }

  __device__ float maximum() const {
    float result = (*this)[0];
#pragma unroll
    for (int i = 1; i < width; ++i) result = fmaxf(result, (*this)[i]);
    return result;
  }

  /// Sets each element i to value_at(i).
  template <class Function>
  __device__ void generate(Function value_at) {
#pragma unroll
    for (int i = 0; i < width; ++i) elements[i] = static_cast<T>(value_at(i));
  }
};

/// Keeps two elements to a register, which doubles what a team holds, and compares or rounds both at once.
template <int width>
struct alignas(2 * width) Vector<__nv_bfloat16, width, true> {
  unsigned pairs[width / 2];

  __device__ float operator[](int i) const {
    return __uint_as_float(i % 2 == 0 ? pairs[i / 2] << 16 : pairs[i / 2] & 0xffff0000);
  }

  __device__ float maximum() const {
    __nv_bfloat162 halves[width / 2];
    memcpy(halves, pairs, sizeof pairs);
#pragma unroll
    for (int i = 1; i < width / 2; ++i) halves[0] = __hmax2(halves[0], halves[i]);
    return fmaxf(__low2float(halves[0]), __high2float(halves[0]));
  }

  template <class Function>
  __device__ void generate(Function value_at) {
#pragma unroll
    for (int i = 0; i < width; i += 2) {
      const __nv_bfloat162 pair = __floats2bfloat162_rn(value_at(i), value_at(i + 1));
      memcpy(&pairs[i / 2], &pair, sizeof pair);
    }
  }
};

/// Of some elements x: their maximum, and the sum of exp(x - maximum). The maximum starts finite, so that an
/// element of minus infinity, such as a masked one, adds 0 and not NaN.
struct alignas(8) Summary {
  float maximum;
  float sum;

  static __device__ Summary empty() { return {lowest_float, 0}; }

  __device__ Summary raised_to(float higher) const { return {higher, sum * fast_exp(maximum - higher)}; }
};

/// One thread's part of a tile: `loads` vectors, `spacing` apart so that a warp's accesses coalesce.
template <class T, int width, int loads, int spacing>
struct Fragment {
  using Vector = rowwise::Vector<T, width>;
  Vector vectors[loads];

  /// Only the first `count` vectors from `source` on exist.
  __device__ void load(const Vector* source, int count) {
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      vectors[i].generate([](int) { return minus_infinity(); });
      if (i * spacing < count) vectors[i] = source[i * spacing];
    }
  }

  __device__ void add_to(Summary& summary) const {
    float maximum = summary.maximum;
#pragma unroll
    for (const Vector& vector : vectors) maximum = fmaxf(maximum, vector.maximum());
    summary = summary.raised_to(maximum);
#pragma unroll
    for (int i = 0; i < loads * width; ++i) summary.sum += fast_exp(vectors[i / width][i % width] - maximum);
  }

  __device__ void store_softmax(Vector* target, int count, float maximum, float scale) const {
#pragma unroll
    for (int i = 0; i < loads; ++i) {
      Vector result;
      result.generate([&](int j) { return fast_exp(vectors[i][j] - maximum) * scale; });
      if (i * spacing < count) target[i * spacing] = result;
    }
  }
};

/// Every lane gets the summary of its group of `lanes` lanes.
template <int lanes = warp_size>
__device__ Summary merge_lanes(Summary summary) {
  float maximum = summary.maximum;
#pragma unroll
  for (int distance = 1; distance < lanes; distance *= 2)
    maximum = fmaxf(maximum, __shfl_xor_sync(all_lanes, maximum, distance));
  summary = summary.raised_to(maximum);
#pragma unroll
  for (int distance = 1; distance < lanes; distance *= 2)
    summary.sum += __shfl_xor_sync(all_lanes, summary.sum, distance);
  return summary;
}

/// Says that this block has started, so that others may write to its shared memory.
inline __device__ void join_cluster() {
#if __CUDA_ARCH__ >= 900
  __cluster_barrier_arrive_relaxed();
#endif
}

/// Writes a warp's summary to `slot` in each block of the cluster, and waits for every other warp's.
template <int cluster_size>
__device__ void share_with_cluster([[maybe_unused]] Summary* slot, [[maybe_unused]] Summary summary) {
#if __CUDA_ARCH__ >= 900
  __cluster_barrier_wait();  // for each block's join_cluster
  const unsigned lane = threadIdx.x % warp_size;
  if (lane < cluster_size) *static_cast<Summary*>(__cluster_map_shared_rank(slot, lane)) = summary;
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
#else
  __trap();  // compiles for every GPU, so that one build can hold the variants of all
#endif
}

/// Every thread gets the summary of its team. `member` is its index in the team.
template <int team_size, int cluster_size>
__device__ Summary merge_team(Summary summary, int member) {
  constexpr int warps = team_size / warp_size;
  summary = merge_lanes<(warps > 0 ? warp_size : team_size)>(summary);
  if constexpr (warps > 1) {
    __shared__ Summary of_warp[warps];
    const int lane = member % warp_size;
    if constexpr (cluster_size > 1) {
      share_with_cluster<cluster_size>(&of_warp[member / warp_size], summary);
    } else {
      if (lane == 0) of_warp[member / warp_size] = summary;
      __syncthreads();
    }

    summary = lane < warps ? of_warp[lane] : Summary::empty();
    for (int i = lane + warp_size; i < warps; i += warp_size) {
      summary = summary.raised_to(fmaxf(summary.maximum, of_warp[i].maximum));
      summary.sum += of_warp[i].raised_to(summary.maximum).sum;
    }
    summary = merge_lanes(summary);
  }
  return summary;
}

/// A budget of registers: those for a thread's vectors, and some to work with. Left to itself, the compiler
/// either spends more, or saves a few by using one load before it issues the next.
template <int block_size, int vector_bytes, int loads>
struct Budget {
  static constexpr int held = (vector_bytes + 3) / 4 * loads;
#if __CUDA_ARCH__ >= 900
  static constexpr int working = 32;
#else
  static constexpr int working = 48;  // with fewer, the code for these GPUs spills
#endif
  // At least 64, so as to ask for at most 1024 threads, which any SM has room for.
  static constexpr int per_thread = held + working > 64 ? held + working : 64;
  static constexpr int blocks_per_sm =
      block_size * per_thread < 65536 ? 65536 / (block_size * per_thread) : 1;
};

}  // namespace rowwise

/// Writes the softmax of each of the `rows` rows of `in` to `out`. T is float, __nv_bfloat16 or __half.
///
/// A thread holds `loads` vectors of `vector_width` elements. Rows may have any length, but both pointers
/// must be aligned to a vector. The grid has a team for each row. A `cluster_size` above 1 needs compute
/// capability 9.0, and a launch with clusters of that size.
template <class T, rowwise::Team team, int block_size, int vector_width, int loads, int cluster_size>
__global__ void __launch_bounds__(block_size,
                                  rowwise::Budget<block_size, sizeof(T) * vector_width, loads>::blocks_per_sm)
    softmax(const T* __restrict__ in, T* __restrict__ out, int rows, int columns) {
  using namespace rowwise;
  static_assert(block_size % warp_size == 0, "a block is made of whole warps");
  static_assert(team == block || cluster_size == 1, "a cluster is made of whole blocks");
  constexpr int team_size = threads_of<team, block_size * cluster_size>;
  static_assert(2 * vector_width <= team_size, "a thread takes at most one element around the vectors");
  constexpr int tile_vectors = team_size * loads;

  const unsigned long long thread = static_cast<unsigned long long>(blockIdx.x) * block_size + threadIdx.x;
  const long long row = thread / team_size;
  const int member = thread % team_size;
  if (row >= rows) return;
  if constexpr (cluster_size > 1) join_cluster();

  // Vectors start at the row's first aligned element. The few before and after them are taken singly.
  const long long start = row * columns;
  const int head = min(columns, static_cast<int>((0ull - start) % vector_width));
  const int count = (columns - head) / vector_width;
  const auto* source = reinterpret_cast<const Vector<T, vector_width>*>(in + start + head) + member;
  auto* target = reinterpret_cast<Vector<T, vector_width>*>(out + start + head) + member;
  const bool has_single = member < columns - count * vector_width;
  const long long single_index = start + (member < head ? member : count * vector_width + member);
  const T single = has_single ? in[single_index] : static_cast<T>(minus_infinity());

  Summary summary = Summary::empty();
  Fragment<T, vector_width, loads, team_size> fragment;
  int tile = 0;
#pragma unroll 1
  for (;; tile += tile_vectors) {
    fragment.load(source + tile, count - tile - member);
    fragment.add_to(summary);
    if (count - tile <= tile_vectors) break;
  }
  summary = summary.raised_to(fmaxf(summary.maximum, single));
  summary.sum += fast_exp(static_cast<float>(single) - summary.maximum);

  summary = merge_team<team_size, cluster_size>(summary, member);
  const float scale = __fdividef(1, summary.sum);

  if (has_single)
    out[single_index] = static_cast<T>(fast_exp(static_cast<float>(single) - summary.maximum) * scale);
  // Backwards: the last tile is still in registers, and those before it are the likeliest to be in the cache.
#pragma unroll 1
  for (;;) {
    fragment.store_softmax(target + tile, count - tile - member, summary.maximum, scale);
    if (tile == 0) break;
    tile -= tile_vectors;
    fragment.load(source + tile, count - tile - member);
  }
}
