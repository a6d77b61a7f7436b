// Copies to and from a space's `__constant__` and `__device__` variables.
#pragma once

#include "launch.cuh"

namespace tuned::detail {

/// Sets it for every row, since each program of a kernel that takes macros has its own.
template <class Parameters, AddressOf address_of>
static cudaError_t set_symbol(int symbol, const void* from, const typename TableOf<Parameters>::Size& size,
                              cudaStream_t stream) {
  const Checked bytes = LauncherOf<Parameters>::symbol_bytes(
      Parameters{}, size, current_device())[static_cast<std::size_t>(symbol)];
  if (!is_within(bytes, 0, no_upper)) return cudaErrorInvalidValue;
  const int index = step_count<Parameters> + symbol;
  for (int row = 0; row <= default_row<TableOf<Parameters>>; ++row) {
    bool is_set = false;
    for (int earlier = 0; earlier < row; ++earlier)
      is_set |= address_of(earlier, index) == address_of(row, index);
    if (is_set) continue;
    if (const cudaError_t status =
            cudaMemcpyToSymbolAsync(address_of(row, index), from, static_cast<std::size_t>(bytes.value), 0,
                                    cudaMemcpyDefault, stream))
      return status;
  }
  return cudaSuccess;
}

/// Reads that of the row that `launch` takes for aligned pointers.
template <class Parameters, AddressOf address_of>
static cudaError_t get_symbol(int symbol, void* to, const typename TableOf<Parameters>::Size& size,
                              cudaStream_t stream) {
  const Checked bytes = LauncherOf<Parameters>::symbol_bytes(
      Parameters{}, size, current_device())[static_cast<std::size_t>(symbol)];
  if (!is_within(bytes, 0, no_upper)) return cudaErrorInvalidValue;
  const auto& plan = Planner<Parameters, address_of>::plan(size, {});
  if (plan.status != cudaSuccess) return plan.status;
  return cudaMemcpyFromSymbolAsync(to, address_of(plan.row, step_count<Parameters> + symbol),
                                   static_cast<std::size_t>(bytes.value), 0, cudaMemcpyDefault, stream);
}

}  // namespace tuned::detail
