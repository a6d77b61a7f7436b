// The sums are right in any order of sizes, on one scratch buffer that is initialised once.
#include "../program.cuh"
#include "k.cuh"
#include "tuned/k.cuh"

int main() {
  const int most = 1 << 22;
  const float* x = filled_buffer(most, 1);
  float* work = dirty_buffer<float>(tuned::k::scratch_bytes(most).work);
  require(tuned::k::init_scratch(work, most), "init_scratch");
  for (const int n : {1024, 1000, most, 1024, 500, most, most, 1 << 16, 1, most}) {
    std::printf("n = %d, blocks = %d\n", n, tuned::k::select(tuned::current_device(), n).blocks);
    float* out = filled_buffer(1, -1);
    require(tuned::k::launch(x, out, work, n), "launch");
    require_all(out, 1, n, "out");

    out = filled_buffer(1, -1);
    const auto launch = [&](auto p) { sum<p.blocks><<<p.blocks, 256>>>(x, out, work, n); };
    require(tuned::k::dispatch(work, n, nullptr, launch), "dispatch");
    require_all(out, 1, n, "out");
  }
}
