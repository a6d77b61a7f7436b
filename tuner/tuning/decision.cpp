#include "tuning/decision.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "space/valid_set.hpp"
#include "tuning/boundaries.hpp"
#include "tuning/finals.hpp"
#include "tuning/nearby_sizes.hpp"

namespace autotune {
namespace {

/// The element of `items` that belongs to this size, or null.
template <class Item>
const Item* find_at(const Space& space, const std::vector<Item>& items, const Size& size) {
  const auto found =
      std::ranges::find_if(items, [&](const Item& item) { return space.find_size(item.size) == size; });
  return found == items.end() ? nullptr : &*found;
}

Settings bounds_of(const Space& space, const std::vector<std::optional<int64_t>>& bounds) {
  Settings settings;
  for (size_t d = 0; d < bounds.size(); ++d) {
    if (bounds[d]) settings.entries.emplace_back(space.size_names[d], *bounds[d]);
  }
  return settings;
}

std::vector<Entry> invitations(const Campaign& campaign, const Incumbents& incumbents) {
  std::vector<Entry> entries;
  for (size_t size = 0; size < campaign.space.sizes.size(); ++size) {
    for (const auto& config : {std::optional(campaign.default_config), incumbents.winners[size],
                               incumbents.rows[size], incumbents.best}) {
      if (config) entries.push_back({*config, size});
    }
  }
  return entries;
}

class Decider {
 public:
  Decider(Campaign& campaign, const Incumbents& incumbents, uint64_t seed)
      : campaign_(campaign),
        space_(campaign.space),
        incumbents_(incumbents),
        vetting_(campaign),
        finals_(campaign, vetting_, invitations(campaign, incumbents), seed) {}

  Decision decide(bool inputs_unchanged) {
    Decision decision;
    // Measuring for the boundaries checks the rows at further sizes, where one may yet fall.
    do {
      finals_.settle();
      choose_winners();
      decision.measured = describe_winners();
      decision.record =
          inputs_unchanged && incumbents_stand() ? *incumbents_.record : new_record(decision.measured);
    } while (has_a_finalist_fallen());
    vetting_.report();
    decision.notes = notes_on_bits();
    return decision;
  }

