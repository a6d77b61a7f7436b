// Chooses a row of parameters for a GPU and a size. Needs types.hpp.
namespace tuned::detail {

/// Specialised for each space. `rows` is grouped by GPU and ends with the default. `is_valid` checks the
/// space's constraints.
template <class Parameters>
struct TableOf;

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

/// Maps any size to a positive number, keeping the order, so that sizes below 1 can be compared by ratio too.
constexpr double magnitude(long long size) {
  return size >= 1 ? static_cast<double>(size) : 1 / (2 - static_cast<double>(size));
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

/// Among the rows that `accepts`: the one that covers the size, else the nearest, else the default; or -1.
/// The last call of `accepts` is for the row that is returned.
///
/// The three searches are one loop because a launcher inlines `accepts`, and each copy is slow to compile.
template <class Table, class Accepts>
constexpr int choose_row(const Candidates& candidates, const typename Table::Size& size, Accepts accepts) {
  enum class Search { covering, nearest, result };
  Search search = Search::covering;
  int nearest = default_row<Table>;
  double least = 0;
  for (int row = candidates.begin;; ++row) {
    if (row == candidates.end && search == Search::covering) {
      search = Search::nearest;
      row = candidates.begin;
    }
    if (row == candidates.end) {
      search = Search::result;
      row = nearest;
    }
    if (search == Search::covering && !covers(Table::rows[row], size)) continue;
    const double distance = search == Search::nearest ? size_distance(Table::rows[row].size, size) : 0;
    if (search == Search::nearest && nearest != default_row<Table> && distance >= least) continue;

    const bool is_accepted = accepts(row);
    if (search == Search::result) return is_accepted ? row : -1;
    if (!is_accepted) continue;
    if (search == Search::covering) return row;
    nearest = row;
    least = distance;
  }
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

}  // namespace tuned::detail
