#include "tuning/decision.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/winner_insight.hpp"
#include "checks/check_notes.hpp"
#include "checks/row_checks.hpp"
#include "records/revision.hpp"
#include "selection/choices.hpp"
#include "selection/nearby_sizes.hpp"
#include "tuning/finals_runner.hpp"
#include "tuning/shape_dispatch.hpp"

namespace autotune {
namespace {

/// The default and what the earlier record ships are always finalists.
std::vector<Finalist> invitations(const Target& target, const Incumbents& incumbents) {
  std::vector<Finalist> entries;
  for (size_t size = 0; size < target.space.sizes.size(); ++size) {
    for (const auto& config : {std::optional(target.default_config), incumbents.at[size].winner,
                               incumbents.at[size].row, incumbents.best}) {
      if (config) entries.push_back({*config, size});
    }
  }
  return entries;
}

class Decider {
 public:
  Decider(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
          const Incumbents& incumbents, const UnchangedInputs& same, uint64_t seed)
      : queue_(queue),
        table_(study_results.table()),
        reporter_(reporter),
        target_(queue.target()),
        space_(target_.space),
        incumbents_(incumbents),
        same_(same),
        finalist_checks_(queue, study_results),
        row_checks_(queue, table_, reporter, finalist_checks_),
        // Among shapes, the winners only serve as baselines, so a few leaders will do.
        finals_(space_, table_, invitations(target_, incumbents),
                (same.inputs && same.variants) || space_.has_shapes()),
        runner_(queue, study_results, reporter, finalist_checks_, seed),
        shape_dispatch_(queue, study_results, reporter, incumbents) {}

  Decision decide() {
    // Any step may disqualify a finalist, and then the finals go on without it.
    while (true) {
      runner_.settle(finals_);
      const Choices choices = choose_winners();
      reporter_.enter_phase("dispatch");
      InstanceRecord record = space_.has_shapes() ? record_for_shapes() : record_for_sizes(choices);
      const std::vector<Config> shipping_winners =
          space_.has_shapes() ? std::vector<Config>() : choices.winners();
      if (are_all_right(finals_.finalists()) && pass_as_finalists(record) &&
          rows_pass(record, shipping_winners))
        return conclude(record, choices);
    }
  }

 private:
  Choices choose_winners() {
    FinalTimes times;
    std::vector<Config> winners;
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      const std::map<Config, Estimate>& here = times.emplace_back(finals_.times_at(size));
      const std::optional<Config>& incumbent = incumbents_.at[size].winner;
      Config& winner = winners.emplace_back(choose_winner(here, incumbent));
      if (incumbent && winner != *incumbent && here.contains(*incumbent) &&
          !beats_again(winner, *incumbent, size))
        winner = *incumbent;
    }
    return {space_, incumbents_, times, winners};
  }

  /// The fastest of many challengers may have been lucky.
  bool beats_again(const Config& challenger, const Config& incumbent, size_t size) {
    const auto times = runner_.head_to_head(challenger, incumbent, space_.sizes[size], 12);
    return times && beats(times->first, times->second);
  }

  InstanceRecord record_for_shapes() {
    if (same_.inputs && same_.variants && passed_over_.empty() && shape_dispatch_.can_keep_earlier_rows())
      return *incumbents_.record;
    InstanceRecord record{.instance = space_.instance};
    shape_dispatch_.choose(record, same_.dispatch, [&](const Config& config) { return may_be_best(config); });
    record.default_parameters = space_.describe(fallback(space_.find_config(record.best).value()));
    const InstanceRecord* earlier = incumbents_.record;
    const bool is_as_before = same_.inputs && shape_dispatch_.can_keep_earlier_rows() &&
                              record.rows == earlier->rows && record.best == earlier->best;
    return is_as_before ? *earlier : record;
  }

  /// Rows with costs, and their `best`, were no finalists, so they get a finalist's checks here.
  bool pass_as_finalists(const InstanceRecord& record) {
    if (!record.has_costs()) return true;
    std::vector<Finalist> entries = rows_at_their_sizes(space_, record);
    entries.push_back({space_.find_config(record.best).value(), space_.sizes.size() - 1});
    // The later checks take their deadlines from the default's time at a row's size.
    std::vector<Experiment> untimed;
    for (const Finalist& entry : entries) {
      const Size& size = space_.size_at(entry.size);
      if (queue_.default_time_us(size) == 0)
        untimed.push_back({target_.default_config, size, screening_sampling});
    }
    for (const Result& result : queue_.run(untimed)) finalist_checks_.accept(result);
    runner_.check(entries);
    return are_all_right(entries);
  }

