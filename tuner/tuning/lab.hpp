#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "tuning/rig.hpp"
#include "tuning/workshop.hpp"

namespace autotune {

struct Experiment {
  Config config;
  Size size;
  Sampling sampling;
  bool may_give_up = false;  ///< at the size's give-up time, as it stands when the experiment's turn comes
  int virtual_architecture = 0;    ///< as in Unit. A failure then says nothing about the variant itself.
  bool is_for_comparison = false;  ///< runs NVRTC's code in place of nvcc's. The same holds for a failure.
};

struct Result {
  Config config;
  Size size;
  /// Nothing if it was not run: the variant has been disqualified meanwhile, or the size is not a tuned one
  /// and the space's expressions or data files do not allow for it.
  std::optional<Outcome> outcome;
  CompilePool::Result code;  ///< none if its launch is over a limit of the device
  std::string printed;
  int virtual_architecture = 0;
};

/// Carries out experiments on one space, compiling ahead of the GPU. It decides nothing about the search.
class Lab {
 public:
  Lab(Rig& rig, const Space& space, const Config& default_config);
  ~Lab() { rig_.gpu.abandon(); }
  Lab(const Lab&) = delete;
  Lab& operator=(const Lab&) = delete;

  Workshop& workshop() { return workshop_; }

  /// For variants that will be submitted at the tuned sizes. The compilers start with the next poll().
  void compile_ahead(const std::vector<Config>& configs) { compile_ahead(configs, std::nullopt, 0); }
  /// Likewise with the compiler of the finals.
  void compile_ahead_for_finals(const std::vector<Config>& configs, int virtual_architecture) {
    compile_ahead(configs, workshop_.final_compiler(), virtual_architecture);
  }
  /// Experiments at one size whose code is ready run in the order submitted. Deadlines follow from the
  /// default's times, so measure that first.
  void submit(const Experiment& experiment);
  /// Waits a moment, and returns the results that have come.
  std::vector<Result> poll();
  size_t outstanding() const { return outstanding_; }
  /// No result will come for what has been submitted.
  void cancel();

  /// Lets a variant that has failed run again, as another compiler's code.
  void forget_failure(const Config& config) { disqualified_.erase(config); }

  /// As first measured in this run.
  double default_time_us(const Size& size) { return station_at(size).default_us; }
  void set_give_up(const Size& size, double time_us) { station_at(size).give_up_us = time_us; }
  /// Frees the GPU's memory for a size that has no experiment outstanding.
  void release(const Size& size) { stations_.erase(size); }

 private:
  struct Pending {
    Experiment experiment;
    CompilePool::Result code;
    size_t number = 0;
  };
  /// All that belongs to one size.
  struct Station {
    bool is_tuned = false;
    std::shared_ptr<const AddWorkload> workload;
    std::vector<CompilePool::Result> workload_code;
    std::optional<Outcome> setup_failure;
    double default_us = 0;
    double give_up_us = 0;
    std::deque<Pending> ready;
  };

  Station& station_at(const Size& size);
  std::optional<std::string> limit_in_the_way(const Config& config, const Size& size) const;
  void compile_ahead(const std::vector<Config>& configs, std::optional<Compiler> compiler,
                     int virtual_architecture);
  void feed_gpu();
  Station* next_station();
  void start(Station& station, const Pending& pending);
  Job job_for(Station& station, const Pending& pending);
  void prepare_workload(Station& station, const Size& size);
  Deadlines deadlines_at(const Station& station, const Size& size) const;
  void learn_from(Station& station, const Pending& pending, const Outcome& outcome);
  void finish(const Pending& pending, std::optional<Outcome> outcome, const std::string& printed = {});

  Rig& rig_;
  const Space& space_;
  Config default_;
  Workshop workshop_;
  std::map<Size, Station> stations_;
  std::optional<Size> current_size_;
  int turns_at_current_size_ = 0;
  std::set<Config> disqualified_;
  std::map<size_t, bool> fully_written_buffers_;  ///< by the reference, at all tuned sizes
  double slowest_setup_seconds_ = 0;
  std::vector<Result> results_;
  size_t submitted_ = 0;
  size_t cancelled_below_ = 0;
  size_t outstanding_ = 0;
};

}  // namespace autotune
