#include "report/report_trials.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <memory>
#include <set>

namespace autotune {
namespace {

/// Failed variants, grouped by causes that differ only in their numbers.
class FailureGroups {
 public:
  void add(const Trial& trial) {
    std::string pattern = trial.verdict.cause;
    std::erase_if(pattern, [](unsigned char c) { return std::isdigit(c) != 0 || c == '.' || c == '-'; });
    ++groups_.try_emplace({trial.verdict.status, pattern}, 0, &trial).first->second.first;
  }

  OrderedJson for_page(const Study& subject, const Reproducer& reproducer) const {
    std::multimap<size_t, const Trial*, std::greater<>> commonest_first;
    for (const auto& [pattern, group] : groups_) commonest_first.insert(group);
    OrderedJson failures = OrderedJson::array();
    for (const auto& [variants, example] : commonest_first) {
      failures.push_back({{"variants", variants},
                          {"status", name_of(example->verdict.status)},
                          {"cause", example->verdict.cause},
                          {"command", reproducer(subject, *example)}});
    }
    return failures;
  }

 private:
  std::map<std::pair<Status, std::string>, std::pair<size_t, const Trial*>> groups_;
};

/// Numbers the values of each parameter, so that a variant takes a few bytes.
class ParameterCodes {
 public:
  /// A code for each parameter, up to the last that the variant has. 0 stands for one that it lacks.
  using Variant = std::vector<uint32_t>;

  Variant encode(const Settings& parameters) {
    Variant variant;
    variant.reserve(parameters.entries.size());
    for (const auto& [name, value] : parameters.entries) {
      const size_t index = std::ranges::find(columns_, name, &Column::name) - columns_.begin();
      if (index == columns_.size()) columns_.push_back({name});
      std::map<Value, uint32_t>& codes = columns_[index].codes;
      variant.resize(std::max(variant.size(), index + 1));
      variant[index] = codes.try_emplace(value, codes.size() + 1).first->second;
    }
    return variant;
  }

  /// Each parameter's values in order, and for each variant the index of its own.
  OrderedJson for_page(const std::vector<const Variant*>& variants) const {
    OrderedJson json = OrderedJson::array();
    for (size_t index = 0; index < columns_.size(); ++index) {
      std::vector<std::string> values;
      std::vector<size_t> places(columns_[index].codes.size() + 1, columns_[index].codes.size());
      for (const auto& [value, code] : columns_[index].codes) {
        places[code] = values.size();
        values.push_back(to_text(value));
      }
      std::vector<size_t> of_variant(variants.size());
      std::ranges::transform(variants, of_variant.begin(), [&](const Variant* variant) {
        return places[index < variant->size() ? (*variant)[index] : 0];
      });
      if (std::ranges::count(of_variant, places[0]) > 0) values.emplace_back("-");
      json.push_back({{"name", columns_[index].name}, {"values", values}, {"of_variant", of_variant}});
    }
    return json;
  }

 private:
  struct Column {
    std::string name;
    std::map<Value, uint32_t> codes{};
  };
  std::vector<Column> columns_;
};

/// As much of a trial as the page needs.
struct ShownTrial {
  const std::string* started = nullptr;  ///< of its study
  double time_us = 0;                    ///< 0 if it has none to show
  double seconds = 0;
  std::unique_ptr<Trial> failure;
};

struct TrialColumns {
  std::vector<size_t> variant;
  std::vector<double> time_us;
  std::vector<double> seconds;

  void add(size_t index, const ShownTrial& trial) {
    const auto shortened = [](double value) { return std::round(value * 1e3) / 1e3; };
    if (shortened(trial.time_us) <= 0) return;
    variant.push_back(index);
    time_us.push_back(shortened(trial.time_us));
    seconds.push_back(shortened(trial.seconds));
  }
};

/// Of each variant and size, the trial of the latest study.
class ComparableTrials {
 public:
  void add(const Study& study, const Trial& trial) {
    const Verdict& verdict = trial.verdict;
    const bool is_ok = verdict.status == Status::ok;
    const auto [label, is_new_size] = texts_.insert(size_label(trial.size));
    if (is_new_size) sizes_.push_back(trial.size);
    ShownTrial& held = by_variant_[codes_.encode(trial.parameters)][*label];
    if (held.started != nullptr && study.started < *held.started) return;
    held = {&*texts_.insert(study.started).first, is_ok && !verdict.disturbed ? verdict.time.time_us : 0,
            trial.seconds, is_ok ? nullptr : std::make_unique<Trial>(trial)};
  }

