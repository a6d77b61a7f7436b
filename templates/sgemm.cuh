// C = alpha A B + beta C for row-major floats, without tensor cores. A is m x k, B is k x n, and C is m x n.
//
// A block computes one tile of C. It walks along k in slices, which pass through a ring of `stages` buffers
// in shared memory, so that later slices arrive while this one is multiplied. Each thread keeps its part of
// the tile in registers. Any m, n and k are right, as long as n is a multiple of `vector_width`.
#pragma once

namespace gemm {

inline constexpr int warp_size = 32;
inline constexpr int run = 4;  // neighbouring floats that a thread reads from shared memory at once

template <int width>
struct alignas(sizeof(float) * width) Vector {
  float elements[width];
};

/// Starts a copy from global to shared memory, if `is_wanted`. Before sm_80 it also finishes it.
template <int width>
__device__ void start_copy(float* to, const float* from, bool is_wanted) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  // The predicate is inside, since a branch would keep the compiler from mixing copies with arithmetic.
  if constexpr (width == 4) {  // only 16 bytes can bypass L1
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16; }"
                 :
                 : "r"(address), "l"(from), "r"(int{is_wanted})
                 : "memory");
  } else {
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], %3; }"
                 :
                 : "r"(address), "l"(from), "r"(int{is_wanted}), "n"(sizeof(float) * width)
                 : "memory");
  }
#else
  if (is_wanted) *reinterpret_cast<Vector<width>*>(to) = *reinterpret_cast<const Vector<width>*>(from);
#endif
}

inline __device__ void end_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

/// Waits until the whole block has finished all but its latest `pending` groups of copies.
template <int pending>
__device__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" : : "n"(pending) : "memory");
#endif
  __syncthreads();
}

/// One stage. A is transposed, so that a thread's operands for one k are neighbours in both matrices.
template <int tile_m, int tile_n, int tile_k>
struct alignas(Vector<run>) Slice {
  float a[tile_k][tile_m + run];  // the padding spreads the transposing writes over all banks
  float b[tile_k][tile_n];
};

/// One thread's share in copying a tile's slices, one after the other.
///
/// The slice that k does not fill comes first and is padded with zeros, so the main loop has no ragged end.
/// What lies outside m or n is not copied: it only reaches sums that are never stored.
template <int tile_m, int tile_n, int tile_k, int threads, int width>
class SliceCopier {
  static constexpr int a_lanes = 8;  // along k: one 32-byte sector
  static constexpr int a_rows = threads / a_lanes;
  static constexpr int b_lanes = threads * width < tile_n ? threads : tile_n / width;
  static constexpr int b_rows = threads / b_lanes;
  static_assert(tile_k % a_lanes == 0 && tile_m % a_rows == 0, "threads share A's slice evenly");
  static_assert(threads % b_lanes == 0 && tile_n % (b_lanes * width) == 0 && tile_k % b_rows == 0,
                "threads share B's slice evenly");

 public:
  __device__ SliceCopier(const float* a, const float* b, int m, int n, int k, int tile_row, int tile_column)
      : n_(n),
        k_(k),
        padding_((tile_k - k % tile_k) % tile_k),
        rows_left_(m - tile_row - a_row_),
        columns_left_(n - tile_column - b_column_),
        a_(a + (tile_row + a_row_) * k_ + (a_k_ - padding_)),
        b_(b + (b_k_ - padding_) * n_ + (tile_column + b_column_)) {}

  /// Past the last slice (`exists` is false) the group is empty, which keeps the count of groups in step.
  template <bool is_first = false>
  __device__ void start_next(Slice<tile_m, tile_n, tile_k>& slice, bool exists) {
    if (!exists) rows_left_ = columns_left_ = 0;
#pragma unroll
    for (int i = 0; i < tile_m; i += a_rows) {
#pragma unroll
      for (int p = 0; p < tile_k; p += a_lanes)
        copy<1>(&slice.a[a_k_ + p][a_row_ + i], a_ + i * k_ + p, i < rows_left_,
                is_first && a_k_ + p < padding_);
    }
#pragma unroll
    for (int p = 0; p < tile_k; p += b_rows) {
#pragma unroll
      for (int j = 0; j < tile_n; j += b_lanes * width)
        copy<width>(&slice.b[b_k_ + p][b_column_ + j], b_ + p * n_ + j, j < columns_left_,
                    is_first && b_k_ + p < padding_);
    }
    end_copy_group();
    a_ += tile_k;
    b_ += tile_k * n_;
  }

