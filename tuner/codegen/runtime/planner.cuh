// Chooses the row for a launch, and computes its shapes and scalar arguments.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "devices.cuh"
#include "selection.hpp"
#include "shape.cuh"

namespace tuned::detail {

/// Specialised for each space, with its launch expressions as functions.
template <class Parameters>
struct LauncherOf;

/// The base of every LauncherOf, with the members that a simple space need not define.
struct LauncherDefaults {
  struct Scalars {};
  /// Whether its kernels are loaded from embedded fatbins, as those that take macros are.
  static constexpr bool has_programs = false;
  static constexpr bool reads_occupancy = false;
  /// Whether some row may need cudaFuncSetAttribute, which must be called on each device.
  static constexpr bool may_opt_in = false;
  /// The loop's `limit`, whether its `control` is `graph`, and its `check_every`.
  template <class... Inputs>
  static constexpr std::array<Checked, 3> loop(const Inputs&...) {
    return {{1, 0, 1}};
  }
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

template <class Parameters>
inline constexpr int step_count = static_cast<int>(LauncherOf<Parameters>::steps);

/// Gives the address of a row's kernel for step `index`. Without embedded programs, the indices after the
/// steps give its symbols.
using AddressOf = const void* (*)(int row, int index);

/// Stores a scalar argument. False if the value does not fit its type.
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
template <class Parameters, AddressOf kernel_of>
class Planner {
  using Table = TableOf<Parameters>;
  using Launcher = LauncherOf<Parameters>;
  using Size = typename Table::Size;
  using Alignments = decltype(Launcher::alignments(Parameters{}, Size{}, DeviceInfo{}));
  static constexpr std::size_t aligned_count = std::tuple_size_v<Alignments>;

 public:
  /// The pointer arguments whose alignment matters.
  using Pointers = std::array<const void*, aligned_count>;

  struct Plan {
    cudaError_t status;
    int row;
    std::array<LaunchShape, Launcher::steps> shapes;
    bool is_empty;  ///< whether every step has an empty grid
    struct {
      long long limit;
      bool is_graph;
      long long check_every;
    } loop;
    Alignments alignments;
    typename Launcher::Scalars scalars;
  };

  /// The result lasts until this thread's next call.
  static const Plan& plan(const Size size, const Pointers pointers) {
    static thread_local Planner planner{};
    int ordinal = planner.ordinal_;
    // cudaGetDevice takes longer than the rest of this function, so it is skipped where the device cannot
    // matter.
    cudaError_t status = planner.serves_any_device_ ? cudaSuccess : cudaGetDevice(&ordinal);
    if (status == cudaSuccess && (planner.device_ == nullptr || ordinal != planner.ordinal_)) {
      status = planner.switch_device(ordinal);
    }
    if (status != cudaSuccess) {
      planner.is_reusable_ = false;
      planner.plan_.status = status;
    } else if (!planner.is_reusable_ || std::memcmp(&size, &planner.size_, sizeof size) != 0 ||
               !planner.are_aligned(pointers)) {
      planner.choose(size, pointers);
    }
    return planner.plan_;
  }

 private:
  bool are_aligned(const Pointers& pointers) const {
    for (std::size_t i = 0; i != aligned_count; ++i) {
      if (!is_aligned(pointers[i], plan_.alignments[i])) return plan_.is_empty;
    }
    return true;
  }

  [[gnu::cold]] cudaError_t switch_device(int ordinal) {
    *this = {};
    if (const cudaError_t status = Devices::instance().describe(ordinal, device_)) return status;
    ordinal_ = ordinal;
    candidates_ = candidates_for<Table>(*device_);
    serves_any_device_ = !Launcher::may_opt_in && Devices::instance().are_alike();
    return cudaSuccess;
  }

  /// A macro made from `device.*` has the value of the GPU that its row was tuned on.
  bool was_built_for_device(int row, const Size& size) const {
    const auto& entry = Table::rows[row];
    const auto built = Launcher::device_macros(entry.parameters, size, device_info(entry.tuned_on));
    const auto wanted = Launcher::device_macros(entry.parameters, size, *device_);
    for (std::size_t i = 0; i != built.size(); ++i) {
      if (!holds(built[i] == wanted[i])) return false;
    }
    return true;
  }