  InstanceRecord record_for_sizes(const Choices& choices) {
    if (same_.inputs && passed_over_.empty() && choices.confirm_the_earlier_record())
      return *incumbents_.record;
    const Config best = choices.best([&](const Config& config) { return may_be_best(config); });
    InstanceRecord record{.instance = space_.instance,
                          .default_parameters = space_.describe(fallback(best)),
                          .best = space_.describe(best)};
    const std::vector<Config> rows = choices.rows(same_.dispatch);
    std::vector<std::optional<Box>> earlier(rows.size());
    for (size_t size = 0; size < rows.size(); ++size) {
      if (rows[size] == incumbents_.at[size].row)
        earlier[size] = box_of(space_, *incumbents_.at[size].recorded_row);
    }
    const CompareAtSize compare = [&](size_t lower, size_t upper, const Size& between) {
      return compare_near(rows[lower], rows[upper], space_.sizes[lower], between);
    };
    const std::vector<Box> boxes = place_boundaries(space_.sizes, rows, compare, earlier, space_.dispatch_by);
    for (size_t size = 0; size < rows.size(); ++size) {
      const bool is_as_before = earlier[size] && has_the_earlier_winner(choices, size);
      Row& row = record.rows.emplace_back(row_of(space_, space_.sizes[size], rows[size], boxes[size]));
      row.loss = is_as_before ? incumbents_.at[size].recorded_row->loss : choices.loss_of(size, rows[size]);
      record.best_loss = std::max(record.best_loss, choices.loss_of(size, best));
    }
    return record;
  }

  /// Each new candidate costs a check at large sizes, so after a few only those that have had it are taken.
  bool may_be_best(const Config& config) const {
    constexpr size_t most_passed_over = 3;
    const Settings parameters = space_.describe(config);
    return std::ranges::count(passed_over_, parameters, &ShippedCode::parameters) == 0 &&
           (passed_over_.size() < most_passed_over || reaching_further_.contains(config));
  }

  /// `best` is a constant, which no bar can keep from a large size. So it gives way if another variant has
  /// shown that its fault is not common to all.
  bool passes_over_best(const InstanceRecord& record) {
    const ShippedCode& best = *std::ranges::find(record.code, record.best, &ShippedCode::parameters);
    reaching_further_.clear();
    for (const ShippedCode& other : record.code) {
      if (record.ships(other.parameters) && other.limits.reaches_beyond(best.limits))
        reaching_further_.insert(space_.find_config(other.parameters).value());
    }
    // If it has been passed over before, there is no other.
    if (reaching_further_.empty() ||
        std::ranges::count(passed_over_, record.best, &ShippedCode::parameters) > 0)
      return false;
    passed_over_.push_back(best);
    return true;
  }

  /// Whether the inputs and this size's winner are unchanged. If so, the record keeps its earlier numbers, so
  /// that tuning again leaves the file identical.
  bool has_the_earlier_winner(const Choices& choices, size_t size) const {
    return same_.inputs && choices.winners()[size] == incumbents_.at[size].winner;
  }

  /// What the header gives an untuned GPU. It must not be a default that is known to be wrong.
  Config fallback(const Config& best) {
    if (!table_.results_of(target_.default_config).is_disqualified()) return target_.default_config;
    reporter_.warn(
        "the default variant failed a check, so untuned GPUs get `best` instead; mend it, or "
        "choose another default");
    return best;
  }

  std::optional<Comparison> compare_near(const Config& lower, const Config& upper, const Size& start,
                                         const Size& between) {
    const std::optional<Size> size = allowed_size_near(start, between, [&](const Size& tried) {
      return can_check(target_, lower, tried) && can_check(target_, upper, tried) && !space_.is_tuned(tried);
    });
    if (!size) return std::nullopt;
    const auto times = runner_.head_to_head(lower, upper, *size, 2);
    queue_.release(*size);
    if (!times) return std::nullopt;
    const double lead_us = times->second.time_us - times->first.time_us;
    if (std::abs(lead_us) <= error_of_difference(times->first, times->second)) return std::nullopt;
    return Comparison{*size, lead_us > 0};
  }

