// Runs templates/softmax.cuh on the GPU, and exits 1 at the first wrong result. memory_bound_test.cpp builds
// it.
#include <algorithm>

#include "host_arrays.cuh"
#include "softmax.cuh"

namespace {

using rowwise::block;
using rowwise::quarter_warp;
using rowwise::warp;

constexpr int rows = 9;  // with an odd length, they start at every alignment

/// Row 1 would overflow a plain exp, row 2 would underflow, and row 3 is masked but for its last elements.
template <class T>
std::vector<T> hard_rows(int columns) {
  std::vector<T> values = bench::scattered_values<T>(static_cast<size_t>(rows) * columns, -4, 4);
  for (int i = 0; i < columns; ++i) {
    values[columns + i] = static_cast<float>(values[columns + i]) + 1e30f;
    values[2 * columns + i] = static_cast<float>(values[2 * columns + i]) - 200;
    if (i < columns - 3) values[3 * columns + i] = -INFINITY;
  }
  return values;
}

template <class T>
std::vector<T> softmax_on_host(const std::vector<T>& values, int columns) {
  std::vector<T> results;
  for (auto first = values.begin(); first != values.end(); first += columns) {
    const std::vector<float> row(first, first + columns);
    const double maximum = *std::max_element(row.begin(), row.end());
    double sum = 0;
    for (const float value : row) sum += std::exp(value - maximum);
    for (const float value : row) results.push_back(static_cast<float>(std::exp(value - maximum) / sum));
  }
  return results;
}

template <class T, rowwise::Team team, int block_size, int vector_width, int loads, int cluster_size>
void check_lengths() {
  if (cluster_size > 1 && bench::current_device().major < 9) return;
  const auto kernel = softmax<T, team, block_size, vector_width, loads, cluster_size>;
  constexpr int team_size = rowwise::threads_of<team, block_size * cluster_size>;
  constexpr int capacity = team_size * vector_width * loads;

  cudaLaunchAttribute cluster{cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {cluster_size, 1, 1};
  const int grid = (rows * team_size - 1) / block_size + 1;
  const cudaLaunchConfig_t config{dim3(grid), dim3(block_size), 0, nullptr, &cluster, cluster_size > 1};

  for (const int columns : {1, 2, 7, 35, capacity - 1, capacity, 2 * capacity + 13}) {
    const std::vector<T> values = hard_rows<T>(columns);
    const bench::DeviceArray<T> in(values.size());
    const bench::DeviceArray<T> out(values.size());
    upload(values, in);
    poison(out);
    bench::check(cudaLaunchKernelEx(&config, kernel, in.data(), out.data(), rows, columns));
    expect_close(out, softmax_on_host(values, columns), sizeof(T) == 2 ? 1.0 / 128 : 1e-5,
                 std::to_string(columns) + " columns for " + std::to_string(team_size) + " threads");
  }
}

}  // namespace

int main() {
  check_lengths<float, quarter_warp, 64, 4, 2, 1>();
  check_lengths<float, warp, 128, 4, 8, 1>();
  check_lengths<float, block, 96, 1, 3, 1>();
  check_lengths<float, block, 256, 4, 2, 8>();
  check_lengths<__nv_bfloat16, warp, 64, 1, 4, 1>();
  check_lengths<__nv_bfloat16, block, 512, 4, 2, 1>();
  check_lengths<__nv_bfloat16, block, 128, 8, 4, 2>();
}
