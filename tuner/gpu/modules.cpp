#include "gpu/modules.hpp"

#include <fmt/core.h>

#include <cstring>

#include "trial/launch_rules.hpp"

namespace autotune {
namespace {

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value = 0;
  DRIVER(cuFuncGetAttribute, &value, attribute, function);
  return value;
}

}  // namespace

std::vector<uint8_t> argument_bytes(const KernelArgument& argument, std::span<const uint64_t> buffers) {
  std::vector<uint8_t> bytes = argument.bytes;
  for (const auto& [buffer, offset] : argument.pointers)
    std::memcpy(&bytes[offset], &buffers[buffer], sizeof(uint64_t));
  return bytes;
}

BoundCall::BoundCall(CUfunction function, const KernelCall& call, std::span<const uint64_t> buffers)
    : function_(function), geometry_(call.geometry) {
  for (const KernelArgument& argument : call.arguments)
    arguments_.push_back(argument_bytes(argument, buffers));
  allow_shared_bytes();
  if (geometry_.cluster[0] * geometry_.cluster[1] * geometry_.cluster[2] >
      tuned::detail::largest_portable_cluster) {
    // The result is ignored: if the GPU has no such clusters, the launch itself reports that.
    DRIVER_FUNCTION(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
  }
  if (!geometry_.grid_by_occupancy.empty()) choose_grid_by_occupancy();
}

void BoundCall::choose_grid_by_occupancy() {
  int blocks = 0;
  DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor, &blocks, function_, threads(), geometry_.shared_bytes);
  if (blocks == 0) throw KernelFailure(Status::over_limit, "not one block fits an SM");
  geometry_.grid = geometry_.grid_by_occupancy.at(blocks - 1);
  if (std::ranges::any_of(geometry_.grid, [](int64_t extent) { return extent < 0 || extent > INT32_MAX; })) {
    throw KernelFailure(Status::over_limit,
                        fmt::format("at an occupancy of {} the grid is out of range", blocks));
  }
}

void BoundCall::allow_shared_bytes() const {
  constexpr auto dynamic_limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  if (geometry_.shared_bytes <= attribute_of(function_, dynamic_limit)) return;
  const CUresult code =
      DRIVER_FUNCTION(cuFuncSetAttribute)(function_, dynamic_limit, static_cast<int>(geometry_.shared_bytes));
  if (code == CUDA_ERROR_INVALID_VALUE) {
    throw KernelFailure(
        Status::over_limit,
        fmt::format("{} bytes of dynamic and {} of static shared memory are more than a block can have",
                    geometry_.shared_bytes, attribute_of(function_, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)));
  }
  check_driver(code, "cuFuncSetAttribute");
}

void BoundCall::queue(const Stream& stream) const {
  const Dim3& grid = geometry_.grid;
  const Dim3& block = geometry_.block;
  const Dim3& cluster = geometry_.cluster;
  if (std::ranges::count(grid, 0) > 0) return;
  const auto narrow = [](int64_t value) { return static_cast<unsigned>(value); };
  std::vector<CUlaunchAttribute> attributes;
  const auto attribute = [&](CUlaunchAttributeID id) -> CUlaunchAttributeValue& {
    return attributes.emplace_back(CUlaunchAttribute{.id = id}).value;
  };
  const int percent =
      tuned::detail::effective_carveout(geometry_.carveout, static_cast<int>(geometry_.cache));
  if (percent >= 0)
    attribute(CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT).sharedMemCarveout = percent;
  if (cluster != Dim3{1, 1, 1})
    attribute(CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION).clusterDim = {narrow(cluster[0]), narrow(cluster[1]),
                                                                   narrow(cluster[2])};
  if (geometry_.is_cooperative) attribute(CU_LAUNCH_ATTRIBUTE_COOPERATIVE).cooperative = 1;
  const CUlaunchConfig config{narrow(grid[0]),
                              narrow(grid[1]),
                              narrow(grid[2]),
                              narrow(block[0]),
                              narrow(block[1]),
                              narrow(block[2]),
                              narrow(geometry_.shared_bytes),
                              stream.handle(),
                              attributes.data(),
                              narrow(std::ssize(attributes))};
  std::vector<void*> pointers(arguments_.size());
  std::ranges::transform(arguments_, pointers.begin(),
                         [](const auto& bytes) { return const_cast<uint8_t*>(bytes.data()); });
  try {
    DRIVER(cuLaunchKernelEx, &config, function_, pointers.data(), nullptr);
  } catch (const DriverError& error) {
    constexpr std::array refusals{CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, CUDA_ERROR_INVALID_VALUE,
                                  CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_INVALID_CLUSTER_SIZE,
                                  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE};
    if (std::ranges::count(refusals, error.code()) == 0) throw;
    throw KernelFailure(Status::over_limit, explain_refusal(error));
  }
}

std::string BoundCall::explain_refusal(const DriverError& error) const {
  const int most = attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  if (threads() <= most) return "the launch was refused: " + error.cause();
  return fmt::format(
      "the launch was refused: a block has {} threads, but the kernel's {} registers or its launch bounds "
      "allow {}",
      threads(), attribute_of(function_, CU_FUNC_ATTRIBUTE_NUM_REGS), most);
}

CUmodule Modules::loaded(const std::string& id) {
  Entry& entry = entries_.at(id);
  if (!entry.module) entry.module = load_module(entry.cubin.data());
  return entry.module.get();
}

BoundCall Modules::bind(const KernelCall& call, std::span<const uint64_t> buffers) {
  CUfunction function = nullptr;
  DRIVER(cuModuleGetFunction, &function, loaded(call.kernel.binary), call.kernel.symbol.c_str());
  return {function, call, buffers};
}

Bytes Modules::variable(const KernelRef& name) {
  CUdeviceptr address = 0;
  size_t bytes = 0;
  DRIVER(cuModuleGetGlobal, &address, &bytes, loaded(name.binary), name.symbol.c_str());
  return {address, bytes};
}

}  // namespace autotune
