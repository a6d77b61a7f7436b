// Checks and times every variant of a space. It shares no code with the tuner.
//
// usage: judge stream|single [INDEX...]
//
// A short survey finds the contenders, to which the variants with the given indices are added. Two sets of
// rounds follow, in which contenders get more samples than the rest. The output is a line of JSON for each
// variant.
#include <memory>

#include "problem.cuh"
#include "timing.cuh"

namespace judge {
namespace {

using bench::check;
using bench::DeviceArray;
using bench::Launch;

constexpr int launches_per_graph = 64;
constexpr int survey_rounds = 3;
constexpr size_t fastest_kept = 32;
constexpr int rounds_of_the_rest = 3;

constexpr int helper_grid = 1024;
constexpr int helper_block = 256;

/// A value depends only on the seed and its index, so filling again restores it.
__global__ void fill_random(float* values, size_t count, unsigned seed, float low, float high) {
  for (size_t i = blockIdx.x * helper_block + threadIdx.x; i < count; i += helper_grid * helper_block) {
    unsigned bits = static_cast<unsigned>(i) + seed * 0x9e3779b9u;
    bits = (bits ^ bits >> 16) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35u;
    values[i] = low + (high - low) * (static_cast<float>(bits >> 8) / (1 << 24));
  }
}

__global__ void flag_differences(const float* actual, const float* expected, size_t count, int* differs) {
  for (size_t i = blockIdx.x * helper_block + threadIdx.x; i < count; i += helper_grid * helper_block) {
    const bool is_close =
        fabsf(actual[i] - expected[i]) <= 1e-4f * fmaxf(fabsf(expected[i]), 1);  // NaN is not
    if (!is_close) *differs = 1;
  }
}

/// One argument's memory. Copies are aligned as separate allocations would be, and all share one scratch.
struct Buffer {
  static constexpr size_t aligned_floats = 128;

  Argument argument;
  unsigned seed;
  size_t stride = argument.role == Role::scratch
                      ? 0
                      : (argument.count + aligned_floats - 1) / aligned_floats * aligned_floats;
  DeviceArray<float> memory;
  DeviceArray<float> expected{is_result() ? argument.count : 1};

  Buffer(const Argument& argument, unsigned seed, int copies)
      : argument(argument), seed(seed), memory(std::max(stride * copies, argument.count)) {}

  bool is_result() const { return argument.role == Role::output || argument.role == Role::inout; }
  float* copy(int index) const { return memory.data() + index * stride; }

  void fill(int copies, cudaStream_t stream) const {
    fill_random<<<helper_grid, helper_block, 0, stream>>>(memory.data(), copies * stride, seed, argument.low,
                                                          argument.high);
    check(cudaGetLastError());
  }
};

/// Several copies of a kernel's arguments.
class Data {
 public:
  Data(const std::vector<Argument>& arguments, int copies) : copies_(copies), values_(copies) {
    for (const Argument& argument : arguments) {
      if (argument.role == Role::scalar) {
        for (auto& values : values_) values.push_back(argument.scalar_bytes);
        continue;
      }
      const Buffer& buffer =
          *buffers_.emplace_back(std::make_unique<Buffer>(argument, buffers_.size(), copies));
      if (argument.role == Role::input || argument.role == Role::inout) buffer.fill(copies, nullptr);
      for (int i = 0; i < copies; ++i) values_[i].push_back(reinterpret_cast<std::uintptr_t>(buffer.copy(i)));
    }
    check(cudaDeviceSynchronize());
  }

  cudaError_t launch(const Variant& variant, int copy, cudaStream_t stream) {
    cudaLaunchConfig_t config{};
    config.gridDim = variant.grid;
    config.blockDim = variant.block;
    config.stream = stream;
    cudaLaunchAttribute carveout{};
    if (variant.carveout) {
      carveout.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
      carveout.val.sharedMemCarveout = *variant.carveout;
      config.attrs = &carveout;
      config.numAttrs = 1;
    }
    std::vector<void*> addresses;
    for (std::uint64_t& value : values_[copy]) addresses.push_back(&value);
    return cudaLaunchKernelExC(&config, variant.kernel, addresses.data());
  }

  /// Undoes what launches have updated in place.
  cudaError_t restore(cudaStream_t stream) const {
    for (const auto& buffer : buffers_)
      if (buffer->argument.role == Role::inout) buffer->fill(copies_, stream);
    return cudaSuccess;
  }

  void expect_results_of(const Variant& reference) {
    launch_afresh(reference);
    for (const auto& buffer : buffers_) {
      if (!buffer->is_result()) continue;
      check(cudaMemcpy(buffer->expected.data(), buffer->copy(0), buffer->argument.count * sizeof(float),
                       cudaMemcpyDeviceToDevice));
    }
  }

  bool has_expected_results(const Variant& variant) {
    check(cudaMemset(differs_.data(), 0, sizeof(int)));
    launch_afresh(variant);
    for (const auto& buffer : buffers_) {
      if (!buffer->is_result()) continue;
      flag_differences<<<helper_grid, helper_block>>>(buffer->copy(0), buffer->expected.data(),
                                                      buffer->argument.count, differs_.data());
      check(cudaGetLastError());
    }
    return differs_.read() == 0;
  }

