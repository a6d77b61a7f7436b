// The manual's example of launching, with scratch that has been used before.
#include "../program.cuh"
#include "reduce.cuh"
#include "tuned/reduce.cuh"

int main() {
  const int n = 1 << 22;
  const float* in = filled_buffer(n, 1);
  const auto bytes = tuned::reduce::scratch_bytes(n);
  float* partials = dirty_buffer<float>(bytes.partials);
  unsigned* ticket = dirty_buffer<unsigned>(bytes.ticket);
  require(tuned::reduce::init_scratch(partials, ticket, n), "init_scratch");
  for (int turn = 0; turn < 2; ++turn) {
    float* out = filled_buffer(1, -1);
    require(tuned::reduce::launch(in, out, partials, ticket, n), "launch");
    require_all(out, 1, n, "out");
  }
}