  bool evaluate(int row, const Size& size) {
    plan_.status = cudaSuccess;
    plan_.row = row;
    plan_.is_empty = true;
    const Parameters& parameters = Table::rows[row].parameters;
    if (!Table::is_valid(parameters, size, *device_) || !was_built_for_device(row, size)) return false;
    for (std::size_t step = 0; step != Launcher::steps; ++step) {
      if (!shape_step(step, size, 1)) return false;
      plan_.is_empty &= plan_.shapes[step].grid.x == 0;
    }
    const auto [limit, is_graph, check_every] = Launcher::loop(parameters, size, *device_);
    if (!limit.ok || !is_graph.ok || !is_within(check_every, 1, no_upper)) return false;
    plan_.loop = {limit.value, is_graph.value != 0, check_every.value};
    plan_.alignments = Launcher::alignments(parameters, size, *device_);
    return plan_.is_empty || Launcher::compute(plan_.scalars, parameters, size, *device_);
  }

  bool shape_step(std::size_t step, const Size& size, int occupancy) {
    LaunchShape& shape = plan_.shapes[step];
    if (!make_shape(Launcher::geometry(static_cast<int>(step), occupancy, Table::rows[plan_.row].parameters,
                                       size, *device_),
                    *device_, shape))
      return false;
    shape.kernel = kernel_of(plan_.row, static_cast<int>(step));
    if (plan_.row != default_row<Table>) shape.matched = candidates_.matched;
    return true;
  }

  /// Whether the compiled kernel can run this step. Also true if a CUDA call fails, so that the search ends
  /// and the caller gets the error.
  bool kernel_fits(std::size_t step, const Size& size) {
    const LaunchShape& shape = plan_.shapes[step];
    if (shape.grid.x == 0 || plan_.status != cudaSuccess) return true;
    StepState& state = states_[plan_.row][step];
    if (state.limits.needs_set_up(shape))
      plan_.status = Devices::instance().set_up_once(ordinal_, shape, state.limits);
    if (plan_.status != cudaSuccess) return true;
    // Code for an older architecture may have taken an #if branch that cannot run this row.
    if (state.limits.built_for < Launcher::oldest_architecture[plan_.row]) return false;
    const auto threads = static_cast<int>(volume(shape.block));
    if (threads > state.limits.max_threads ||
        static_cast<long long>(shape.shared_bytes) > state.limits.granted_shared_bytes)
      return false;

    if constexpr (Launcher::reads_occupancy) {
      if (state.threads != threads || state.shared_bytes != shape.shared_bytes) {
        plan_.status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&state.occupancy, shape.kernel, threads,
                                                                     shape.shared_bytes);
        if (plan_.status != cudaSuccess) return true;
        state.threads = threads;
        state.shared_bytes = shape.shared_bytes;
      }
      return state.occupancy > 0 && shape_step(step, size, state.occupancy) &&
             (!shape.is_cooperative || volume(shape.grid) <= state.occupancy * device_->sm_count);
    } else {
      static_cast<void>(size);
      return true;
    }
  }

  bool kernels_fit(const Size& size) {
    for (std::size_t step = 0; step != Launcher::steps; ++step) {
      if (!kernel_fits(step, size)) return false;
    }
    return true;
  }

  /// Flattened, so that the many constant parts of the geometry cost nothing.
  [[gnu::flatten]] void choose(const Size& size, const Pointers& pointers) {
    bool depends_on_pointers = false;
    const auto plan_row = [&](int row) {
      if (!evaluate(row, size)) return false;
      const bool has_alignment = are_aligned(pointers);
      depends_on_pointers |= !has_alignment;
      return has_alignment && kernels_fit(size);
    };
    if (choose_row<Table>(candidates_, size, *device_, plan_row) < 0) plan_.status = cudaErrorInvalidValue;
    size_ = size;
    is_reusable_ = plan_.status == cudaSuccess && !depends_on_pointers;
  }

  struct StepState {
    KernelLimits limits;
    int threads;  ///< this and `shared_bytes` are the values for which `occupancy` was computed
    std::size_t shared_bytes;
    int occupancy;
  };

  const DeviceInfo* device_ = nullptr;
  bool serves_any_device_ = false;
  int ordinal_ = 0;
  bool is_reusable_ = false;
  Size size_{};
  Plan plan_{};
  Candidates candidates_{};
  StepState states_[default_row<Table> + 1][Launcher::steps]{};
};

}  // namespace tuned::detail