 private:
  void choose_winners() {
    winners_.clear();
    table_.assign(space_.sizes.size(), {});
    for (size_t size = 0; size < table_.size(); ++size) {
      const std::map<Config, Estimate> times = finals_.race(size).estimates();
      const Config& winner = winners_.emplace_back(choose_winner(times, incumbents_.winners[size]));
      // What failed to beat the winner counts as just behind it, so that rows and `best` prefer the winner
      // too.
      const double floor_us = times.at(winner).time_us * (1 + 1e-9);
      for (const auto& [config, time] : times)
        table_[size][config] = config == winner ? time.time_us : std::max(time.time_us, floor_us);
    }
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
                                                      : campaign_.lab.default_time_us(space_.sizes[size]),
                         finals_.output_hash(winners_[size], size)});
    }
    return winners;
  }

  bool incumbents_stand() const {
    for (size_t size = 0; size < winners_.size(); ++size) {
      const auto is_sound = [&](const std::optional<Config>& config) {
        return config && table_[size].contains(*config);
      };
      if (winners_[size] != incumbents_.winners[size] || !is_sound(incumbents_.rows[size]) ||
          !is_sound(incumbents_.best) ||
          !is_sound(space_.find_config(incumbents_.record->default_parameters))) {
        return false;
      }
    }
    return true;
  }

  InstanceRecord new_record(const std::vector<Winner>& winners) {
    const std::vector<Config> all_rounders = rank_across_sizes(table_);
    if (all_rounders.empty()) {
      throw AnswerIsNo(space_.title() +
                       ": no correct variant runs at all the tuned sizes; mend the default, or tune the "
                       "sizes as separate spaces");
    }
    const Config& best = all_rounders.front();
    InstanceRecord record{.instance = space_.instance,
                          .default_parameters = space_.describe(fallback(best)),
                          .best = space_.describe(best),
                          .winners = winners};

    const std::vector<Config> rows = choose_rows(space_, table_, space_.dispatch_tolerance);
    const std::vector<Box> boxes =
        place_boundaries(space_.sizes, rows, [&](size_t lower, size_t upper, const Size& between) {
          return duel(rows[lower], rows[upper], space_.sizes[lower], between);
        });
    for (size_t size = 0; size < rows.size(); ++size) {
      record.best_loss = std::max(record.best_loss, loss_of(table_, size, best));
      record.rows.push_back({winners[size].size, space_.describe(rows[size]),
                             bounds_of(space_, boxes[size].from), bounds_of(space_, boxes[size].below),
                             loss_of(table_, size, rows[size])});
    }
    return record;
  }

  /// What the header gives an untuned GPU. It must not be a default that is known to be wrong.
  const Config& fallback(const Config& best) {
    if (!campaign_.board.card(campaign_.default_config).is_disqualified()) return campaign_.default_config;
    campaign_.warn(
        "the default variant failed a finalist's checks, so untuned GPUs get `best` instead; mend it, or "
        "choose another default");
    return best;
  }

  std::optional<Duel> duel(const Config& lower, const Config& upper, const Size& start, const Size& between) {
    const std::optional<Size> size = allowed_size_near(start, between, [&](const Size& tried) {
      return vetting_.can_check(lower, tried) && vetting_.can_check(upper, tried) &&
             campaign_.index_of(tried) == space_.sizes.size();
    });
    if (!size) return std::nullopt;
    const std::optional<bool> lower_wins = finals_.first_is_faster(lower, upper, *size);
    campaign_.lab.release(*size);
    return lower_wins ? std::optional(Duel{*size, *lower_wins}) : std::nullopt;
  }

  bool has_a_finalist_fallen() const {
    for (size_t size = 0; size < table_.size(); ++size) {
      const auto has_fallen = [&](const auto& entry) {
        return !campaign_.board.card(entry.first).is_sound_at(size);
      };
      if (std::ranges::any_of(table_[size], has_fallen)) return true;
    }
    return false;
  }

  std::vector<std::string> notes_on_bits() const {
    size_t changed = 0;
    size_t varying = 0;
    for (size_t size = 0; size < winners_.size(); ++size) {
      const Config before = incumbents_.winners[size].value_or(campaign_.default_config);
      const Winner* recorded = incumbents_.record != nullptr
                                   ? find_at(space_, incumbents_.record->winners, space_.sizes[size])
                                   : nullptr;
      const std::string now = finals_.output_hash(winners_[size], size);
      if (winners_[size] == before && (recorded == nullptr || incumbents_.winners[size])) continue;
      varying += now.empty() ? 1 : 0;
      changed += !now.empty() && now != (recorded != nullptr ? recorded->output_hash
                                                             : finals_.output_hash(before, size))
                     ? 1
                     : 0;
    }
    const auto where = [&](size_t count) {
      return winners_.size() > 1 ? fmt::format(" at {} of {} sizes", count, winners_.size()) : "";
    };
    std::vector<std::string> notes;
    if (changed > 0) {
      notes.push_back(fmt::format(
          "The new winner changes the bits of the output{}, against {}; it is within the tolerance.",
          where(changed), incumbents_.record != nullptr ? "the earlier winner" : "the default"));
    }
    if (varying > 0)
      notes.push_back(
          fmt::format("The bits of the new winner's output differ from launch to launch{}.", where(varying)));
    return notes;
  }

  Campaign& campaign_;
  const Space& space_;
  const Incumbents& incumbents_;
  Vetting vetting_;
  Finals finals_;
  std::vector<Config> winners_;
  TimeTable table_;
};

}  // namespace

Incumbents::Incumbents(const Space& space, const InstanceRecord* earlier)
    : record(earlier), winners(space.sizes.size()), rows(space.sizes.size()) {
  if (earlier == nullptr) return;
  best = space.find_config(earlier->best);
  for (size_t size = 0; size < space.sizes.size(); ++size) {
    if (const Winner* winner = find_at(space, earlier->winners, space.sizes[size]))
      winners[size] = space.find_config(winner->parameters);
    if (const Row* row = find_at(space, earlier->rows, space.sizes[size]))
      rows[size] = space.find_config(row->parameters);
  }
}

std::vector<Config> Incumbents::all() const {
  std::vector<Config> configs;
  for (const auto& group : {winners, rows, {best}}) {
    for (const std::optional<Config>& config : group) {
      if (config) configs.push_back(*config);
    }
  }
  return configs;
}

Decision decide(Campaign& campaign, const Incumbents& incumbents, bool inputs_unchanged, uint64_t seed) {
  return Decider(campaign, incumbents, seed).decide(inputs_unchanged);
}

}  // namespace autotune