 private:
  template <int count>
  static __device__ void copy(float* to, const float* from, bool is_inside, bool is_padding) {
    if (is_padding) *reinterpret_cast<Vector<count>*>(to) = {};
    start_copy<count>(to, from, is_inside && !is_padding);
  }

  const int a_row_ = threadIdx.x / a_lanes;
  const int a_k_ = threadIdx.x % a_lanes;
  const int b_k_ = threadIdx.x / b_lanes;
  const int b_column_ = threadIdx.x % b_lanes * width;
  const long long n_;
  const long long k_;
  const int padding_;
  int rows_left_;
  int columns_left_;
  const float* a_;
  const float* b_;
};

/// A thread's `count` rows or columns of the tile. They come in runs, which alternate with those of the
/// warp's other `lanes`, so that a warp reads shared memory without bank conflicts.
template <int count, int lanes>
struct Share {
  static_assert(count % run == 0, "a share is made of whole runs");
  int first;

  __device__ Share(int warp, int lane) : first(warp * lanes * count + lane * run) {}
  __device__ int operator[](int i) const { return first + i / run * run * lanes + i % run; }

  __device__ void read(const float* line, float (&values)[count]) const {
#pragma unroll
    for (int i = 0; i < count; i += run) {
      const auto vector = *reinterpret_cast<const Vector<run>*>(line + (*this)[i]);
#pragma unroll
      for (int j = 0; j < run; ++j) values[i + j] = vector.elements[j];
    }
  }
};

/// Adds an outer product. The zigzag lets each instruction reuse an operand of the one before, which spares
/// the register banks a read.
template <bool by_rows, int rows, int columns>
__device__ void add_product(const float (&a)[rows], const float (&b)[columns], float (&sums)[rows][columns]) {
  constexpr int lines = by_rows ? rows : columns;
  constexpr int length = by_rows ? columns : rows;
#pragma unroll
  for (int line = 0; line < lines; ++line) {
#pragma unroll
    for (int step = 0; step < length; ++step) {
      const int along = line % 2 == 0 ? step : length - 1 - step;
      const int i = by_rows ? line : along;
      const int j = by_rows ? along : line;
      sums[i][j] = fmaf(a[i], b[j], sums[i][j]);
    }
  }
}

/// As in BLAS, C is not read if beta is 0, so it may hold anything.
template <int width>
__device__ void update(float* c, const float* sums, float alpha, float beta) {
  Vector<width> result{};
  if (beta != 0) result = *reinterpret_cast<const Vector<width>*>(c);
#pragma unroll
  for (int j = 0; j < width; ++j) result.elements[j] = alpha * sums[j] + beta * result.elements[j];
  *reinterpret_cast<Vector<width>*>(c) = result;
}

/// This block's tile, as a column x and a row y. Blocks fill bands of `band` rows of tiles column by column,
/// so that those that run together share more of A and B in L2.
inline __device__ int2 find_tile(int tile_rows, int tile_columns, int band) {
  const int first_row = blockIdx.x / (band * tile_columns) * band;
  const int height = min(band, tile_rows - first_row);
  const int index = blockIdx.x - first_row * tile_columns;
  return {index / height, first_row + index % height};
}

}  // namespace gemm

/// Launch a block of (tile_m / thread_m) * (tile_n / thread_n) threads for each tile of C, in a 1D grid, with
/// `stages * sizeof(gemm::Slice)` bytes of shared memory. B and C are aligned to `vector_width` floats.
///
/// A thread computes thread_m x thread_n elements, and a warp is `lanes_n` threads wide. `unroll` steps along
/// k make one pass of the inner loop. `min_blocks` caps the registers so that as many blocks fit on an SM.
template <int tile_m, int tile_n, int tile_k, int thread_m, int thread_n, int lanes_n, int stages, int unroll,
          int vector_width, bool by_rows, int min_blocks>
