// Runs templates/sgemm.cuh on the GPU, and exits 1 at the first wrong result. compute_test.cpp builds it.
#include "compute_problems.cuh"
#include "sgemm.cuh"

namespace {

template <int tile_m, int tile_n, int tile_k, int thread_m, int thread_n, int lanes_n, int stages, int unroll,
          int vector_width, bool by_rows, int min_blocks = 1>
void check_sizes(const std::string& name, int band) {
  const auto kernel = sgemm<tile_m, tile_n, tile_k, thread_m, thread_n, lanes_n, stages, unroll, vector_width,
                            by_rows, min_blocks>;
  constexpr int threads = (tile_m / thread_m) * (tile_n / thread_n);
  constexpr size_t shared_bytes = stages * sizeof(gemm::Slice<tile_m, tile_n, tile_k>);

  const auto check_one = [&](const bench::GemmProblem& p) {
    const dim3 tiles = bench::grid_over(p.n, p.m, {tile_n, tile_m});
    const auto launch = [&](cudaStream_t stream) {
      kernel<<<tiles.x * tiles.y, threads, shared_bytes, stream>>>(p.a.data(), p.b.data(), p.c.data(), p.m,
                                                                   p.n, p.k, p.alpha, p.beta, band);
      return cudaGetLastError();
    };
    p.verify(launch, name);
  };
  check_one({1, vector_width, 1});
  check_one({3, 5 * vector_width, 0, 2, 0.5f});
  check_one({tile_m, tile_n, tile_k});
  check_one({tile_m - 1, tile_n - vector_width, (stages + 2) * tile_k - 1, -1.5f, 0.25f});  // the ring wraps
  check_one({2 * tile_m + 1, tile_n + vector_width, tile_k + 1});
}

}  // namespace

int main() {
  check_sizes<128, 128, 8, 8, 8, 8, 3, 8, 1, false, 2>("the default", 8);
  check_sizes<128, 256, 8, 8, 16, 4, 3, 2, 4, true>("wide tiles", 2);
  check_sizes<256, 64, 16, 16, 4, 16, 2, 4, 4, false>("tall tiles", 1);
  check_sizes<64, 64, 32, 4, 8, 2, 2, 2, 2, true>("deep slices", 2);
  check_sizes<64, 256, 8, 8, 16, 8, 4, 2, 1, true>("fewer threads than columns", 4);
}
