// A launcher whose one row, of width 4, needs aligned pointers and filled scratch, and fails at large sizes.
#include "expect.hpp"

struct View {
  int pitch;
  float* out;
};

template <int width>
void needs(View, float*) {}

#include "tuned/needs.cuh"

namespace {

alignas(16) float output[8];
float peaks[5];

int width_for(float* out, long long rows, long long columns) {
  EXPECT(tuned::needs::launch(View{0, out}, peaks, rows, columns) == cudaSuccess);
  return fake::last_launch.kernel == reinterpret_cast<const void*>(needs<4>) ? 4 : 1;
}

}  // namespace

int main() {
  fake::devices = {{"NVIDIA H100 80GB HBM3", 9, 0, 132}};
  EXPECT(tuned::needs::init_scratch(peaks, 64, 64) == cudaSuccess);
  EXPECT(peaks[0] == -1.5F && peaks[3] == -1.5F && peaks[4] == 0);

  peaks[0] = 7;
  EXPECT(width_for(output, 64, 64) == 4);
  EXPECT(peaks[0] == -1.5F);

  peaks[0] = 7;
  const auto sees_filled_scratch = [](auto p) { EXPECT(p.width == 4 && peaks[0] == -1.5F); };
  EXPECT(tuned::needs::dispatch(peaks, 64, 64, nullptr, sees_filled_scratch) == cudaSuccess &&
         peaks[0] == -1.5F);
#ifdef WITHOUT_SCRATCH
  tuned::needs::dispatch(64, 64, sees_filled_scratch);
#endif

  EXPECT(width_for(output + 1, 64, 64) == 1);
  EXPECT(width_for(output, 1, 65535) == 4 && width_for(output, 1, 65536) == 1);
  EXPECT(width_for(output, 1 << 19, 1024) == 4 && width_for(output, (1 << 19) + 1, 1024) == 1);
  static_assert(tuned::needs::select(tuned::gpu::h100_80gb_hbm3, 1, 65536).width == 1);
}
