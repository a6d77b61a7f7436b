#include "tuning/decision.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "selection/nearby_sizes.hpp"
#include "tuning/check_notes.hpp"
#include "tuning/finals.hpp"
#include "tuning/insight.hpp"
#include "tuning/notes.hpp"
#include "tuning/row_checks.hpp"

namespace autotune {
namespace {

std::vector<Finalist> invitations(const Campaign& campaign, const Incumbents& incumbents) {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < campaign.space.sizes.size(); ++size) {
    for (const auto& config : {std::optional(campaign.default_config), incumbents.at[size].winner,
                               incumbents.at[size].row, incumbents.best}) {
      if (config) entries.push_back({*config, size});
    }
  }
  return entries;
}

class Decider {
 public:
  Decider(Campaign& campaign, const Incumbents& incumbents, const UnchangedInputs& same, uint64_t seed)
      : campaign_(campaign),
        space_(campaign.space),
        incumbents_(incumbents),
        same_(same),
        finalist_checks_(campaign),
        row_checks_(campaign, finalist_checks_),
        finals_(campaign, finalist_checks_, invitations(campaign, incumbents), seed,
                same.inputs && same.variants) {}

  Decision decide() {
    Decision decision;
    // Measuring head to head checks finalists further, and one may yet fall.
    do {
      campaign_.phase_timer.enter("finals");
      finals_.settle();
      choose_winners();
      campaign_.phase_timer.enter("dispatch");
      decision.record = same_.inputs && incumbents_stand() ? *incumbents_.record : new_record();
    } while (is_a_finalist_disqualified() || !rows_pass(decision.record));
    finalist_checks_.report();
    decision.measured = describe_winners();
    campaign_.phase_timer.enter("insight");
    add_insights(campaign_, decision.measured);
    decision.record.winners = decision.measured;
    for (size_t size = 0; size < winners_.size(); ++size) {
      if (same_.inputs && winners_[size] == incumbents_.at[size].winner)
        decision.record.winners[size] = *incumbents_.at[size].recorded_winner;
    }
    decision.notes = notes_on_bits(campaign_, finals_, incumbents_, winners_);
    std::ranges::copy(notes_on_checks(campaign_, decision.record), std::back_inserter(decision.notes));
    std::ranges::copy(row_checks_.notes(), std::back_inserter(decision.notes));
    decision.changes = describe_changes(campaign_, finals_, incumbents_, decision.record);
    return decision;
  }

 private:
  void choose_winners() {
    winners_.clear();
    table_.assign(space_.sizes.size(), {});
    for (size_t size = 0; size < table_.size(); ++size) {
      const std::map<Config, Estimate> times = finals_.race(size).estimates();
      const std::optional<Config>& incumbent = incumbents_.at[size].winner;
      Config& winner = winners_.emplace_back(choose_winner(times, incumbent));
      if (incumbent && winner != *incumbent && times.contains(*incumbent) &&
          !beats_again(winner, *incumbent, size))
        winner = *incumbent;
      // What failed to beat the winner counts as just behind it, so that rows and `best` prefer the winner
      // too.
      const double floor_us = times.at(winner).time_us * (1 + 1e-9);
      for (const auto& [config, time] : times)
        table_[size][config] = config == winner ? time.time_us : std::max(time.time_us, floor_us);
    }
  }

  /// The fastest of many challengers may have been lucky.
  bool beats_again(const Config& challenger, const Config& incumbent, size_t size) {
    const auto times = finals_.head_to_head(challenger, incumbent, space_.sizes[size], 12);
    return times && beats(times->first, times->second);
  }

  std::vector<Winner> describe_winners() const {
    std::vector<Winner> winners;
    for (size_t size = 0; size < winners_.size(); ++size) {
      const std::map<Config, Estimate> times = finals_.race(size).estimates();
      const Estimate& time = times.at(winners_[size]);
      const auto raced_default = times.find(campaign_.default_config);
      winners.push_back({space_.describe_size(space_.sizes[size]), space_.describe(winners_[size]),
                         time.time_us, time.error_us,
                         raced_default != times.end() ? raced_default->second.time_us
                                                      : campaign_.queue.default_time_us(space_.sizes[size]),
                         finals_.output_hash(winners_[size], size)});
    }
    return winners;
  }

  bool is_sound(const std::optional<Config>& config, size_t size) const {
    return config && table_[size].contains(*config);
  }

  bool incumbents_stand() const {
    for (size_t size = 0; size < winners_.size(); ++size) {
      if (winners_[size] != incumbents_.at[size].winner || !is_sound(incumbents_.at[size].row, size) ||
          !is_sound(incumbents_.best, size) ||
          !is_sound(space_.find_config(incumbents_.record->default_parameters), size)) {
        return false;
      }
    }
    return true;
  }

  /// A row that was the winner goes with it. One that stood in for the winner stays until it is clearly out
  /// of tolerance.
  bool row_stands(size_t size) const {
    const Incumbents::AtSize& earlier = incumbents_.at[size];
    if (!same_.dispatch || !is_sound(earlier.row, size)) return false;
    if (earlier.row == earlier.winner) return earlier.winner == winners_[size];
    const std::map<Config, Estimate> times = finals_.race(size).estimates();
    return !beats(times.at(winners_[size]), times.at(*earlier.row),
                  std::max(space_.dispatch_tolerance, earlier.recorded_row->loss));
  }

