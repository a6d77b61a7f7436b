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

/// What is known of each variant at each tuned size, and at some shapes. Sizes are indices for
/// Space::size_at().
class ResultTable {
 public:
  /// One variant's verdict at each size.
  struct VariantResults {
    std::vector<bool> is_valid;
    std::vector<std::optional<Verdict>> verdicts;
    std::map<size_t, Verdict> at_shapes;  ///< that are no tuned sizes
    /// Whether the verdicts are another GPU's, whose times cannot be ranked with this one's.
    bool is_borrowed = false;

    /// Null if there is none.
    const Verdict* verdict_at(size_t size) const;
    /// The sizes at which it has a verdict, in order.
    std::vector<size_t> known_sizes() const;
    /// The size whose verdict stands for the variant as a whole: a failure that disqualifies it, or else a
    /// success.
    std::optional<size_t> representative_size() const;
    bool is_disqualified() const;
    /// The sizes at which it has yet to be measured. None if it is disqualified.
    std::vector<size_t> missing_sizes() const;
    /// Whether this GPU has run it at all its tuned sizes, and it has been right everywhere.
    bool is_sound() const { return !is_borrowed && !is_disqualified() && missing_sizes().empty(); }
    /// Whether it is sound, and ran at this size.
    bool can_win_at(size_t size) const;
    std::optional<Resources> resources() const;
    Observation observation() const;
  };

  ResultTable(const Space& space, Device device) : space_(space), device_(std::move(device)) {}

  const Space& space() const { return space_; }
  const Device& device() const { return device_; }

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
