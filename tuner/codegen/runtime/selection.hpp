// How a row of parameters is chosen for a GPU and a size. The same for every space.
namespace tuned {

enum class gpu : int;  // NOLINT(readability-identifier-naming)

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

constexpr const DeviceInfo& device_info(gpu model);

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

/// What was chosen at `size`, for the sizes from `first` to `last`, both included.
template <class Parameters, int size_count>
struct Row {
  gpu tuned_on;
  Sizes<size_count> size;
  Sizes<size_count> first;
  Sizes<size_count> last;
  Parameters parameters;
};

/// A space's `rows`, grouped by GPU and ending with its default, and the conditions that make one `is_valid`.
template <class Parameters>
struct TableOf;

template <class Table>
inline constexpr int default_row = static_cast<int>(sizeof Table::rows / sizeof Table::rows[0]) - 1;

/// The rows of a table that serve one device.
struct Candidates {
  int begin;
  int end;
  Match matched;
};

constexpr bool same_text(const char* a, const char* b) {
  for (; *a != '\0' && *a == *b; ++a) ++b;
  return *a == *b;
}

/// 0 for the same model, -1 for another architecture, and else growing with the gap in SM count.
constexpr long long gpu_distance(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.compute_major != b.compute_major || a.compute_minor != b.compute_minor) return -1;
  const long long gap = a.sm_count < b.sm_count ? b.sm_count - a.sm_count : a.sm_count - b.sm_count;
  return gap == 0 && same_text(a.name, b.name) ? 0 : gap + 1;
}

template <class Table>
constexpr Candidates candidates_for(const DeviceInfo& device) {
  Candidates nearest{0, 0, Match::space_default};
  long long least = no_upper;
  for (int begin = 0, end = 0; begin < default_row<Table>; begin = end) {
    const gpu model = Table::rows[begin].tuned_on;
    while (end < default_row<Table> && Table::rows[end].tuned_on == model) ++end;
    const long long distance = gpu_distance(device, device_info(model));
    if (distance < 0 || distance >= least) continue;
    least = distance;
    nearest = {begin, end, distance == 0 ? Match::exact_gpu : Match::same_architecture};
  }
  return nearest;
}

/// Positive and rising, so that sizes below 1 have ratios too.
constexpr double magnitude(long long size) {
  return size >= 1 ? static_cast<double>(size) : 1 / (2 - static_cast<double>(size));
}

/// Orders as the sum of the distances between logarithms does, which C++17 cannot compute at compile time.
template <int count>
constexpr double size_distance(const Sizes<count>& a, const Sizes<count>& b) {
  double product = 1;
  for (int i = 0; i < count; ++i) {
    const double x = magnitude(a.at[i]);
    const double y = magnitude(b.at[i]);
    product *= x < y ? y / x : x / y;
  }
  return product;
}

template <class Parameters, int count>
constexpr bool covers(const Row<Parameters, count>& row, const Sizes<count>& size) {
  for (int i = 0; i < count; ++i) {
    if (size.at[i] < row.first.at[i] || size.at[i] > row.last.at[i]) return false;
  }
  return true;
}

/// The row that covers the size, else the nearest, else the default, among those that `accepts`; or -1.
template <class Table, class Accepts>
constexpr int choose_row(const Candidates& candidates, const typename Table::Size& size, Accepts accepts) {
  for (int row = candidates.begin; row < candidates.end; ++row) {
    if (covers(Table::rows[row], size) && accepts(row)) return row;
  }
  int nearest = -1;
  double least = 0;
  for (int row = candidates.begin; row < candidates.end; ++row) {
    const double distance = size_distance(Table::rows[row].size, size);
    if ((nearest >= 0 && distance >= least) || !accepts(row)) continue;
    nearest = row;
    least = distance;
  }
  return nearest < 0 && accepts(default_row<Table>) ? default_row<Table> : nearest;
}

template <class Parameters, class Table = TableOf<Parameters>>
constexpr Selection<Parameters> select(const DeviceInfo& device, const typename Table::Size& size) {
  const Candidates candidates = candidates_for<Table>(device);
  const int row = choose_row<Table>(candidates, size, [&](int tried) {
    return Table::is_valid(Table::rows[tried].parameters, size, device);
  });
  if (row < 0 || row == default_row<Table>) {
    return {Table::rows[default_row<Table>].parameters, Match::space_default, row >= 0};
  }
  return {Table::rows[row].parameters, candidates.matched, true};
}

}  // namespace detail
}  // namespace tuned
