#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "search/strategy.hpp"
#include "trial/trial.hpp"

namespace autotune {

/// It refers into its ResultTable, since a copy of each configuration would double a long run's memory.
struct RankedVariant {
  std::reference_wrapper<const Config> config;
  Estimate time;
};

/// What is known of each variant at each tuned size. Sizes are indices into Space::sizes.
class ResultTable {
 public:
  /// One variant's verdict at each size.
  struct VariantResults {
    std::vector<bool> is_valid;
    std::vector<std::optional<Verdict>> verdicts;
    /// Whether the verdicts are another GPU's, whose times cannot be ranked with this one's.
    bool is_borrowed = false;

    /// The size whose verdict stands for the variant as a whole: a failure that disqualifies it, or else a
    /// success.
    std::optional<size_t> representative_size() const;
    bool is_disqualified() const;
    /// The sizes at which it has yet to be measured. None if it is disqualified.
    std::vector<size_t> missing_sizes() const;
    /// Whether it may win at this size: it is right here and wherever else it runs, and this GPU timed it.
    bool can_win_at(size_t size) const;
    std::optional<Resources> resources() const;
    Observation observation() const;
  };

  ResultTable(const Space& space, Device device) : space_(space), device_(std::move(device)) {}

  /// Adds an empty entry if the variant has none.
  const VariantResults& results_of(const Config& config) { return writable_results_of(config); }
  const std::map<Config, VariantResults>& variants() const { return variants_; }
  void put(const Config& config, size_t size, const Verdict& verdict);
  /// Copies from another card's table its failures, and the variants that are not fully measured here.
  void borrow_from(const ResultTable& other);
  /// Drops what was borrowed of a variant, so that it is measured here, unless it has failed. Returns whether
  /// anything was dropped.
  bool reopen(const Config& config);
  /// Whether it is known not to run correctly at this size.
  bool rules_out(const Config& config, size_t size) const;

  /// The variants that are sound at this size, fastest first.
  std::vector<RankedVariant> ranking(size_t size) const;
  /// How many variants are fully known from this GPU's own trials.
  size_t variants_tried() const;
  /// Like variants_tried(), but with the variants that other cards have measured.
  size_t variants_known() const;

 private:
  VariantResults& writable_results_of(const Config& config);

  const Space& space_;
  Device device_;
  std::map<Config, VariantResults> variants_;
};

}  // namespace autotune