  bool are_all_right(const std::vector<Finalist>& entries) const {
    return std::ranges::all_of(entries, [&](const Finalist& entry) {
      return table_.results_of(entry.config).can_win_at(entry.size);
    });
  }

  /// Returns whether the rows and `best` pass their checks, and notes in the record what they need.
  bool rows_pass(InstanceRecord& record, const std::vector<Config>& winners) {
    if (record.checks == checks_revision && !record.lacks_sanitizer) return true;
    const InstanceRecord* earlier = incumbents_.record;
    const bool can_reuse = same_.inputs && earlier != nullptr && earlier->checks == checks_revision;
    const bool was_checked = record.checks == checks_revision;
    // The entries of other variants may be from another toolkit, and are kept only for their bars.
    std::vector<ShippedCode> known = can_reuse ? earlier->code : std::vector<ShippedCode>();
    std::erase_if(known, [&](const ShippedCode& code) { return !earlier->ships(code.parameters); });
    if (row_checks_.check(record, winners, known)) {
      keep_open_bars(passed_over_, record);
      if (same_.sources) keep_open_bars(earlier->code, record);
      return was_checked || !passes_over_best(record);
    }
    // The other finalists often share the fault, so they are checked at the sizes where it showed.
    reporter_.enter_phase("checks");
    finalist_checks_.check(finals_.finalists());
    return false;
  }

  std::vector<Winner> describe_winners(const Choices& choices) const {
    std::vector<Winner> winners;
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      const Config& winner = choices.winners()[size];
      const std::map<Config, Estimate>& times = choices.times()[size];
      const auto raced_default = times.find(target_.default_config);
      winners.push_back({space_.describe_size(space_.sizes[size]), space_.describe(winner),
                         times.at(winner).time_us, times.at(winner).error_us,
                         raced_default != times.end() ? raced_default->second.time_us
                                                      : queue_.default_time_us(space_.sizes[size]),
                         output_hash_of(runner_.output_hashes(), {winner, size})});
    }
    return winners;
  }

  Decision conclude(const InstanceRecord& record, const Choices& choices) {
    finalist_checks_.warn_of_unchecked_sizes(reporter_);
    Decision decision{
        .measured = describe_winners(choices), .record = record, .disturbance = runner_.disturbance()};
    if (decision.disturbance.empty()) decision.disturbance = shape_dispatch_.disturbance();
    reporter_.enter_phase("insight");
    add_insights(queue_, table_, decision.measured);
    decision.record.winners = decision.measured;
    for (size_t size = 0; size < space_.sizes.size(); ++size) {
      if (has_the_earlier_winner(choices, size))
        decision.record.winners[size] = *incumbents_.at[size].recorded_winner;
    }
    if (!record.has_costs())
      decision.notes =
          notes_on_bits(target_.default_config, runner_.output_hashes(), incumbents_, choices.winners());
    std::ranges::copy(notes_on_checks(target_, table_, decision.record), std::back_inserter(decision.notes));
    std::ranges::copy(runner_.notes(), std::back_inserter(decision.notes));
    std::ranges::copy(row_checks_.notes(), std::back_inserter(decision.notes));
    std::ranges::copy(shape_dispatch_.notes(), std::back_inserter(decision.notes));
    decision.changes = describe_changes(space_, table_, choices.times(), incumbents_, decision.record);
    return decision;
  }

  MeasurementQueue& queue_;
  ResultTable& table_;
  ProgressReporter& reporter_;
  const Target& target_;
  const Space& space_;
  const Incumbents& incumbents_;
  UnchangedInputs same_;
  FinalistChecks finalist_checks_;
  RowChecks row_checks_;
  Finals finals_;
  FinalsRunner runner_;
  ShapeDispatch shape_dispatch_;
  std::vector<ShippedCode> passed_over_;  ///< as `best`
  std::set<Config> reaching_further_;     ///< than the last of those
};

}  // namespace

Decision decide(MeasurementQueue& queue, StudyResults& study_results, ProgressReporter& reporter,
                const Incumbents& incumbents, const UnchangedInputs& same, uint64_t seed) {
  return Decider(queue, study_results, reporter, incumbents, same, seed).decide();
}

}  // namespace autotune
