// Launches each space of this folder through its generated launcher, and prints what is wrong.
#include <cstdio>

#include "kernels.cuh"
#include "tuned/arguments.cuh"
#include "tuned/capped.cuh"
#include "tuned/launches.cuh"
#include "tuned/layouts.cuh"
#include "tuned/looped.cuh"

namespace {

int failures = 0;

#define EXPECT(condition)                                                            \
  ((condition) ? 0                                                                   \
               : (++failures, std::printf("line %d: %s; %s\n", __LINE__, #condition, \
                                          cudaGetErrorString(cudaGetLastError()))))

bool ran(cudaError_t status) { return status == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess; }

template <class T, class Value>
T* filled(size_t count, const Value& value_at) {
  T* data = nullptr;
  EXPECT(cudaMallocManaged(&data, count * sizeof(T)) == cudaSuccess);
  for (size_t i = 0; i < count; ++i) data[i] = static_cast<T>(value_at(i));
  return data;
}

size_t identity(size_t i) { return i; }
size_t one(size_t) { return 1; }

cudaTextureObject_t texture_over(float* data, size_t width, size_t height) {
  cudaResourceDesc resource{};
  resource.resType = height > 0 ? cudaResourceTypePitch2D : cudaResourceTypeLinear;
  if (height > 0)
    resource.res.pitch2D = {data, cudaCreateChannelDesc<float>(), width, height, width * sizeof(float)};
  if (height == 0) resource.res.linear = {data, cudaCreateChannelDesc<float>(), width * sizeof(float)};
  const cudaTextureDesc reading{};
  cudaTextureObject_t texture = 0;
  EXPECT(cudaCreateTextureObject(&texture, &resource, &reading, nullptr) == cudaSuccess);
  return texture;
}

void passes_arguments() {
  constexpr int n = 128;
  float* data = filled<float>(3 * n, identity);
  float* y = filled<float>(4 * n, one);
  const app::Settings settings{0.5F, 7};
  unsigned total = 5;
  EXPECT(ran(tuned::arguments::set_table(data, n)) && ran(tuned::arguments::set_settings(&settings, n)) &&
         ran(tuned::arguments::set_total(&total, n)));
  EXPECT(ran(tuned::arguments::launch(app::View{-2, data, {1, 3}, {5, 6, 7}}, make_int4(1, 2, 3, 20), nullptr,
                                      texture_over(data, n, 0), texture_over(data, n, 3), y, n)));
  EXPECT(y[400] == 325 && y[401] == 43.5F && y[402] == 100 && y[403] == n + 100);
  EXPECT(ran(tuned::arguments::get_total(&total, n)) && total == n + 5);
}

void sizes_buffers_for_any_row() {
  const size_t count = tuned::layouts::scratch_bytes(70).y / sizeof(int);
  int* y = filled<int>(count, one);
  EXPECT(count >= 96 &&
         ran(tuned::layouts::launch(filled<int>(71, identity), filled<int>(count, identity), y, 70)) &&
         y[69] == 70);
}

void launches_steps() {
  constexpr int n = 5000;
  int* x = filled<int>(n, identity);
  EXPECT(ran(tuned::launches::launch(x, filled<int>(n, one), n)) && x[0] == 2 && x[n - 1] == 1);
}

void builds_capped_programs() {
  const int scale = 3;
  int* y = filled<int>(1, one);
  EXPECT(ran(tuned::capped::set_scale(&scale)) && ran(tuned::capped::launch(filled<int>(96, one), y)) &&
         *y == 96 * 128 * 3);
}

template <class Launch>
void loops(const Launch& launch) {
  float* x = filled<float>(300, one);
  int* state = filled<int>(2, one);
  const auto iterations_of = [&](const auto& run) {
    x[0] = x[299] = 1024;
    state[1] = 0;
    return ran(run()) && x[299] * static_cast<float>(1 << state[1]) == 1024 ? state[1] : -1;
  };
  cudaStream_t stream = nullptr;
  cudaStreamCreate(&stream);
  for (const int limit : {100, 100, 7, 0}) {
    EXPECT(iterations_of([&] { return launch(x, state, state + 1, 300, limit, stream); }) ==
           (limit < 10 ? limit : 10));
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  EXPECT(launch(x, state, state + 1, 300, 100, stream) == cudaSuccess);
  EXPECT(cudaStreamEndCapture(stream, &graph) == cudaSuccess &&
         cudaGraphInstantiate(&executable, graph) == cudaSuccess);
  for (int replay = 0; replay < 2; ++replay)
    EXPECT(iterations_of([&] { return cudaGraphLaunch(executable, stream); }) == 10);
}

/// A reset destroys the launcher's cached graph. The next launch, which is likely to get the same addresses,
/// must build a new one, and nothing may destroy the old handle, not even at exit.
void loops_after_resets() {
  for (int round = 0; round < 2; ++round) {
    EXPECT(cudaDeviceReset() == cudaSuccess);
    float* x = filled<float>(300, [](size_t) { return 1024; });
    int* state = filled<int>(2, [](size_t) { return 0; });
    EXPECT(ran(tuned::looped::by_graph::launch(x, state, state + 1, 300, 100)) && state[1] == 10);
  }
  EXPECT(cudaDeviceReset() == cudaSuccess);
}

}  // namespace

int main() {
  passes_arguments();
  sizes_buffers_for_any_row();
  launches_steps();
  builds_capped_programs();
  loops([](auto... arguments) { return tuned::looped::by_host::launch(arguments...); });
  loops([](auto... arguments) { return tuned::looped::by_graph::launch(arguments...); });
  loops_after_resets();
  return failures == 0 ? 0 : 1;
}
