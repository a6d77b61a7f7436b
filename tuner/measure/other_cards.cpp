#include "measure/other_cards.hpp"

#include <algorithm>
#include <ranges>

#include "selection/cover.hpp"
#include "space/valid_set.hpp"
#include "store/trial_files.hpp"

namespace autotune {

void load_trial(ResultTable& result_table, const Space& space, SpaceInputs& inputs, const Trial& trial) {
  const std::optional<Config> config = space.find_config(trial.parameters);
  const std::optional<Size> size = space.find_size(trial.size);
  if (!config || !size || trial.verdict.disturbed || !inputs.note_stored(*config, trial.extra_files)) return;
  const ResultTable::VariantResults& measured = result_table.results_of(*config);
  Verdict verdict = trial.verdict;
  size_t index = space.index_of(*size);
  if (index == space.size_count()) {
    // The header still hands out a size that is no longer tuned, so a failure there still counts.
    if (!disqualifies(verdict.status)) return;
    index = 0;
    while (index < space.size_count() &&
           !is_valid_at(space, *config, space.size_at(index), result_table.device()))
      ++index;
    verdict.failed_at = trial.failing_size();
  }
  const Verdict* known = measured.verdict_at(index);
  if (index == space.size_count() || (known != nullptr && disqualifies(known->status))) return;
  result_table.put(*config, index, verdict);
}

std::vector<ResultTable> read_other_cards(const fs::path& out, const std::string& own_card,
                                          const Study& study, const Space& space, const Device& device,
                                          SpaceInputs& inputs) {
  std::vector<ResultTable> result_tables;
  if (std::map<std::string, fs::path> files = trial_files(out); files.size() == files.count(own_card))
    return result_tables;
  constexpr int64_t recent_studies = 3;
  Study current;
  for_each_recent_trial(out, study.space, study.instance, recent_studies,
                        [&](const Study& other, const Trial& trial) {
                          if (other.key != study.key || other.card == own_card) return;
                          if (other.card != current.card) {
                            current = other;
                            result_tables.emplace_back(space, device);
                          }
                          if (other.started == current.started)
                            load_trial(result_tables.back(), space, inputs, trial);
                        });
  return result_tables;
}

std::set<Config> leaders_of(const ResultTable& other, const ResultTable& own, const Space& space) {
  constexpr size_t fewest = 3;
  constexpr size_t most = 40;
  constexpr double reach = 1.05;  // wider than the finals', since cards differ
  std::set<Config> leaders;
  TimeTable table(space.sizes.size());
  for (size_t size = 0; size < table.size(); ++size) {
    std::vector<RankedVariant> ranking = other.ranking(size);
    std::erase_if(ranking, [&](const RankedVariant& ranked) { return own.rules_out(ranked.config, size); });
    for (size_t place = 0; place < ranking.size(); ++place) {
      const auto& [config, time] = ranking[place];
      table[size][config] = time.time_us;
      if (place < fewest || (place < most && time.time_us <= reach * ranking.front().time.time_us))
        leaders.insert(config);
    }
  }
  if (table.size() < 2 || std::ranges::any_of(table, [](const auto& times) { return times.empty(); }))
    return leaders;
  const std::vector<Config> ranked_across_sizes = rank_across_sizes(table);
  for (const Config& config : ranked_across_sizes | std::views::take(fewest)) leaders.insert(config);
  for (const Config& config : choose_rows(space, table, space.dispatch_tolerance)) leaders.insert(config);
  return leaders;
}

}  // namespace autotune
