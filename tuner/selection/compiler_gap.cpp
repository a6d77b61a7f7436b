#include "selection/compiler_gap.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <limits>
#include <ranges>

#include "base/hash.hpp"

namespace autotune {
namespace {

/// The failure that stands for the variant, if NVRTC may be to blame and trying again is quick.
const Verdict* failure_to_retry(const ResultTable::VariantResults& measured) {
  for (const std::optional<Verdict>& verdict : measured.verdicts) {
    if (!verdict || verdict->status == Status::ok || verdict->status == Status::timeout) continue;
    // A launch that is over the GPU's own limits was never compiled.
    if (verdict->status != Status::over_limit || verdict->resources) return &*verdict;
  }
  return nullptr;
}

/// Failures that differ only in their numbers are of one kind, but a compile error's line tells it apart.
std::string kind_of_failure(const Verdict& verdict) {
  std::string cause = verdict.cause;
  if (verdict.status != Status::compile_error)
    std::erase_if(cause, [](unsigned char c) { return std::isalpha(c) == 0; });
  return std::string(name_of(verdict.status)) + cause;
}

}  // namespace

float gap_between(const Verdict& by_nvrtc, const Verdict& by_nvcc) {
  if (by_nvcc.status != Status::ok) return 0;
  if (by_nvrtc.status != Status::ok) return std::numeric_limits<float>::infinity();
  if (by_nvrtc.disturbed || by_nvcc.disturbed) return 0;
  const auto doubt_us = [](const Verdict& verdict) {
    return verdict.is_rough() ? first_launch_excess_us + 0.05 * verdict.time.time_us
                              : verdict.time.error_us + 0.005 * verdict.time.time_us;
  };
  const double difference_us = std::abs(by_nvrtc.likely_time_us() - by_nvcc.likely_time_us());
  if (difference_us <= doubt_us(by_nvrtc) + doubt_us(by_nvcc)) return 0;
  return static_cast<float>(difference_us / std::min(by_nvrtc.likely_time_us(), by_nvcc.likely_time_us()));
}

CompilerGaps gaps_on(const ResultTable& result_table, size_t sizes) {
  CompilerGaps gaps{std::vector<double>(sizes)};
  for (const auto& [config, measured] : result_table.variants()) {
    for (size_t size = 0; size < sizes; ++size) {
      const double gap = measured.verdicts[size] ? measured.verdicts[size]->compiler_gap : 0;
      gaps.has_nvrtc_only_failure |= std::isinf(gap) && !measured.is_disqualified();
      if (std::isfinite(gap)) gaps.by_size[size] = std::max(gaps.by_size[size], gap);
    }
  }
  return gaps;
}

bool awaits_nvcc(const ResultTable::VariantResults& measured) {
  bool has_nvrtc = false;
  for (const std::optional<Verdict>& verdict : measured.verdicts) {
    if (!verdict) continue;
    if (verdict->compiler == Compiler::nvcc && disqualifies(verdict->status)) return false;
    has_nvrtc |= verdict->compiler == Compiler::nvrtc;
  }
  return has_nvrtc && !measured.is_borrowed;
}

std::set<Config> sample_for_nvcc(const ResultTable& result_table) {
  constexpr size_t right_variants = 16;
  constexpr size_t kinds_of_failure = 8;
  std::map<std::string, Config> right_by_hash;
  std::map<std::string, Config> by_failure;
  for (const auto& [config, measured] : result_table.variants()) {
    const std::optional<size_t> size = measured.representative_size();
    if (!size || measured.is_borrowed) continue;
    if (const Verdict* failure = failure_to_retry(measured))
      by_failure.emplace(kind_of_failure(*failure), config);
    if (!measured.can_win_at(*size)) continue;
    right_by_hash.emplace(
        hash_of({reinterpret_cast<const char*>(config.data()), config.size() * sizeof config[0]}), config);
    if (right_by_hash.size() > right_variants) right_by_hash.erase(std::prev(right_by_hash.end()));
  }
  std::set<Config> sample;
  for (const auto& [hash, config] : right_by_hash) sample.insert(config);
  for (const auto& [kind, config] : by_failure | std::views::take(kinds_of_failure)) sample.insert(config);
  return sample;
}

std::set<Config> contenders_for_nvcc(const ResultTable& result_table, size_t sizes) {
  // As in the finals, a few of the fastest are taken in any case, and more if their times are nearly equal.
  constexpr size_t fewest = 3;
  constexpr size_t most_ties = 40;
  constexpr double tie = 1.015;
  constexpr size_t most_at_once = 512;  // for each size, so that a time limit is looked at now and then
  const CompilerGaps gaps = gaps_on(result_table, sizes);
  std::set<Config> contenders;
  for (size_t size = 0; size < sizes; ++size) {
    const std::vector<RankedVariant> ranking = result_table.ranking(size);
    for (size_t place = 0, taken = 0; place < ranking.size() && taken < most_at_once; ++place) {
      const ResultTable::VariantResults& measured = result_table.variants().at(ranking[place].config);
      const double fastest_us = ranking.front().time.time_us;
      const bool could_win = gaps.by_size[size] > 0 && measured.verdicts[size]->likely_time_us() <=
                                                           fastest_us * (1 + gaps.by_size[size]);
      const bool is_tied = place < most_ties && ranking[place].time.time_us <= fastest_us * tie;
      const bool contends = place < fewest || is_tied || could_win;
      if (!contends || !awaits_nvcc(measured)) continue;
      contenders.insert(ranking[place].config);
      ++taken;
    }
  }
  for (const auto& [config, measured] : result_table.variants()) {
    if (gaps.has_nvrtc_only_failure && awaits_nvcc(measured) && failure_to_retry(measured) != nullptr)
      contenders.insert(config);
  }
  return contenders;
}

}  // namespace autotune