  const std::vector<Settings>& sizes() const { return sizes_; }

  OrderedJson for_page(const Study& subject, const Reproducer& reproducer) const {
    std::vector<const ParameterCodes::Variant*> variants;
    std::map<std::string_view, TrialColumns> by_size;
    FailureGroups failures;
    for (const auto& [variant, sizes] : by_variant_) {
      const Trial* failure = nullptr;
      for (const auto& [size, trial] : sizes) {
        if (trial.failure && (failure == nullptr || disqualifies(trial.failure->verdict.status)))
          failure = trial.failure.get();
      }
      if (failure != nullptr) failures.add(*failure);
      // A variant that is wrong at one size has no time worth showing at another.
      if (failure == nullptr || !disqualifies(failure->verdict.status)) {
        for (const auto& [size, trial] : sizes) by_size[size].add(variants.size(), trial);
      }
      variants.push_back(&variant);
    }
    OrderedJson trials = OrderedJson::array();
    for (const auto& [size, columns] : by_size) {
      if (columns.variant.empty()) continue;
      trials.push_back({{"size", size},
                        {"variant", columns.variant},
                        {"time_us", columns.time_us},
                        {"seconds", columns.seconds}});
    }
    return {{"variants", variants.size()},
            {"parameters", codes_.for_page(variants)},
            {"trials", std::move(trials)},
            {"failures", failures.for_page(subject, reproducer)},
            {"nights", OrderedJson::array()}};
  }

 private:
  ParameterCodes codes_;
  std::vector<Settings> sizes_;
  std::set<std::string> texts_;  ///< sizes and dates, which many trials share
  std::map<ParameterCodes::Variant, std::map<std::string_view, ShownTrial>> by_variant_;
};

}  // namespace

std::string size_label(const Settings& size) { return size.entries.empty() ? "any" : to_text(size); }

ReportTrials::ReportTrials(fs::path out) : out_(std::move(out)) {
  for (const Study& study : stored_studies(out_))
    by_space_instance_and_gpu_[{study.space, study.instance, study.gpu}].studies.push_back(study);
  for_each_past_winner(out_, [&](const PastWinner& winner) {
    by_space_instance_and_gpu_[{winner.space, winner.instance, winner.gpu}].nights.push_back(
        {winner.finished, size_label(winner.size), to_text(winner.parameters), winner.time_us});
  });
  for (auto& [subject, history] : by_space_instance_and_gpu_)
    std::ranges::stable_sort(history.nights, {}, &ShownWinner::finished);
}

ReportTrials::ForPage ReportTrials::for_page(const Study& subject, const Reproducer& reproducer) const {
  ComparableTrials trials;
  const auto found = by_space_instance_and_gpu_.find({subject.space, subject.instance, subject.gpu});
  if (found == by_space_instance_and_gpu_.end()) return {trials.for_page(subject, reproducer), {}};
  const auto& [studies, nights] = found->second;

  // Of two that started in one second, the one that was stored later.
  const auto latest = std::ranges::max_element(studies.rbegin(), studies.rend(), {}, &Study::started);
  std::set<std::string> cards;
  for (const Study& study : studies) {
    if (study.key != latest->key || !cards.insert(study.card).second) continue;
    for_each_trial_like(out_, study, [&](const Study& own, const Trial& trial) { trials.add(own, trial); });
  }
  OrderedJson json = trials.for_page(subject, reproducer);
  for (const ShownWinner& winner : nights) {
    OrderedJson& shown = json["nights"].emplace_back();
    shown["finished"] = winner.finished;
    shown["size"] = winner.size;
    shown["parameters"] = winner.parameters;
    shown["time_us"] = winner.time_us;
  }
  return {std::move(json), trials.sizes()};
}

}  // namespace autotune