 private:
  /// On the first copy, with its inouts restored and its outputs NaN.
  void launch_afresh(const Variant& variant) {
    for (const auto& buffer : buffers_) {
      if (buffer->argument.role == Role::inout) buffer->fill(1, nullptr);
      if (buffer->argument.role == Role::output)
        check(cudaMemset(buffer->copy(0), 0xff, buffer->argument.count * sizeof(float)));
    }
    check(launch(variant, 0, nullptr));
  }

  int copies_;
  std::vector<std::vector<std::uint64_t>> values_;  ///< for each copy, the bytes of each argument
  std::vector<std::unique_ptr<Buffer>> buffers_;
  DeviceArray<int> differs_{1};
};

/// Launches a graph that runs the variant on each copy in turn.
Launch back_to_back(const Variant& variant, Data& data) {
  cudaStream_t capturing = nullptr;
  check(cudaStreamCreateWithFlags(&capturing, cudaStreamNonBlocking));
  check(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeThreadLocal));
  for (int copy = 0; copy < launches_per_graph; ++copy) check(data.launch(variant, copy, capturing));
  cudaGraph_t graph = nullptr;
  check(cudaStreamEndCapture(capturing, &graph));
  cudaGraphExec_t instance = nullptr;
  check(cudaGraphInstantiate(&instance, graph));
  check(cudaGraphDestroy(graph));
  check(cudaStreamDestroy(capturing));
  const std::shared_ptr<CUgraphExec_st> owner(instance, cudaGraphExecDestroy);
  return [owner](cudaStream_t stream) { return cudaGraphLaunch(owner.get(), stream); };
}

class Judge {
 public:
  Judge(const Problem& problem, bool is_single)
      : variants_(problem.variants),
        is_single_(is_single),
        data_(problem.arguments, is_single ? 1 : launches_per_graph) {
    data_.expect_results_of(problem.reference);
    for (size_t i = 0; i < variants_.size(); ++i) {
      if (!data_.has_expected_results(variants_[i]))
        bench::fail("variant " + std::to_string(i) + " disagrees with the reference");
    }
  }

  /// Each variant's microseconds a launch, from as many shuffled rounds as `rounds` gives it. Those with
  /// fewer than the most are spread evenly over the race. Graphs are made anew, so that two races share no
  /// luck.
  std::vector<double> race(const std::vector<int>& rounds) {
    const Launch restore = [this](cudaStream_t stream) { return data_.restore(stream); };
    timer_.warm_up(restore);
    std::vector<size_t> order(variants_.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random_);
    std::vector<Launch> launches(variants_.size());
    for (const size_t i : order) {
      launches[i] = launch_of(variants_[i]);
      timer_.warm_up(launches[i]);
    }

    std::vector<std::vector<double>> samples(variants_.size());
    const int most = *std::max_element(rounds.begin(), rounds.end());
    for (int round = 0; round < most; ++round) {
      std::shuffle(order.begin(), order.end(), random_);
      for (const size_t i : order) {
        if ((round + i) * rounds[i] % most >= static_cast<size_t>(rounds[i])) continue;
        if (is_single_) {
          timer_.add_round(launches[i], samples[i], restore);
        } else {
          samples[i].push_back(timer_.time_once(launches[i], restore) / launches_per_graph);
        }
      }
    }
    std::vector<double> means(samples.size());
    std::transform(samples.begin(), samples.end(), means.begin(), bench::trimmed_mean);
    return means;
  }

 private:
  Launch launch_of(const Variant& variant) {
    if (!is_single_) return back_to_back(variant, data_);
    return [this, &variant](cudaStream_t stream) { return data_.launch(variant, 0, stream); };
  }

  std::vector<Variant> variants_;
  bool is_single_;
  Data data_;
  bench::ColdTimer timer_;
  std::mt19937 random_;
};

void print_times(const Problem& problem, bool is_single, std::vector<size_t> contenders) {
  const size_t count = problem.variants.size();
  Judge judge(problem, is_single);

  const std::vector<double> survey = judge.race(std::vector<int>(count, survey_rounds));
  std::vector<size_t> ranking(count);
  std::iota(ranking.begin(), ranking.end(), 0);
  std::sort(ranking.begin(), ranking.end(), [&](size_t a, size_t b) { return survey[a] < survey[b]; });
  contenders.insert(contenders.end(), ranking.begin(), ranking.begin() + std::min(fastest_kept, count));

  std::vector<int> rounds(count, rounds_of_the_rest);
  for (const size_t i : contenders) rounds[i] = is_single ? 64 : 24;  // single launches are noisier
  const std::vector<double> first = judge.race(rounds);
  const std::vector<double> second = judge.race(rounds);
  for (size_t i = 0; i < count; ++i) {
    std::printf(R"({"survey_us": %.5f, "first_us": %.5f, "second_us": %.5f, "rounds": %d})"
                "\n",
                survey[i], first[i], second[i], rounds[i]);
  }
}

}  // namespace
}  // namespace judge

int main(int argc, char** argv) {
  const std::string launches = argc > 1 ? argv[1] : "";
  if (launches != "stream" && launches != "single") bench::fail("usage: judge stream|single [INDEX...]");
  const judge::Problem problem = judge::problem();
  std::vector<size_t> contenders;
  for (int i = 2; i < argc; ++i) {
    char* end = nullptr;
    contenders.push_back(std::strtoul(argv[i], &end, 10));
    if (*end != '\0' || contenders.back() >= problem.variants.size())
      bench::fail(std::string("no variant has the index ") + argv[i]);
  }
  judge::print_times(problem, launches == "single", contenders);
}
