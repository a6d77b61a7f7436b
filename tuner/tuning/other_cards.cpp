#include "tuning/other_cards.hpp"

#include <algorithm>
#include <ranges>

#include "store/trial_files.hpp"
#include "tuning/cover.hpp"

namespace autotune {

void take_up_trial(Board& board, const Space& space, SpaceInputs& inputs, const Trial& trial) {
  const std::optional<Config> config = space.find_config(trial.parameters);
  const std::optional<Size> size = space.find_size(trial.size);
  if (!config || !size || trial.verdict.disturbed || !inputs.note_stored(*config, trial.extra_files)) return;
  const Board::Sheet& sheet = board.sheet(*config);
  Verdict verdict = trial.verdict;
  size_t index = space.index_of(*size);
  if (index == space.sizes.size()) {
    // The header still hands out a size that is no longer tuned, so a failure there still counts.
    if (!disqualifies(verdict.status)) return;
    index = std::ranges::find(sheet.is_valid, true) - sheet.is_valid.begin();
    verdict.failed_at = trial.failing_size();
  }
  if (index == space.sizes.size() || (sheet.verdicts[index] && disqualifies(sheet.verdicts[index]->status)))
    return;
  board.put(*config, index, verdict);
}

std::vector<Board> read_other_cards(const fs::path& out, const std::string& own_card, const Study& study,
                                    const Space& space, const Device& device, SpaceInputs& inputs) {
  std::vector<Board> boards;
  if (std::map<std::string, fs::path> files = trial_files(out); files.size() == files.count(own_card))
    return boards;
  constexpr int64_t recent_studies = 3;
  Study current;
  for_each_recent_trial(out, study.space, study.instance, recent_studies,
                        [&](const Study& other, const Trial& trial) {
                          if (other.key != study.key || other.card == own_card) return;
                          if (other.card != current.card) {
                            current = other;
                            boards.emplace_back(space, device);
                          }
                          if (other.started == current.started)
                            take_up_trial(boards.back(), space, inputs, trial);
                        });
  return boards;
}

std::set<Config> leaders_of(const Board& other, const Board& own, const Space& space) {
  constexpr size_t fewest = 3;
  constexpr size_t most = 40;
  constexpr double reach = 1.05;  // wider than the finals', since cards differ
  std::set<Config> leaders;
  TimeTable table(space.sizes.size());
  for (size_t size = 0; size < table.size(); ++size) {
    std::vector<Standing> ranking = other.ranking(size);
    std::erase_if(ranking, [&](const Standing& standing) { return own.rules_out(standing.config, size); });
    for (size_t place = 0; place < ranking.size(); ++place) {
      const auto& [config, time] = ranking[place];
      table[size][config] = time.time_us;
      if (place < fewest || (place < most && time.time_us <= reach * ranking.front().time.time_us))
        leaders.insert(config);
    }
  }
  if (table.size() < 2 || std::ranges::any_of(table, [](const auto& times) { return times.empty(); }))
    return leaders;
  const std::vector<Config> all_rounders = rank_across_sizes(table);
  for (const Config& config : all_rounders | std::views::take(fewest)) leaders.insert(config);
  for (const Config& config : choose_rows(space, table, space.dispatch_tolerance)) leaders.insert(config);
  return leaders;
}

}  // namespace autotune
