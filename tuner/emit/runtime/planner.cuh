#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "devices.cuh"
#include "shape.cuh"

namespace tuned::detail {

/// A space's launch expressions, besides its TableOf.
template <class Parameters>
struct LauncherOf;

/// What a LauncherOf leaves out.
struct LauncherDefaults {
  struct Scalars {};
  template <class... Inputs>
  static constexpr std::array<Checked, 0> alignments(const Inputs&...) {
    return {};
  }
  template <class... Inputs>
  static constexpr std::array<Checked, 0> device_macros(const Inputs&...) {
    return {};
  }
  template <class... Inputs>
  static constexpr bool compute(Scalars&, const Inputs&...) {
    return true;
  }
};

/// Whether the value fits the kernel's type.
template <class Integer>
constexpr bool store(Integer& scalar, Checked a) {
  scalar = static_cast<Integer>(a.value);
  return a.ok && static_cast<long long>(scalar) == a.value && (std::is_signed_v<Integer> || a.value >= 0);
}

template <class Real>
bool store(Real& scalar, double value, bool may_be_infinite) {
  scalar = static_cast<Real>(value);
  return std::isfinite(value) || (may_be_infinite && std::isinf(value));
}

inline bool is_aligned(const void* pointer, Checked bytes) {
  if (!bytes.ok || bytes.value <= 1) return bytes.ok;
  const auto address = reinterpret_cast<std::uintptr_t>(pointer);
  const auto unit = static_cast<std::uintptr_t>(bytes.value);
  return ((unit & (unit - 1)) == 0 ? address & (unit - 1) : address % unit) == 0;
}

/// Chooses rows for one thread, and remembers the last. `kernel_of` is local to a translation unit, as the
/// addresses that it gives are, and so is this class.
template <class Parameters, const void* (*kernel_of)(int row)>
class Planner {
  using Table = TableOf<Parameters>;
  using Launcher = LauncherOf<Parameters>;
  using Size = typename Table::Size;
  using Alignments = decltype(Launcher::alignments(Parameters{}, Size{}, DeviceInfo{}));
  static constexpr std::size_t aligned_count = std::tuple_size_v<Alignments>;

 public:
  /// Of the arguments that have an `align`.
  using Pointers = std::array<const void*, aligned_count>;

  struct Plan {
    cudaError_t status;
    int row;
    LaunchShape shape;
    Alignments alignments;
    typename Launcher::Scalars scalars;
  };

  /// The result lasts until this thread's next call.
  static const Plan& plan(const Size size, const Pointers pointers) {
    static thread_local Planner planner{};
    int ordinal = 0;
    cudaError_t status = cudaGetDevice(&ordinal);
    if (status == cudaSuccess && (planner.device_ == nullptr || ordinal != planner.ordinal_)) {
      status = planner.move_to(ordinal);
    }
    if (status != cudaSuccess) {
      planner.is_reusable_ = false;
      planner.plan_.status = status;
    } else if (!planner.is_reusable_ || std::memcmp(&size, &planner.size_, sizeof size) != 0 ||
               !planner.suits(pointers)) {
      planner.choose(size, pointers);
    }
    return planner.plan_;
  }

 private:
  bool suits(const Pointers& pointers) const {
    for (std::size_t i = 0; i != aligned_count; ++i) {
      if (!is_aligned(pointers[i], plan_.alignments[i])) return plan_.shape.grid.x == 0;
    }
    return true;
  }

  cudaError_t move_to(int ordinal) {
    *this = {};
    if (const cudaError_t status = Devices::instance().describe(ordinal, device_)) return status;
    ordinal_ = ordinal;
    candidates_ = candidates_for<Table>(*device_);
    return cudaSuccess;
  }

  /// A macro made from `device.*` has the value of the GPU that its row was tuned on.
  bool was_built_for_device(int row, const Size& size) const {
    const auto& entry = Table::rows[row];
    const auto built = Launcher::device_macros(entry.parameters, size, device_info(entry.tuned_on));
    const auto wanted = Launcher::device_macros(entry.parameters, size, *device_);
    for (std::size_t i = 0; i != built.size(); ++i) {
      if (!holds(equal(built[i], wanted[i]))) return false;
    }
    return true;
  }

  bool evaluate(int row, const Size& size) {
    plan_.status = cudaSuccess;
    plan_.row = row;
    const Parameters& parameters = Table::rows[row].parameters;
    if (!Table::is_valid(parameters, size, *device_) || !was_built_for_device(row, size) ||
        !make_shape(Launcher::geometry(parameters, size, *device_), *device_, plan_.shape)) {
      return false;
    }
    plan_.shape.kernel = kernel_of(row);
    if (row != default_row<Table>) plan_.shape.matched = candidates_.matched;
    plan_.alignments = Launcher::alignments(parameters, size, *device_);
    return plan_.shape.grid.x == 0 || Launcher::compute(plan_.scalars, parameters, size, *device_);
  }

  /// A failed set-up counts as a fit: the plan then carries the error to the caller.
  bool kernel_fits() {
    const LaunchShape& shape = plan_.shape;
    if (shape.grid.x == 0) return true;
    KernelLimits& limits = limits_[plan_.row];
    const auto shared_bytes = static_cast<long long>(shape.shared_bytes);
    if (limits.needs_set_up(shared_bytes)) {
      plan_.status = Devices::instance().set_up_once(ordinal_, shape.kernel, shared_bytes, limits);
      if (plan_.status != cudaSuccess) return true;
    }
    return static_cast<int>(shape.block.x * shape.block.y * shape.block.z) <= limits.max_threads &&
           shared_bytes <= limits.granted_shared_bytes;
  }

  void choose(const Size& size, const Pointers& pointers) {
    bool depends_on_pointers = false;
    const auto try_row = [&](int row) {
      if (!evaluate(row, size)) return false;
      const bool is_suited = suits(pointers);
      depends_on_pointers |= !is_suited;
      return is_suited && kernel_fits();
    };
    const int row = choose_row<Table>(candidates_, size, try_row);
    if (row < 0) {
      plan_.status = cudaErrorInvalidValue;
    } else if (row != plan_.row) {
      try_row(row);  // a later try has overwritten its plan
    }
    size_ = size;
    is_reusable_ = plan_.status == cudaSuccess && !depends_on_pointers;
  }

  const DeviceInfo* device_ = nullptr;
  int ordinal_ = 0;
  bool is_reusable_ = false;
  Size size_{};
  Plan plan_{};
  Candidates candidates_{};
  KernelLimits limits_[default_row<Table> + 1]{};
};

}  // namespace tuned::detail