  std::vector<Config> new_rows() const {
    TimeTable open = table_;
    for (size_t size = 0; size < open.size(); ++size) {
      if (row_stands(size)) open[size] = {{*incumbents_.at[size].row, 1}};
    }
    std::vector<Config> rows = choose_rows(space_, open, space_.dispatch_tolerance);
    std::set<Config> instantiations;
    for (const Config& row : rows) instantiations.insert(space_.instantiation_of(row));
    const bool is_over_cap = std::ssize(instantiations) > space_.max_instantiations.value_or(INT32_MAX);
    return is_over_cap ? choose_rows(space_, table_, space_.dispatch_tolerance) : rows;
  }

  Config new_best() const {
    const std::vector<Config> ranked_across_sizes = rank_across_sizes(table_);
    if (ranked_across_sizes.empty()) {
      throw AnswerIsNo(space_.title() +
                       ": no correct variant runs at all the tuned sizes; mend the default, or tune the "
                       "sizes as separate spaces");
    }
    const Config& best = ranked_across_sizes.front();
    if (std::ranges::count(ranked_across_sizes, incumbents_.best) == 0) return best;
    std::vector<double> ratios;
    for (const auto& times : table_) ratios.push_back(times.at(best) / times.at(*incumbents_.best));
    return geometric_mean(ratios) <= 0.99 ? best : *incumbents_.best;
  }

  InstanceRecord new_record() {
    const Config best = new_best();
    InstanceRecord record{.instance = space_.instance,
                          .default_parameters = space_.describe(fallback(best)),
                          .best = space_.describe(best)};
    const std::vector<Config> rows = new_rows();
    std::vector<std::optional<Box>> earlier(rows.size());
    for (size_t size = 0; size < rows.size(); ++size) {
      if (rows[size] == incumbents_.at[size].row)
        earlier[size] = box_of(space_, *incumbents_.at[size].recorded_row);
    }
    const CompareAtSize compare = [&](size_t lower, size_t upper, const Size& between) {
      return comparison(rows[lower], rows[upper], space_.sizes[lower], between);
    };
    const std::vector<Box> boxes = place_boundaries(space_.sizes, rows, compare, earlier, space_.dispatch_by);
    for (size_t size = 0; size < rows.size(); ++size) {
      const bool is_as_before =
          same_.inputs && earlier[size] && winners_[size] == incumbents_.at[size].winner;
      Row& row = record.rows.emplace_back(row_of(space_, space_.sizes[size], rows[size], boxes[size]));
      row.loss = is_as_before ? incumbents_.at[size].recorded_row->loss : loss_of(table_, size, rows[size]);
      record.best_loss = std::max(record.best_loss, loss_of(table_, size, best));
    }
    return record;
  }

  /// What the header gives an untuned GPU. It must not be a default that is known to be wrong.
  Config fallback(const Config& best) {
    if (!campaign_.result_table.results_of(campaign_.default_config).is_disqualified())
      return campaign_.default_config;
    campaign_.warn(
        "the default variant failed a finalist's checks, so untuned GPUs get `best` instead; mend it, or "
        "choose another default");
    return best;
  }

  std::optional<Comparison> comparison(const Config& lower, const Config& upper, const Size& start,
                                       const Size& between) {
    const std::optional<Size> size = allowed_size_near(start, between, [&](const Size& tried) {
      return finalist_checks_.can_check(lower, tried) && finalist_checks_.can_check(upper, tried) &&
             !space_.is_tuned(tried);
    });
    if (!size) return std::nullopt;
    const auto times = finals_.head_to_head(lower, upper, *size, 2);
    campaign_.queue.release(*size);
    if (!times) return std::nullopt;
    const double lead_us = times->second.time_us - times->first.time_us;
    return std::abs(lead_us) > error_of_difference(times->first, times->second)
               ? std::optional(Comparison{*size, lead_us > 0})
               : std::nullopt;
  }

  /// Notes in the record what its rows need.
  bool rows_pass(InstanceRecord& record) {
    if (record.checks == checks_revision && !record.lacks_sanitizer) return true;
    const bool has_earlier =
        same_.inputs && incumbents_.record != nullptr && incumbents_.record->checks == checks_revision;
    if (row_checks_.check(record, winners_,
                          has_earlier ? incumbents_.record->code : std::vector<ShippedCode>())) {
      if (same_.sources) keep_open_bars(record);
      return true;
    }
    campaign_.phase_timer.enter("checks");
    finalist_checks_.check(finals_.finalists());
    return false;
  }

  /// A run with less memory or time may not get as far as the one that found a fault.
  void keep_open_bars(InstanceRecord& record) const {
    for (ShippedCode& code : record.code) {
      for (const ShippedCode& earlier : incumbents_.record->code) {
        if (earlier.parameters == code.parameters && code.limits.leaves_open(earlier.limits))
          code.limits.buffer_bytes = earlier.limits.buffer_bytes;
      }
    }
  }

  bool is_a_finalist_disqualified() const {
    for (size_t size = 0; size < table_.size(); ++size) {
      const auto is_disqualified = [&](const auto& entry) {
        return !campaign_.result_table.results_of(entry.first).is_sound_at(size);
      };
      if (std::ranges::any_of(table_[size], is_disqualified)) return true;
    }
    return false;
  }

  Campaign& campaign_;
  const Space& space_;
  const Incumbents& incumbents_;
  UnchangedInputs same_;
  FinalistChecks finalist_checks_;
  RowChecks row_checks_;
  Finals finals_;
  std::vector<Config> winners_;
  TimeTable table_;
};

}  // namespace

Decision decide(Campaign& campaign, const Incumbents& incumbents, const UnchangedInputs& same,
                uint64_t seed) {
  return Decider(campaign, incumbents, same, seed).decide();
}

}  // namespace autotune
