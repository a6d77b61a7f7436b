// Built with -DTUNED_GPU=h100_80gb_hbm3 against the records of params_header_test.cpp.
#include <cstring>

#include "tuned_params.h"

namespace f32 = tuned::add::f32;
using tuned::gpu;
using tuned::Match;

static_assert(f32::best.block == 64 && f32::best.wide && f32::best.offset == 1LL << 40);
static_assert(f32::best.Accumulator == f32::Accumulator::ops_Kahan);
static_assert(TUNED_ADD_F16_BLOCK == 64 && TUNED_ADD_F32_OFFSET == 1LL << 40);
#if TUNED_ADD_F32_BLOCK != 64 || !TUNED_ADD_F32_WIDE
#error "the macros must work in the preprocessor"
#endif

namespace ops {
struct Kahan {};
}  // namespace ops
TUNED_ADD_F32_ACCUMULATOR a_word_is_spelled_as_itself = ops::Kahan{};

constexpr auto on_h100(long long n) { return f32::select(gpu::h100_80gb_hbm3, n, 1); }

// The row whose box holds the size, also where another row is nearer.
static_assert(on_h100(0).block == 64 && on_h100(1920).block == 64 && on_h100(2048).block == 128);
static_assert(on_h100(1LL << 62).block == 256 && on_h100(1LL << 62).offset == -1);
static_assert(on_h100(2048).matched == Match::exact_gpu && on_h100(2048).is_valid);
// Where that row is invalid: the nearest valid one, then the default, then nothing.
static_assert(on_h100(2048 + 64).block == 64 && on_h100(2048 + 64).matched == Match::exact_gpu);
static_assert(on_h100(1 << 14).block == 256 && on_h100(8192 + 128).block == 64);
static_assert(on_h100(66).block == 32 && on_h100(66).matched == Match::space_default && on_h100(66).is_valid);
static_assert(!on_h100(65).is_valid);

constexpr tuned::DeviceInfo relative_of_h100(const char* name, long long sm_count, long long minor = 0) {
  tuned::DeviceInfo device = tuned::device_info(gpu::h100_80gb_hbm3);
  device.name = name;
  device.sm_count = sm_count;
  device.compute_minor = minor;
  return device;
}

static_assert(f32::select(gpu::h200, 4096, 1).block == 256);
static_assert(f32::select(relative_of_h100("NVIDIA H200", 132), 4096, 1).matched == Match::exact_gpu);
static_assert(f32::select(relative_of_h100("PCIe", 114), 4096, 1).block == 128);
static_assert(f32::select(relative_of_h100("PCIe", 114), 4096, 1).matched == Match::same_architecture);
static_assert(f32::select(relative_of_h100("slice", 60), 4096, 1).block == 64,
              "constraints see the real device");
static_assert(f32::select(relative_of_h100("later", 132, 1), 4096, 1).matched == Match::space_default);
static_assert(f32::select(gpu::a100, 4096, 1).matched == Match::space_default);
static_assert(tuned::sizeless::select(gpu::a100).block == 8);

int block_of_other_unit();

int main(int count, char**) {
  const auto chosen = f32::select(gpu::h100_80gb_hbm3, 4096LL * count, 1);
  const int* volatile own_block = &f32::best.block;
  return chosen.block == 128 && std::strcmp(to_string(chosen.Accumulator), "double") == 0 &&
                 std::strcmp(to_string(gpu::h200), "h200") == 0 && *own_block == 64 &&
                 block_of_other_unit() == 256
             ? 0
             : 1;
}
