// Several steps of the heat equation on a grid with varying conductivity, fused into one launch. Each block
// loads its tile with a halo, and recomputes the halo's shrinking rim instead of exchanging it. Cells outside
// the grid stay at 0.
#pragma once

namespace stencil {

constexpr int fused_steps = 4;

/// How a thread's cells lie in its block's tile.
enum Layout { blocked, striped };

__device__ inline float relax(float centre, float neighbours, float conductivity) {
  return centre + 0.2F * conductivity * (neighbours - 4 * centre);
}

/// Row y and column x of an n by n grid.
__device__ inline float cell(const float* grid, int n, int y, int x) {
  return y >= 0 && y < n && x >= 0 && x < n ? grid[y * n + x] : 0;
}

/// The definition: a cell after `steps` steps.
template <int steps>
__device__ __noinline__ float evolved(const float* heat, const float* conductivity, int n, int y, int x) {
  if constexpr (steps == 0) {
    return cell(heat, n, y, x);
  } else {
    const auto before = [&](int dy, int dx) {
      return evolved<steps - 1>(heat, conductivity, n, y + dy, x + dx);
    };
    return relax(before(0, 0), before(-1, 0) + before(1, 0) + before(0, -1) + before(0, 1),
                 cell(conductivity, n, y, x));
  }
}

/// Calls visit(r, c, y, x) for the thread's cells that lie at least `rim` inside the block's tile.
template <int columns, int rows, Layout layout, typename Visit>
__device__ void for_each_cell(int rim, Visit visit) {
  const int width = static_cast<int>(blockDim.x) * columns;
  const int height = static_cast<int>(blockDim.y) * rows;
#pragma unroll
  for (int r = 0; r < rows; ++r) {
#pragma unroll
    for (int c = 0; c < columns; ++c) {
      const int y = static_cast<int>(threadIdx.y) * rows + r;
      const int x =
          static_cast<int>(layout == blocked ? threadIdx.x * columns + c : c * blockDim.x + threadIdx.x);
      if (y >= rim && y < height - rim && x >= rim && x < width - rim) visit(r, c, y, x);
    }
  }
}

}  // namespace stencil

__global__ void diffuse_reference(const float* heat, const float* conductivity, float* out, int n) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n * n) out[i] = stencil::evolved<stencil::fused_steps>(heat, conductivity, n, i / n, i % n);
}

/// The block's shape is free: its tile, halo included, has `columns` by `rows` cells for each thread, and
/// lies twice in shared memory, with `padding` more floats to a row.
template <int columns, int rows, stencil::Layout layout, bool keeps_conductivity>
__global__ void diffuse(const float* __restrict__ heat, const float* __restrict__ conductivity,
                        float* __restrict__ out, int n, int padding) {
  using stencil::fused_steps;
  extern __shared__ float tiles[];
  const int width = static_cast<int>(blockDim.x) * columns;
  const int height = static_cast<int>(blockDim.y) * rows;
  const int pitch = width + padding;
  const int left = static_cast<int>(blockIdx.x) * (width - 2 * fused_steps) - fused_steps;
  const int top = static_cast<int>(blockIdx.y) * (height - 2 * fused_steps) - fused_steps;

  float own[rows][columns];
  float kept[rows][columns];
  stencil::for_each_cell<columns, rows, layout>(0, [&](int r, int c, int y, int x) {
    tiles[y * pitch + x] = own[r][c] = stencil::cell(heat, n, top + y, left + x);
    if (keeps_conductivity) kept[r][c] = stencil::cell(conductivity, n, top + y, left + x);
  });
#pragma unroll 1
  for (int step = 1; step <= fused_steps; ++step) {
    const float* before = tiles + (step + 1) % 2 * height * pitch;
    float* after = tiles + step % 2 * height * pitch;
    __syncthreads();
    stencil::for_each_cell<columns, rows, layout>(step, [&](int r, int c, int y, int x) {
      const int at = y * pitch + x;
      after[at] = own[r][c] =
          stencil::relax(own[r][c], before[at - pitch] + before[at + pitch] + before[at - 1] + before[at + 1],
                         keeps_conductivity ? kept[r][c] : stencil::cell(conductivity, n, top + y, left + x));
    });
  }
  stencil::for_each_cell<columns, rows, layout>(fused_steps, [&](int r, int c, int y, int x) {
    if (top + y < n && left + x < n) out[(top + y) * n + left + x] = own[r][c];
  });
}
