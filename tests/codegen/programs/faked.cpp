// The launcher against the fake runtime and the records of launcher_test.cpp. Each case needs a fresh
// process: without an argument this lists their numbers, and with one it runs that case.
#include <string>
#include <thread>

#include "expect.hpp"

struct float4;
enum Layout { row, column };

template <int block, int width, Layout layout>
void faked(const float4*, long*, void*, int, int, int, float) {}

#include "tuned/faked.cuh"

namespace {

enum Ordinal { h100, h200, a100, small_hopper };

alignas(16) float input[8];
long output;
char scratch;

cudaError_t launch(long long n, const float* in = input, long long streams = 1) {
  fake::last_launch = {};
  return tuned::faked::launch(in, &output, &scratch, 5, n, streams);
}

template <int block, int width, Layout layout = row>
const void* kernel() {
  return reinterpret_cast<const void*>(faked<block, width, layout>);
}

bool launches(long long n, const void* expected, int carveout, const float* in = input) {
  return launch(n, in) == cudaSuccess && fake::last_launch.kernel == expected &&
         fake::last_launch.carveout == carveout;
}

void picks_the_row_of_each_size_and_gpu() {
  EXPECT(launches(1000, kernel<128, 4>(), 0));
  EXPECT(fake::last_launch.config.gridDim.x == 2 && fake::last_launch.config.blockDim.x == 128);
  EXPECT(launches(1 << 16, kernel<128, 4>(), 100));
  EXPECT(launches(1 << 20, kernel<512, 1, column>(), 25));
  EXPECT(fake::last_launch.config.dynamicSmemBytes == 100 * 1024);
  fake::current_device = h200;
  EXPECT(launches(1 << 20, kernel<512, 4>(), 50));
  fake::current_device = a100;
  EXPECT(launches(1 << 20, kernel<64, 1>(), -1));
  EXPECT(tuned::faked::select(tuned::current_device(), 1024, 1).matched == tuned::Match::space_default);
}

void passes_over_rows_that_need_a_newer_architecture() {
  fake::kernels[{h100, kernel<512, 1, column>()}].ptxVersion = 80;
  EXPECT(launches(1 << 20, kernel<128, 4>(), 100));
}

void passes_and_computes_arguments() {
  static_assert(!std::is_convertible_v<double*, tuned::Buffer<const float>>);
  static_assert(!std::is_convertible_v<const float*, tuned::Buffer<float>>);
  fake::on_arguments = [](void** values) {
    EXPECT(*static_cast<void**>(values[0]) == input && *static_cast<void**>(values[2]) == nullptr);
    EXPECT(*static_cast<int*>(values[3]) == 5 && *static_cast<int*>(values[4]) == 1000);
    EXPECT(*static_cast<int*>(values[5]) == 8 && *static_cast<float*>(values[6]) == 1.0F / 128);
  };
  auto* const stream = reinterpret_cast<cudaStream_t>(&scratch);
  EXPECT(tuned::faked::launch(reinterpret_cast<float4*>(input), &output, nullptr, 5, 1000, 3, stream) ==
         cudaSuccess);
  EXPECT(fake::last_launch.config.stream == stream && fake::last_launch.config.gridDim.y == 3);
  EXPECT(tuned::faked::scratch_bytes(6400, 1).partials == 100 * sizeof(double));
}

void launches_nothing_that_is_invalid() {
  EXPECT(launch(7) == cudaErrorInvalidValue && launch(1LL << 31) == cudaErrorInvalidValue);
  EXPECT(launch(1024, input, 65536) == cudaErrorInvalidValue &&
         launch(1024, input, -1) == cudaErrorInvalidValue);
  EXPECT(launch(0) == cudaSuccess && fake::last_launch.kernel == nullptr);
  fake::devices.clear();
  EXPECT(launch(1024) == cudaErrorNoDevice);
}

void heeds_alignment() {
  for (int repeat = 0; repeat < 2; ++repeat) {
    EXPECT(launches(1024, kernel<128, 4>(), 0));
    EXPECT(launches(1024, kernel<512, 1, column>(), 25, input + 1));
  }
  EXPECT(launch(1024, reinterpret_cast<float*>(reinterpret_cast<char*>(input) + 1)) == cudaErrorInvalidValue);
}

void heeds_the_limits_of_device_and_kernel() {
  fake::kernels[{h100, kernel<512, 1, column>()}].maxThreadsPerBlock = 256;
  EXPECT(launches(1 << 20, kernel<128, 4>(), 100));
  fake::current_device = small_hopper;  // static and dynamic shared memory do not fit together
  EXPECT(launches(1 << 20, kernel<128, 4>(), 100));
}

void sets_up_once_for_all_threads() {
  std::vector<std::thread> threads(8);
  for (std::thread& thread : threads) {
    thread = std::thread([] {
      for (int repeat = 0; repeat < 200; ++repeat) {
        fake::current_device = h100;
        EXPECT(launches(1024, kernel<128, 4>(), 0) && launches(1 << 16, kernel<128, 4>(), 100));
        EXPECT(launches(1 << 20, kernel<512, 1, column>(), 25));
        fake::current_device = h200;
        EXPECT(launches(1 << 20, kernel<512, 4>(), 50));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT(fake::set_up_calls == 2 + 3 + 1);  // devices, kernels, opt-ins
}

void survives_a_device_reset() {
  EXPECT(launch(1 << 20) == cudaSuccess);
  fake::kernels.clear();
  EXPECT(launches(1 << 20, kernel<512, 1, column>(), 25));
}

void dispatches_constants() {
  const void* chosen = nullptr;
  EXPECT(tuned::faked::dispatch(1024, 1, [&](auto p) { chosen = kernel<p.block, p.width>(); }) ==
         cudaSuccess);
  EXPECT(chosen == kernel<128, 4>());
  const auto by_hand = [](auto p, const tuned::LaunchShape& shape) {
    EXPECT(p.layout == tuned::faked::layout::column && shape.grid.x == 2048);
    EXPECT(shape.matched == tuned::Match::exact_gpu);
    return cudaErrorNoDevice;
  };
  EXPECT(tuned::faked::dispatch(1 << 20, 1, by_hand) == cudaErrorNoDevice);
  EXPECT(tuned::faked::dispatch(7, 1, by_hand) == cudaErrorInvalidValue);
}

}  // namespace

int main(int, char** words) {
  fake::devices = {{"NVIDIA H100 80GB HBM3", 9, 0, 132},
                   {"NVIDIA H200", 9, 0, 132},
                   {"NVIDIA A100", 8, 0, 108},
                   {"small", 9, 0, 16, 100 * 1024}};
  void (*const cases[])() = {picks_the_row_of_each_size_and_gpu,
                             passes_over_rows_that_need_a_newer_architecture,
                             passes_and_computes_arguments,
                             launches_nothing_that_is_invalid,
                             heeds_alignment,
                             heeds_the_limits_of_device_and_kernel,
                             sets_up_once_for_all_threads,
                             survives_a_device_reset,
                             dispatches_constants};
  if (words[1] == nullptr) {
    for (std::size_t i = 0; i < std::size(cases); ++i) std::printf("%zu\n", i);
  } else {
    cases[std::stoul(words[1])]();
  }
}
