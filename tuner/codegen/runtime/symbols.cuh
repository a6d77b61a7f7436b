// Copies to and from a space's `__constant__` and `__device__` variables.
#pragma once

#include <atomic>

#include "context.cuh"
#include "launch.cuh"

namespace tuned::detail {

/// The context in which a symbol was last set on the current device, or 0.
template <class Parameters, int symbol>
std::atomic<ContextId>& context_with_symbol() {
  constexpr int most_devices = 64;
  static std::atomic<ContextId> by_device[most_devices];
  int ordinal = 0;
  cudaGetDevice(&ordinal);
  return by_device[ordinal % most_devices];
}

/// Where a row's variable lies on the current device.
struct Variable {
  void* address = nullptr;
  std::size_t bytes = 0;  ///< its size according to the space
};

template <class Parameters, AddressOf address_of>
static cudaError_t find_variable(int row, int symbol, const typename TableOf<Parameters>::Size& size,
                                 Variable& variable) {
  using Launcher = LauncherOf<Parameters>;
  const Checked bytes =
      Launcher::symbol_bytes(Parameters{}, size, current_device())[static_cast<std::size_t>(symbol)];
  if (!is_within(bytes, 0, no_upper)) return cudaErrorInvalidValue;
  variable.bytes = static_cast<std::size_t>(bytes.value);
  const int index = step_count<Parameters> + symbol;
  if constexpr (Launcher::has_programs) {
    return Launcher::program(row).find_variable(index, variable.bytes, variable.address);
  } else {
    std::size_t room = 0;
    if (const cudaError_t status = cudaGetSymbolSize(&room, address_of(row, index))) return status;
    return variable.bytes <= room ? cudaGetSymbolAddress(&variable.address, address_of(row, index))
                                  : cudaErrorInvalidValue;
  }
}

/// Sets it for every row that this device may take, since each program of a kernel that takes macros has its
/// own.
template <class Parameters, AddressOf address_of, int symbol>
static cudaError_t set_symbol(const void* from, const typename TableOf<Parameters>::Size& size,
                              cudaStream_t stream) {
  using Table = TableOf<Parameters>;
  const Candidates candidates = candidates_for<Table>(current_device());
  const void* written[default_row<Table> + 1] = {};
  for (int row = 0; row <= default_row<Table>; ++row) {
    if (row != default_row<Table> && (row < candidates.begin || row >= candidates.end)) continue;
    Variable variable;
    if (const cudaError_t status = find_variable<Parameters, address_of>(row, symbol, size, variable))
      return status;
    bool is_written = false;
    for (const void* earlier : written) is_written |= earlier == variable.address;
    if (is_written) continue;
    written[row] = variable.address;
    if (const cudaError_t status =
            cudaMemcpyAsync(variable.address, from, variable.bytes, cudaMemcpyDefault, stream))
      return status;
  }
  context_with_symbol<Parameters, symbol>() = current_context();
  return cudaSuccess;
}

/// Reads the variable of the row that `launch` takes for aligned pointers.
template <class Parameters, AddressOf address_of, int symbol>
static cudaError_t get_symbol(void* to, const typename TableOf<Parameters>::Size& size, cudaStream_t stream) {
  const auto& plan = Planner<Parameters, address_of>::plan(size, {});
  if (plan.status != cudaSuccess) return plan.status;
  Variable variable;
  if (const cudaError_t status = find_variable<Parameters, address_of>(plan.row, symbol, size, variable))
    return status;
  return cudaMemcpyAsync(to, variable.address, variable.bytes, cudaMemcpyDefault, stream);
}

/// Whether the planned program would read its own copy of an input symbol that nothing has given a value.
/// The caller's cudaMemcpyToSymbol would write a different copy. `name` has a space on each side.
template <class Parameters, int symbol, class Plan>
bool is_unset(const Plan& plan, const char* name) {
  return plan.status == cudaSuccess && !plan.is_empty &&
         context_with_symbol<Parameters, symbol>() != current_context() &&
         !LauncherOf<Parameters>::program(plan.row).has_initializer(name);
}

}  // namespace tuned::detail
