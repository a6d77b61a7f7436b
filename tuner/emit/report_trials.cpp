#include "emit/report_trials.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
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

/// Each parameter's values in order, and for each variant the index of its own.
OrderedJson parameter_columns(const std::vector<const Settings*>& variants) {
  std::vector<std::string> names;
  for (const Settings* variant : variants) {
    for (const auto& [name, value] : variant->entries) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  OrderedJson columns = OrderedJson::array();
  for (const std::string& name : names) {
    const auto value_in = [&](const Settings* variant) {
      const auto entry = std::ranges::find(variant->entries, name, &std::pair<std::string, Value>::first);
      return entry == variant->entries.end() ? Value(std::string("-")) : entry->second;
    };
    std::map<Value, size_t> places;
    for (const Settings* variant : variants) places.try_emplace(value_in(variant));
    std::vector<std::string> values;
    for (auto& [value, place] : places) {
      place = values.size();
      values.push_back(to_text(value));
    }
    std::vector<size_t> of_variant(variants.size());
    std::ranges::transform(variants, of_variant.begin(),
                           [&](const Settings* variant) { return places.at(value_in(variant)); });
    columns.push_back({{"name", name}, {"values", values}, {"of_variant", of_variant}});
  }
  return columns;
}

struct TrialColumns {
  std::vector<size_t> variant;
  std::vector<double> time_us;
  std::vector<double> seconds;

  void add(size_t index, const Trial& trial) {
    const auto shortened = [](double value) { return std::round(value * 1e3) / 1e3; };
    if (trial.verdict.status != Status::ok || trial.verdict.disturbed ||
        shortened(trial.verdict.time.time_us) <= 0)
      return;
    variant.push_back(index);
    time_us.push_back(shortened(trial.verdict.time.time_us));
    seconds.push_back(shortened(trial.seconds));
  }
};

}  // namespace

std::string size_label(const Settings& size) { return size.entries.empty() ? "any" : to_text(size); }

LatestTrials::LatestTrials(const fs::path& out, std::string space) : space_(std::move(space)) {
  for_each_trial(out, space_, [&](const Study& study, const Trial& trial) {
    Comparable& comparable = by_instance_gpu_and_key_[{study.instance, study.gpu, study.key}];
    comparable.last_started = std::max(comparable.last_started, study.started);
    Dated& held = comparable.by_variant_and_size[to_text(trial.parameters)][size_label(trial.size)];
    if (study.started >= held.started) held = {study.started, trial};
  });
}

const LatestTrials::Comparable* LatestTrials::latest(const Study& subject) const {
  const Comparable* found = nullptr;
  for (const auto& [identity, comparable] : by_instance_gpu_and_key_) {
    if (std::get<0>(identity) != subject.instance || std::get<1>(identity) != subject.gpu) continue;
    if (found == nullptr || comparable.last_started > found->last_started) found = &comparable;
  }
  return found;
}

OrderedJson LatestTrials::for_page(const Study& subject, const Reproducer& reproducer) const {
  static const Comparable none;
  const Comparable* comparable = latest(subject);
  std::vector<const Settings*> variants;
  std::map<std::string, TrialColumns> by_size;
  FailureGroups failures;
  for (const auto& [name, sizes] : (comparable != nullptr ? *comparable : none).by_variant_and_size) {
    const Trial* failure = nullptr;
    for (const auto& [size, dated] : sizes) {
      const Status status = dated.trial.verdict.status;
      if (disqualifies(status) || (status != Status::ok && failure == nullptr)) failure = &dated.trial;
    }
    if (failure != nullptr) failures.add(*failure);
    // A variant that is wrong at one size has no time worth showing at another.
    if (failure == nullptr || !disqualifies(failure->verdict.status)) {
      for (const auto& [size, dated] : sizes) by_size[size].add(variants.size(), dated.trial);
    }
    variants.push_back(&sizes.begin()->second.trial.parameters);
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
          {"parameters", parameter_columns(variants)},
          {"trials", std::move(trials)},
          {"failures", failures.for_page(subject, reproducer)}};
}

}  // namespace autotune
