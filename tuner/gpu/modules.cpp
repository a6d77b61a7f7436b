#include "gpu/modules.hpp"

#include <fmt/core.h>

#include <cstring>

namespace autotune {
namespace {

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  DRIVER(cuFuncGetAttribute, &value, attribute, function);
  return value;
}

/// A cache config is applied as a carveout, because that can be given to one launch instead of to the
/// function.
int carveout_of(const Geometry& geometry) {
  constexpr std::array by_cache_config{-1, 100, 0, 50};
  return geometry.carveout >= 0 ? geometry.carveout : by_cache_config.at(static_cast<size_t>(geometry.cache));
}

}  // namespace

BoundCall::BoundCall(CUfunction function, const KernelCall& call, std::span<const uint64_t> buffers)
    : function_(function), geometry_(call.geometry) {
  for (const KernelArgument& argument : call.arguments) {
    std::vector<uint8_t>& bytes = arguments_.emplace_back(argument.bytes);
    if (argument.buffer < 0) continue;
    bytes.resize(sizeof(uint64_t));
    std::memcpy(bytes.data(), &buffers[argument.buffer], sizeof(uint64_t));
  }
  constexpr auto dynamic_limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (geometry_.shared_bytes <= attribute_of(function, dynamic_limit)) return;
  const CUresult code =
      DRIVER_FUNCTION(cuFuncSetAttribute)(function, dynamic_limit, static_cast<int>(geometry_.shared_bytes));
  if (code == CUDA_ERROR_INVALID_VALUE) {
    throw KernelFailure(
        Status::over_limit,
        fmt::format("{} bytes of dynamic and {} of static shared memory are more than a block can have",
                    geometry_.shared_bytes, attribute_of(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)));
  }
  check_driver(code, "cuFuncSetAttribute");
}

void BoundCall::queue(const Stream& stream) const {
  const auto& [grid, block, shared_bytes, cache, carveout] = geometry_;
  if (std::ranges::count(grid, 0) > 0) return;
  const auto narrow = [](int64_t value) { return static_cast<unsigned>(value); };
  CUlaunchAttribute attribute{.id = CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT};
  attribute.value.sharedMemCarveout = carveout_of(geometry_);
  const CUlaunchConfig config{narrow(grid[0]),      narrow(grid[1]),
                              narrow(grid[2]),      narrow(block[0]),
                              narrow(block[1]),     narrow(block[2]),
                              narrow(shared_bytes), stream.handle(),
                              &attribute,           carveout_of(geometry_) >= 0 ? 1U : 0U};
  std::vector<void*> pointers(arguments_.size());
  std::ranges::transform(arguments_, pointers.begin(),
                         [](const auto& bytes) { return const_cast<uint8_t*>(bytes.data()); });
  try {
    DRIVER(cuLaunchKernelEx, &config, function_, pointers.data(), nullptr);
  } catch (const DriverError& error) {
    constexpr std::array refusals{CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, CUDA_ERROR_INVALID_VALUE,
                                  CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_INVALID_CLUSTER_SIZE};
    if (std::ranges::count(refusals, error.code()) == 0) throw;
    throw KernelFailure(Status::over_limit, explain_refusal(error));
  }
}

std::string BoundCall::explain_refusal(const DriverError& error) const {
  const int64_t threads = geometry_.block[0] * geometry_.block[1] * geometry_.block[2];
  const int most = attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (threads <= most) return "the launch was refused: " + error.cause();
  return fmt::format(
      "the launch was refused: a block has {} threads, but the kernel's {} registers or its launch bounds "
      "allow {}",
      threads, attribute_of(function_, CU_FUNC_ATTRIBUTE_NUM_REGS), most);
}

BoundCall Modules::bind(const KernelCall& call, std::span<const uint64_t> buffers) {
  Entry& entry = entries_.at(call.kernel.binary);
  if (!entry.module) entry.module = load_module(entry.cubin.data());
  CUfunction function = nullptr;
  DRIVER(cuModuleGetFunction, &function, entry.module.get(), call.kernel.symbol.c_str());
  return {function, call, buffers};
}

}  // namespace autotune
