#pragma once

#include <map>
#include <vector>

#include "selection/race.hpp"
#include "selection/result_table.hpp"
#include "selection/target.hpp"

namespace autotune {

/// Decides which variants race at each size, and for how long. It sees only numbers: its caller carries out
/// each step on the GPU, and gives it the samples.
///
/// The leaders of the screening race on fresh samples, since the samples that made them leaders were partly
/// luck.
class Finals {
 public:
  struct Step {
    enum class Kind : uint8_t {
      rescreen,     ///< time properly the variants that were dropped early, but are now among the leaders
      admit,        ///< give the new finalists their harder checks
      race,         ///< take a round of samples of each entry
      store_times,  ///< the races are settled, so their times replace the screening's in the table
      no_variant,   ///< no variant is left at `size`
      done          ///< the next step starts over, as is needed after a disqualification
    };

    Kind kind;
    std::vector<Finalist> entries{};
    size_t size = 0;
  };

  static constexpr int admission_samples = 20;

  /// Those `invited` race if they are right, whatever their screening times. In a rematch nothing has been
  /// screened since the last finals, so a few leaders will do.
  Finals(const Space& space, ResultTable& table, std::vector<Finalist> invited, bool is_rematch);

  /// Call it once the last step has been carried out, and any failure is in the table.
  Step next_step();
  void add_samples(const Finalist& entry, const std::vector<double>& samples_us);

  std::map<Config, Estimate> times_at(size_t size) const { return races_[size].estimates(); }
  std::vector<Finalist> finalists() const;

 private:
  Step choose_step();
  Step start_over();
  Step end_nomination();
  Step nominate();
  Step race();
  void nominate_leaders(size_t size, const std::vector<RankedVariant>& ranking,
                        std::vector<Finalist>& entries);
  void nominate_across_sizes(std::vector<Finalist>& entries);
  void invite(const Finalist& entry, double margin, std::vector<Finalist>& entries);
  bool remove_disqualified();

  const Space& space_;
  ResultTable& table_;
  std::vector<Finalist> invited_;
  bool is_rematch_;
  std::vector<Race> races_;
  Step::Kind last_step_ = Step::Kind::done;
  size_t missing_samples_ = 0;   ///< entries of the last round that have given none
  int settled_nominations_ = 0;  ///< since the last disqualification
  size_t disqualified_ = 0;
};

}  // namespace autotune
