// Chooses a row of parameters for a GPU and a size. Needs types.hpp, checked_arithmetic.hpp, cost_rules.hpp
// and launch_rules.hpp.
namespace tuned::detail {

/// Specialised for each space. `rows` is grouped by GPU and ends with the default. `is_valid` checks the
/// space's constraints.
template <class Parameters>
struct TableOf;

/// The base of every TableOf. One whose rows have cost models defines both members anew.
struct TableDefaults {
  static constexpr bool has_costs = false;
  /// Sets the cost of each row of one GPU, whose first row is given. A row with no model keeps 0.
  template <class Size>
  static constexpr void estimate(int, const Size&, const DeviceInfo&, double*) {}
};

template <class Table>
inline constexpr int default_row = static_cast<int>(sizeof Table::rows / sizeof Table::rows[0]) - 1;

/// The range of a table's rows that one device may use.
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
    const auto model = Table::rows[begin].tuned_on;
    while (end < default_row<Table> && Table::rows[end].tuned_on == model) ++end;
    const long long distance = gpu_distance(device, device_info(model));
    if (distance < 0 || distance >= least) continue;
    least = distance;
    nearest = {begin, end, distance == 0 ? Match::exact_gpu : Match::same_architecture};
  }
  return nearest;
}

/// The product of the sizes' ratios. It ranks rows as the distance between logarithms would, but is
/// constexpr.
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

template <class Gpu, class Parameters, int count>
constexpr bool covers(const Row<Gpu, Parameters, count>& row, const Sizes<count>& size) {
  for (int i = 0; i < count; ++i) {
    if (size.at[i] < row.first.at[i] || size.at[i] > row.last.at[i]) return false;
  }
  return true;
}

/// Whether a launch keeps to the device's limits. It is given as its grid, block and cluster, and its shared
/// bytes.
constexpr bool is_launchable(const Checked (&launch)[10], const DeviceInfo& device) {
  long long values[10] = {};
  for (int i = 0; i < 10; ++i) {
    if (!launch[i].ok) return false;
    values[i] = launch[i].value;
  }
  const long long* const grid = values;
  return first_violation(grid, grid + 3, grid + 6, values[9], device).what == nullptr;
}

/// Whether the row is valid at this size. If so, `load` describes its grid.
template <class Table>
[[gnu::always_inline]] constexpr bool find_load(int row, int occupancy, const typename Table::Size& size,
                                                const DeviceInfo& device, GridLoad& load) {
  if (!Table::is_valid(Table::rows[row].parameters, size, device)) return false;
  const auto blocks = Table::blocks(occupancy, Table::rows[row].parameters, size, device);
  load = load_of(blocks.value, occupancy, device.sm_count);
  return blocks.ok;
}

/// Gives a GPU's valid rows one by one, and then the default. Rows with cost models come cheapest first, and
/// others nearest first.
template <class Table>
class RowOrder {
 public:
  constexpr int next(const Candidates& candidates, const typename Table::Size& size,
                     const DeviceInfo& device) {
    if (last_row_ < 0 && candidates.begin != candidates.end)
      Table::estimate(candidates.begin, size, device, costs_);
    int first = default_row<Table>;
    double least = endless_cost;
    for (int row = candidates.begin; row != candidates.end; ++row) {
      const double cost = costs_[Table::has_costs ? row : 0];
      const double rank = cost > 0 ? cost : size_distance(Table::rows[row].size, size);
      const bool was_given = rank < last_rank_ || (rank <= last_rank_ && row <= last_row_);
      if (rank >= least || was_given ||
          !(cost > 0 || Table::is_valid(Table::rows[row].parameters, size, device)))
        continue;
      first = row;
      least = rank;
    }
    last_rank_ = least;
    return last_row_ = first;
  }

 private:
  double costs_[Table::has_costs ? default_row<Table> : 1] = {};
  int last_row_ = -1;
  double last_rank_ = 0;
};

/// The first row that `accepts`: the one that covers the size, and then those of RowOrder. -1 if there is
/// none.
///
/// It calls `accepts` in only one place, because a launcher inlines it, and each copy is slow to compile.
template <class Table, class Accepts>
constexpr int choose_row(const Candidates& candidates, const typename Table::Size& size,
                         const DeviceInfo& device, Accepts accepts) {
  int row = candidates.begin;
  while (row != candidates.end && !covers(Table::rows[row], size)) ++row;
  for (RowOrder<Table> order;; row = candidates.end) {
    if (row == candidates.end) row = order.next(candidates, size, device);
    if (accepts(row)) return row;
    if (row == default_row<Table>) return -1;
  }
}

template <class Parameters, class Table = TableOf<Parameters>>
constexpr Selection<Parameters> select(const DeviceInfo& device, const typename Table::Size& size) {
  const Candidates candidates = candidates_for<Table>(device);
  const int row = choose_row<Table>(candidates, size, device, [&](int tried) {
    return Table::is_valid(Table::rows[tried].parameters, size, device);
  });
  if (row < 0 || row == default_row<Table>) {
    return {Table::rows[default_row<Table>].parameters, Match::space_default, row >= 0};
  }
  return {Table::rows[row].parameters, candidates.matched, true};
}

}  // namespace tuned::detail
