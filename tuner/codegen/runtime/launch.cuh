// The parts of `launch`, `dispatch` and `scratch_bytes` that are the same for every space.
#pragma once

#include <utility>

#include "buffer.cuh"
#include "planner.cuh"

namespace tuned::detail {

/// A row's parameters as static members.
template <class Parameters, int row>
struct ConstantsOf;

/// For each step, the addresses of its arguments.
using Arguments = const void** const*;

/// Static, since each translation unit may have its own meaning of the default stream.
[[maybe_unused]] static cudaError_t launch_step(const LaunchShape& shape, const void** arguments,
                                                cudaStream_t stream) {
  if (shape.grid.x == 0) return cudaSuccess;
  cudaLaunchAttribute attributes[3];
  unsigned count = 0;
  const auto attribute = [&](cudaLaunchAttributeID id) -> auto& {
    attributes[count].id = id;
    return attributes[count++].val;
  };
  if (shape.carveout >= 0)
    attribute(cudaLaunchAttributePreferredSharedMemoryCarveout).sharedMemCarveout =
        static_cast<unsigned>(shape.carveout);
  if (volume(shape.cluster) > 1)
    attribute(cudaLaunchAttributeClusterDimension).clusterDim = {shape.cluster.x, shape.cluster.y,
                                                                 shape.cluster.z};
  if (shape.is_cooperative) attribute(cudaLaunchAttributeCooperative).cooperative = 1;
  const cudaLaunchConfig_t config{shape.grid, shape.block, shape.shared_bytes, stream, attributes, count};
  void** const values = const_cast<void**>(arguments);
  const cudaError_t status = cudaLaunchKernelExC(&config, shape.kernel, values);
  if (status != cudaErrorInvalidValue || shape.shared_bytes == 0) return status;

  // cudaDeviceReset, or other code that sets the attribute, takes the opt-in away without notice.
  KernelLimits limits{};
  cudaGetLastError();
  const cudaError_t again = set_up(shape, current_device(), limits);
  return again != cudaSuccess ? again : cudaLaunchKernelExC(&config, shape.kernel, values);
}

template <class Plan>
static cudaError_t launch(const Plan& plan, Arguments arguments, cudaStream_t stream) {
  cudaError_t status = plan.status;
  for (std::size_t step = 0; step != plan.shapes.size() && status == cudaSuccess; ++step) {
    status = launch_step(plan.shapes[step], arguments[step], stream);
  }
  return status;
}

template <class Constants, class Visitor, class Shape>
cudaError_t visit(Visitor& visitor, const Shape& shape) {
  const auto call = [&] {
    if constexpr (std::is_invocable_v<Visitor&, Constants, const Shape&>) {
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

/// Rows with the same parameters have the same number in `row...`, and so share one instantiation of the
/// visitor.
template <class Parameters, class Visitor, class Shape, int... row>
cudaError_t visit_row(int chosen, Visitor& visitor, const Shape& shape, std::integer_sequence<int, row...>) {
  using Visit = cudaError_t (*)(Visitor&, const Shape&);
  static constexpr Visit visits[] = {visit<ConstantsOf<Parameters, row>, Visitor, Shape>...};
  return visits[chosen](visitor, shape);
}

/// Takes a copy of the plan, since the visitor may launch.
template <class Parameters, class Plan, class Visitor>
cudaError_t dispatch(const Plan plan, Visitor& visitor) {
  if (plan.status != cudaSuccess) return plan.status;
#ifdef TUNED_KERNELS_ONLY
  return cudaSuccess;  // only device code is kept, and an old winner's kernel may no longer compile
#else
  constexpr typename LauncherOf<Parameters>::FirstRowWithSameParameters rows{};
  if constexpr (step_count<Parameters> == 1) {
    return visit_row<Parameters>(plan.row, visitor, plan.shapes[0], rows);
  } else {
    return visit_row<Parameters>(plan.row, visitor, plan.shapes, rows);
  }
#endif
}

/// The largest size that any row, or any GPU's `best`, needs for one scratch buffer.
template <class Parameters>
std::size_t scratch_bytes(std::size_t buffer, const typename TableOf<Parameters>::Size& size) {
  const DeviceInfo device = current_device();
  long long most = 0;
  for (const Parameters& parameters : LauncherOf<Parameters>::shipped) {
    const Checked bytes = LauncherOf<Parameters>::scratch(parameters, size, device)[buffer];
    if (bytes.ok && bytes.value > most) most = bytes.value;
  }
  return static_cast<std::size_t>(most);
}

}  // namespace tuned::detail