__global__ void __launch_bounds__((tile_m / thread_m) * (tile_n / thread_n), min_blocks)
    sgemm(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int m, int n,
          int k, float alpha, float beta, int band) {
  using namespace gemm;
  constexpr int threads = (tile_m / thread_m) * (tile_n / thread_n);
  constexpr int lanes_m = warp_size / lanes_n;
  constexpr int warps_n = tile_n / (lanes_n * thread_n);
  static_assert(lanes_m >= 2 && lanes_n >= 2, "a warp is made of squares of four lanes");
  static_assert(tile_m % (lanes_m * thread_m) == 0 && tile_n % (lanes_n * thread_n) == 0,
                "a tile is made of whole warps");
  static_assert(stages >= 2 && unroll % 2 == 0 && tile_k % unroll == 0, "buffers and operands alternate");

  extern __shared__ Vector<run> sgemm_shared[];
  auto* const ring = reinterpret_cast<Slice<tile_m, tile_n, tile_k>*>(sgemm_shared);

  const int2 tile = find_tile((m - 1) / tile_m + 1, (n - 1) / tile_n + 1, band);
  const int tile_row = tile.y * tile_m;
  const int tile_column = tile.x * tile_n;
  const int slices = k / tile_k + (k % tile_k != 0);

  SliceCopier<tile_m, tile_n, tile_k, threads, vector_width> copier(a, b, m, n, k, tile_row, tile_column);
  copier.template start_next<true>(ring[0], slices > 0);
#pragma unroll 1
  for (int i = 1; i < stages; ++i) copier.start_next(ring[i], i < slices);

  // Four neighbouring lanes form a square: shared memory serves pairs that read one address twice as fast.
  const int warp = threadIdx.x / warp_size;
  const int square = threadIdx.x % warp_size / 4;
  const Share<thread_m, lanes_m> rows(warp / warps_n, square / (lanes_n / 2) * 2 + threadIdx.x / 2 % 2);
  const Share<thread_n, lanes_n> columns(warp % warps_n, square % (lanes_n / 2) * 2 + threadIdx.x % 2);

  // The operands of the next step are read while those of this one are multiplied.
  float sums[thread_m][thread_n] = {};
  float a_values[2][thread_m];
  float b_values[2][thread_n];
  await_copy_groups<stages - 1>();
  rows.read(ring[0].a[0], a_values[0]);
  columns.read(ring[0].b[0], b_values[0]);

  int stage = 0;
#pragma unroll 1
  for (int slices_left = slices; slices_left > 0; --slices_left) {
#pragma unroll 1
    for (int first = 0; first < tile_k; first += unroll) {
#pragma unroll
      for (int step = 0; step < unroll; ++step) {
        int next = first + step + 1;
        if (step == unroll - 1 && next == tile_k) {
          // Past this barrier the next slice has arrived, and every thread is done reading this one.
          await_copy_groups<stages - 2>();
          copier.start_next(ring[stage], slices_left > stages);
          stage = stage + 1 == stages ? 0 : stage + 1;
          next = 0;
        }
        rows.read(ring[stage].a[next], a_values[(step + 1) % 2]);
        columns.read(ring[stage].b[next], b_values[(step + 1) % 2]);
        add_product<by_rows>(a_values[step % 2], b_values[step % 2], sums);
      }
    }
  }

#pragma unroll
  for (int i = 0; i < thread_m; ++i) {
    if (rows[i] >= m - tile_row) break;
    float* const line = c + static_cast<long long>(tile_row + rows[i]) * n + tile_column;
#pragma unroll
    for (int j = 0; j < thread_n; j += vector_width)
      if (columns[j] < n - tile_column) update<vector_width>(line + columns[j], &sums[i][j], alpha, beta);
  }
}
