#include "codegen/costs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "codegen/expression_code.hpp"
#include "codegen/spelling.hpp"

namespace autotune::codegen {
namespace {

/// A row's launch has run on its GPU, so it needs a check only if more than the grid's length follows the
/// sizes.
std::string limit_check(const Space& space, const LaunchSpec& launch) {
  const std::array parts{launch.grid[0],    launch.grid[1],     launch.grid[2],    launch.block[0],
                         launch.block[1],   launch.block[2],    launch.cluster[0], launch.cluster[1],
                         launch.cluster[2], launch.shared_bytes};
  const auto reads_size = [&](const Expression& part) {
    return std::ranges::any_of(
        part.slots(), [&](Slot slot) { return slot >= space.size_slot(0) && slot < space.device_slot(0); });
  };
  if (std::none_of(parts.begin() + 1, parts.end(), reads_size)) return "";
  std::vector<std::string> values;
  values.reserve(parts.size());
  for (const Expression& part : parts) values.push_back(checked_code(space, part));
  return fmt::format("    if (!is_launchable({{{}}}, device)) return failure();\n", fmt::join(values, ", "));
}

std::string blocks_function(const Space& space) {
  std::string checks;
  std::vector<std::string> steps;
  for (const Step& step : space.steps) {
    checks += limit_check(space, step.launch);
    std::vector<std::string> extents;
    for (const Expression& extent : step.launch.grid) {
      if (extents.empty() || extent.text() != "1")
        extents.push_back(fmt::format("Checked({})", checked_code(space, extent)));
    }
    steps.push_back(fmt::to_string(fmt::join(extents, " * ")));
  }
  return "  [[gnu::always_inline]] static constexpr Checked blocks([[maybe_unused]] Checked occupancy, " +
         parameters_and_body(space,
                             fmt::format("{}    return {};\n", checks, fmt::join(steps, " +\n           ")));
}

/// Writes `estimate` as straight code for each row, so that the compiler works out all that follows from the
/// row's parameters. A loop over the rows would spend its time on divisions.
class EstimateWriter {
 public:
  explicit EstimateWriter(const Table& table) : table_(table), space_(table.space) {
    LocalNames names(space_);
    for (const char* own : {"corrected_cost", "costs", "curves", "CurvePlace", "device", "doublings",
                            "endless_cost", "find_load", "first_row", "grid", "GridLoad", "is_ragged",
                            "magnitude", "place_on_curves", "places", "size", "TableOf"})
      names.add(own);
    size_names_ = names.add_all(space_.size_names);
    for (const TableRow& row : table.rows) {
      for (const auto& [text, curve] : row.cost.curves) {
        if (std::ranges::count(axes_, text) == 0) axes_.push_back(text);
        curve_length_ = std::max(curve_length_, curve.size());
      }
    }
  }

  std::string members() {
    std::string body;
    for (size_t d = 0; d < size_names_.size(); ++d)
      body +=
          fmt::format("    [[maybe_unused]] const double {} = magnitude(size.at[{}]);\n", size_names_[d], d);
    body += places() + "    GridLoad grid{};\n";
    for (size_t first = 0, row = 0; row + 1 < table_.rows.size(); first = row) {
      std::string of_gpu;
      for (; row + 1 < table_.rows.size() &&
             table_.rows[row].gpu.identifier == table_.rows[first].gpu.identifier;
           ++row)
        of_gpu += cost_statement(row);
      if (of_gpu.empty()) continue;
      body += fmt::format("    if (first_row == {}) {{  // {}\n{}    }}\n", first,
                          table_.rows[first].gpu.identifier, of_gpu);
    }
    const std::string curves = curves_.empty()
                                   ? ""
                                   : fmt::format("  static constexpr double curves[][{}] = {{\n{}  }};\n\n",
                                                 curve_length_, fmt::join(curves_, ""));
    return fmt::format(
        "{}  static constexpr void estimate(int first_row, const Size& size, const DeviceInfo& device, "
        "double* costs) "
        "{{\n{}  }}\n",
        curves, body);
  }

 private:
  std::string places() const {
    std::string lines;
    for (const std::string& axis : axes_) {
      std::vector<std::string> logarithms;
      for (const size_t d : Product::parse(space_.size_names, axis).sizes)
        logarithms.push_back(fmt::format("doublings(size.at[{}])", d));
      lines += fmt::format("        place_on_curves({}, {}),\n", fmt::join(logarithms, " + "), curve_length_);
    }
    return lines.empty() ? "" : fmt::format("    const CurvePlace places[] = {{\n{}    }};\n", lines);
  }

  std::string cost_statement(size_t row) {
    const CostModel& model = table_.rows[row].cost;
    if (model.empty()) return "";
    std::vector<std::string> terms;
    for (const auto& [text, weight] : model.terms) {
      const std::string product = Product::parse(space_.size_names, text).text(size_names_);
      terms.push_back(product == "1" ? fmt::to_string(weight) : fmt::format("{} * {}", weight, product));
    }
    std::vector<std::string> corrections;
    for (auto [text, curve] : model.curves) {
      corrections.push_back(fmt::format("places[{}].on(curves[{}])",
                                        std::ranges::find(axes_, text) - axes_.begin(), curves_.size()));
      curve.resize(curve_length_, double{curve.back()});
      curves_.push_back(fmt::format("      {{{}}},\n", fmt::join(curve, ", ")));
    }
    for (const auto& [text, change] : model.ragged) {
      corrections.push_back(fmt::format("{} * is_ragged(size.at[{}])", change,
                                        Product::parse(space_.size_names, text).sizes.front()));
    }
    if (corrections.empty()) corrections.emplace_back("0");
    return fmt::format(
        R"(      costs[{0}] = !find_load<TableOf>({0}, {1}, size, device, grid) ? endless_cost : corrected_cost(
          {2},
          {3});
)",
        row, model.occupancy, fmt::join(terms, " + "), fmt::join(corrections, " + "));
  }

  const Table& table_;
  const Space& space_;
  std::vector<std::string> size_names_;
  std::vector<std::string> axes_;  ///< the products that curves follow
  size_t curve_length_ = 0;        ///< shorter curves are padded, so that all can share their places
  std::vector<std::string> curves_;
};

}  // namespace

std::string cost_members(const Table& table) {
  if (std::ranges::all_of(table.rows, &CostModel::empty, &TableRow::cost)) return "";
  return fmt::format("\n  static constexpr bool has_costs = true;\n\n{}\n{}", blocks_function(table.space),
                     EstimateWriter(table).members());
}

}  // namespace autotune::codegen
