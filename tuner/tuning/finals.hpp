#pragma once

#include <map>
#include <random>
#include <vector>

#include "selection/cover.hpp"
#include "selection/race.hpp"
#include "tuning/finalist_checks.hpp"

namespace autotune {

inline constexpr Sampling round_sampling{.samples = 16, .budget_us = 2000};

/// Checks the leaders of the screening harder, and races them on fresh samples: the screening's flatter them.
class Finals {
 public:
  /// `invited` race if they are sound, however they screened. In a rematch all variants have been through
  /// finals before, so a few leaders will do.
  Finals(Campaign& campaign, FinalistChecks& finalist_checks, std::vector<Finalist> invited, uint64_t seed,
         bool is_rematch);

  /// Until every race is settled among sound variants. Call it again after a disqualification. Throws
  /// AnswerIsNo if a size is left without a variant.
  void settle();

  const Race& race(size_t size) const { return races_[size]; }
  std::vector<Finalist> finalists() const;
  std::string output_hash(const Config& config, size_t size) const;

  /// The times of two variants on fresh samples, at any size. Nothing if either fails there.
  std::optional<std::pair<Estimate, Estimate>> head_to_head(const Config& first, const Config& second,
                                                            const Size& size, int rounds);

 private:
  std::vector<Finalist> nominate();
  void nominate_leaders(size_t size, const std::vector<RankedVariant>& ranking,
                        std::vector<Finalist>& entries);
  void admit(const std::vector<Finalist>& entries);
  void run_races();
  std::vector<Result> run_round(std::vector<Experiment> experiments);
  bool remove_disqualified();

  Campaign& campaign_;
  const Space& space_;
  FinalistChecks& finalist_checks_;
  std::vector<Finalist> invited_;
  std::mt19937_64 random_;
  bool is_rematch_;
  std::vector<Race> races_;
  std::map<std::pair<Config, size_t>, std::string> output_hashes_;
  size_t disqualified_ = 0;
  int repeats_left_ = 4;
};

}  // namespace autotune
