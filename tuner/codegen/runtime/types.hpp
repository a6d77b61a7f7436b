// The types in which tuned values are written.
namespace tuned {

/// A model of GPU: its driver's name, and the numbers that a space knows as `device.*`.
struct DeviceInfo {
  const char* name;
  long long compute_major;
  long long compute_minor;
  long long sm_count;
  long long warp_size;
  long long max_threads_per_block;
  long long max_threads_per_sm;
  long long max_blocks_per_sm;
  long long max_shared_per_block;
  long long max_shared_per_sm;
  long long registers_per_sm;
  long long l2_bytes;
};

/// Where a selection's parameters come from.
enum class Match {
  exact_gpu,          ///< tuned on this model of GPU
  same_architecture,  ///< tuned on the GPU of this architecture that is nearest in SM count
  space_default       ///< not tuned: the space's default
};

constexpr const char* to_string(Match match) {
  if (match == Match::exact_gpu) return "exact_gpu";
  return match == Match::same_architecture ? "same_architecture" : "space_default";
}

/// The chosen parameters, as members, and how they were chosen.
template <class Parameters>
struct Selection : Parameters {
  Match matched;
  bool is_valid;  ///< false if nothing is valid at this size; the parameters are then the default's
};

namespace detail {

template <int count>
struct Sizes {
  long long at[count];
};

inline constexpr long long no_lower = -0x7fffffffffffffff - 1;
inline constexpr long long no_upper = 0x7fffffffffffffff;

/// The parameters that won at `size`. They are used for the sizes from `first` to `last`, both included.
template <class Gpu, class Parameters, int size_count>
struct Row {
  Gpu tuned_on;
  Sizes<size_count> size;
  Sizes<size_count> first;
  Sizes<size_count> last;
  Parameters parameters;
};

}  // namespace detail
}  // namespace tuned
