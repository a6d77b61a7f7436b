#include "cli/row_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "cli/table.hpp"

namespace autotune {
namespace {

/// "16..4096", or "64". Where all are multiples of 2, 4 or 8, that is added, as in "16..4096 by 4".
std::string span_of(const std::vector<const Shape*>& shapes, size_t dimension) {
  std::set<int64_t> extents;
  int64_t bits = 8;
  for (const Shape* shape : shapes) bits |= *extents.insert(shape->size[dimension]).first;
  if (extents.size() < 2) return extents.empty() ? "-" : std::to_string(*extents.begin());
  const int64_t unit = bits & -bits;
  return fmt::format("{}..{}{}", *extents.begin(), *extents.rbegin(),
                     unit > 1 ? fmt::format(" by {}", unit) : "");
}

}  // namespace

std::string row_map_text(const Space& space, const Device& device, const InstanceRecord& record) {
  std::vector<std::vector<const Shape*>> served(record.rows.size());
  double all_weight = 0;
  for (const Shape& shape : space.shapes) {
    all_weight += shape.weight;
    if (const auto row = cheapest_row(space, record.rows, shape.size, device)) served[*row].push_back(&shape);
  }
  std::vector<std::vector<std::string>> lines{space.size_names};
  for (const Parameter& parameter : space.parameters) lines[0].push_back(parameter.name);
  lines[0].emplace_back("share");
  std::set<Config> instantiations;
  for (size_t i = 0; i < record.rows.size(); ++i) {
    std::vector<std::string>& line = lines.emplace_back();
    for (size_t d = 0; d < space.size_names.size(); ++d) line.push_back(span_of(served[i], d));
    const Config config = space.find_config(record.rows[i].parameters).value();
    for (const auto& [name, value] : space.describe(config).entries) line.push_back(to_text(value));
    double weight = 0;
    for (const Shape* shape : served[i]) weight += shape->weight;
    line.push_back(fmt::format("{:.1f}%", 100 * weight / all_weight));
    instantiations.insert(space.instantiation_of(config));
  }
  const HeldOutLoss& loss = record.held_out;
  return fmt::format(
      "  `launch` and `select` take the row with the lowest estimated time, from {}:\n{}"
      "  On {} that were held out, the choice is {:.1f}% behind the fastest variant measured, and {:.1f}% at "
      "worst.\n"
      "  `best` is {}, at most {:.1f}% behind.\n",
      counted(instantiations.size(), "instantiation"), format_table(lines), counted(loss.shapes, "shape"),
      100 * loss.mean, 100 * loss.worst, to_text(record.best), 100 * record.best_loss);
}

}  // namespace autotune
