// What `launch`, `dispatch` and `scratch_bytes` do. The same for every space.
#pragma once

#include <utility>

#include "buffer.cuh"
#include "planner.cuh"

namespace tuned::detail {

/// A row's parameters as static members.
template <class Parameters, int row>
struct ConstantsOf;

/// Static, since each translation unit may have its own meaning of the default stream.
template <class Plan>
static cudaError_t launch(const Plan& plan, const void** arguments, cudaStream_t stream) {
  const LaunchShape& shape = plan.shape;
  if (plan.status != cudaSuccess || shape.grid.x == 0) return plan.status;
  cudaLaunchAttribute carveout{};
  carveout.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
  carveout.val.sharedMemCarveout = static_cast<unsigned>(shape.carveout);
  const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes,
                                  stream,     &carveout,   shape.carveout < 0 ? 0U : 1U};
  void** const values = const_cast<void**>(arguments);
  const cudaError_t status = cudaLaunchKernelExC(&config, shape.kernel, values);
  if (status != cudaErrorInvalidValue || shape.shared_bytes == 0) return status;

  // cudaDeviceReset, or other code that sets the attribute, takes the opt-in away without notice.
  KernelLimits limits{};
  cudaGetLastError();
  const cudaError_t again =
      set_up(shape.kernel, current_device(), static_cast<long long>(shape.shared_bytes), limits);
  return again != cudaSuccess ? again : cudaLaunchKernelExC(&config, shape.kernel, values);
}

template <class Constants, class Visitor>
cudaError_t visit(Visitor& visitor, const LaunchShape& shape) {
  const auto call = [&] {
    if constexpr (std::is_invocable_v<Visitor&, Constants, const LaunchShape&>) {
      return visitor(Constants{}, shape);
    } else {
      return visitor(Constants{});
    }
  };
  if constexpr (std::is_same_v<decltype(call()), cudaError_t>) {
    return call();
  } else {
    call();
    return cudaSuccess;
  }
}

template <class Parameters, class Visitor, int... row>
cudaError_t visit_row(int chosen, Visitor& visitor, const LaunchShape& shape,
                      std::integer_sequence<int, row...>) {
  using Visit = cudaError_t (*)(Visitor&, const LaunchShape&);
  static constexpr Visit visits[] = {visit<ConstantsOf<Parameters, row>, Visitor>...};
  return visits[chosen](visitor, shape);
}

/// Takes a copy of the plan, since the visitor may launch.
template <class Parameters, class Plan, class Visitor>
cudaError_t dispatch(const Plan plan, Visitor& visitor) {
  if (plan.status != cudaSuccess) return plan.status;
  return visit_row<Parameters>(plan.row, visitor, plan.shape,
                               std::make_integer_sequence<int, default_row<TableOf<Parameters>> + 1>{});
}

/// The most that any row needs of one scratch buffer.
template <class Parameters>
std::size_t scratch_bytes(std::size_t buffer, const typename TableOf<Parameters>::Size& size) {
  const DeviceInfo device = current_device();
  long long most = 0;
  for (const auto& row : TableOf<Parameters>::rows) {
    const Checked bytes = LauncherOf<Parameters>::scratch(row.parameters, size, device)[buffer];
    if (bytes.ok && bytes.value > most) most = bytes.value;
  }
  return static_cast<std::size_t>(most);
}

}  // namespace tuned::detail
