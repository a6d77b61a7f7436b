#include "cli/insight_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/explanation.hpp"
#include "cli/table.hpp"
#include "measure/failure_text.hpp"

namespace autotune {
namespace {

/// Each sentence once, in the order met, with the sizes to which it applies.
class Sentences {
 public:
  void add(const std::string& sentence, const std::string& size) {
    if (sentence.empty()) return;
    auto entry = std::ranges::find(entries_, sentence, &Entry::sentence);
    if (entry == entries_.end()) entry = entries_.insert(entry, {sentence, {}});
    entry->sizes.push_back(size);
  }

  std::string text(size_t all_sizes) const {
    std::string lines;
    for (const auto& [sentence, sizes] : entries_) {
      const bool names_sizes = sizes.size() < all_sizes && !sizes.front().empty();
      lines +=
          fmt::format("  {}{}\n", names_sizes ? fmt::format("{}: ", fmt::join(sizes, ", ")) : "", sentence);
    }
    return lines;
  }

 private:
  struct Entry {
    std::string sentence;
    std::vector<std::string> sizes;
  };
  std::vector<Entry> entries_;
};

void drop_empty_columns(std::vector<std::vector<std::string>>& rows) {
  for (auto column = std::ssize(rows[0]) - 1; column >= 0; --column) {
    if (std::any_of(rows.begin() + 1, rows.end(), [&](const auto& row) { return row[column] != "-"; }))
      continue;
    for (auto& row : rows) row.erase(row.begin() + column);
  }
}

}  // namespace

std::string insight_text(const Space& space, const std::vector<Winner>& winners) {
  std::vector<std::vector<std::string>> rows{space.size_names};
  Sentences verdicts;
  Sentences edges;
  Sentences notes;
  for (const Winner& winner : winners) {
    if (!winner.insight.is_known()) continue;
    const Explanation explanation = explain(winner.insight, winner.time_us);
    std::vector<std::string>& row = rows.emplace_back();
    for (const auto& [name, value] : winner.size.entries) row.push_back(to_text(value));
    for (const auto& [name, text] : explanation.figures) {
      if (rows.size() == 2) rows[0].push_back(name);
      row.push_back(text);
    }
    verdicts.add(explanation.verdict, to_text(winner.size));
    edges.add(explanation.edges, to_text(winner.size));
    for (const std::string& note : explanation.notes) notes.add(note, "");
  }
  if (rows.size() == 1) return {};
  drop_empty_columns(rows);
  return "\n" + format_table(rows) + verdicts.text(winners.size()) + edges.text(winners.size()) +
         notes.text(0) + "\n";
}

}  // namespace autotune
