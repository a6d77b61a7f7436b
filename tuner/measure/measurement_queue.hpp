#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "measure/process_pools.hpp"
#include "measure/space_compiler.hpp"
#include "selection/target.hpp"

namespace autotune {

/// A time that is just good enough to pick the finalists.
inline constexpr Sampling screening_sampling{.samples = 8, .budget_us = 400};
/// Screening drops a variant whose first launch takes longer than this.
constexpr double give_up_time(double fastest_us) { return 1.1 * fastest_us + first_launch_excess_us; }
/// One round of the finals.
inline constexpr Sampling round_sampling{.samples = 16, .budget_us = 2000};
/// Two checked launches, and no time.
inline constexpr Sampling check_sampling{.samples = 1, .timed = false};
inline constexpr Sampling stress_sampling{.timed = false, .purpose = Purpose::stress};

/// A launch that runs before an experiment, and leaves it its scratch and `__device__` variables.
struct EarlierLaunch {
  Config config;
  Size size;
  CompilePool::Result code;
  std::vector<size_t> scratch;    ///< as in Predecessor
  bool leaves_variables = false;  ///< likewise
};

/// A request to run one variant at one size.
struct Experiment {
  Config config;
  Size size;
  Sampling sampling;
  bool may_give_up = false;      ///< it ends after one launch if that takes longer than set_give_up() allows
  bool is_probe = false;         ///< it asks what a variant needs, so a failure does not rule the variant out
  int virtual_architecture = 0;  ///< as for SpaceCompiler::program()
  bool is_for_comparison = false;     ///< runs NVRTC's code in place of nvcc's
  std::vector<Position> positions{};  ///< for each buffer, or none
  std::optional<EarlierLaunch> after{};
  CompilePool::Result code{};  ///< if set, this runs in place of the variant's own program
};

/// What became of an Experiment.
struct Result {
  Config config;
  Size size;
  /// Nothing if it was not run: the variant has been disqualified meanwhile, or the size is not a tuned one
  /// and the space's expressions or data files do not allow for it.
  std::optional<Outcome> outcome;
  CompilePool::Result code;  ///< none if its launch is over a limit of the device
  std::string printed;
  int virtual_architecture = 0;
  size_t number = 0;  ///< counts the submitted experiments

  /// Whether the variant ran and went wrong.
  bool is_failure() const { return outcome && !outcome->setup_failed && disqualifies(outcome->status); }
};

/// Why the times of one of these cannot be trusted. Empty if all can.
std::string disturbance_among(const std::vector<Result>& results);

/// Carries out experiments on one space, compiling ahead of the GPU. It decides nothing about the search.
class MeasurementQueue {
 public:
  MeasurementQueue(ProcessPools& pools, const Space& space, const Config& default_config);
  ~MeasurementQueue() { pools_.gpu.abandon(); }
  MeasurementQueue(const MeasurementQueue&) = delete;
  MeasurementQueue& operator=(const MeasurementQueue&) = delete;

  const Target& target() const { return target_; }
  const GpuInfo& gpu_info() const { return pools_.gpu.gpu_info(); }
  /// The GPU's number in this process.
  int ordinal() const { return pools_.gpu.device(); }
  /// What a program of this space has cost one compiler process, on average. 0 while all came from the cache.
  double compile_seconds() const;
  SpaceCompiler& space_compiler() { return space_compiler_; }

  /// For variants that will be submitted at the tuned sizes. The compilers start with the next wait.
  void compile_ahead(const std::vector<Config>& configs) { compile_ahead(configs, std::nullopt, 0); }
  /// Likewise with the compiler of the finals.
  void compile_ahead_for_finals(const std::vector<Config>& configs, int virtual_architecture) {
    compile_ahead(configs, space_compiler_.final_compiler(), virtual_architecture);
  }
  /// Experiments at one size whose code is ready run in the order submitted. Deadlines follow from the
  /// default's times, so measure that first.
  void submit(const Experiment& experiment);
  /// Keeps the compilers and the GPU at work, and hands over each result, for as long as `goes_on` says. All
  /// waiting for experiments happens here.
  void wait_while(const std::function<bool()>& goes_on, const std::function<void(const Result&)>& take);
  /// Sets a function that sees the results first. It is called about ten times a second, with or without any.
  void watch(std::function<void(const std::vector<Result>&)> watcher) { watcher_ = std::move(watcher); }
  void pause(double seconds) { pools_.loop.pause(seconds); }
  size_t outstanding() const { return outstanding_; }
  /// No result will come for what has been submitted.
  void cancel();

  /// Submits the experiments, and waits for all that is outstanding. Each result must pass
  /// require_working_setup().
  std::vector<Result> run(const std::vector<Experiment>& experiments);
  /// Throws if the buffers could not be set up at a tuned size, or the reference failed there.
  void require_working_setup(const Result& result) const;
  /// Runs the experiments, which must be the only ones, up to the first failure. Returns that, with its
  /// experiment. Throws if one could not be set up, since that must not count as a pass.
  std::optional<std::pair<Experiment, Outcome>> first_failure(const std::vector<Experiment>& experiments);
  Result run_alone(const Experiment& experiment);
  /// What another worker needs to launch a variant plainly. Nothing if it cannot be run at this size.
  std::vector<WorkerRequest> plain_requests(const Config& config, const Size& size);

  /// Lets a variant that has failed run again, as another compiler's code.
  void forget_failure(const Config& config) { disqualified_.erase(config); }

  /// The default variant's time at a tuned size or a shape, as first measured in this run.
  double default_time_us(const Size& size) { return state_at(size).default_us; }
  double setup_seconds(const Size& size) { return state_at(size).setup_seconds; }
  /// Marks a size as SizeKind::huge. What takes much longer there than `seconds` is stopped. Unless it
  /// `compares`, only crashes, guard zones and unwritten outputs are looked for.
  void expect_huge(const Size& size, double seconds, bool compares) {
    state_at(size).huge = {seconds, compares};
  }
  void set_give_up(const Size& size, double time_us) { state_at(size).give_up_us = time_us; }
  /// Frees the GPU's memory for a size that has no experiment outstanding.
  void release(const Size& size);

 private:
  struct Pending {
    Experiment experiment;
    CompilePool::Result code;
    size_t number = 0;
  };
  struct Huge {
    double seconds;
    bool compares;
  };

  /// All that belongs to one size.
  struct SizeState {
    bool is_tuned = false;
    std::shared_ptr<const AddWorkload> workload;
    std::vector<CompilePool::Result> workload_code;
    std::optional<Outcome> setup_failure;
    double default_us = 0;
    double setup_seconds = 0;
    std::optional<Huge> huge;
    double give_up_us = 0;
    std::deque<Pending> ready;
  };

  SizeState& state_at(const Size& size);
  std::optional<std::string> limit_in_the_way(const Config& config, const Size& size) const;
  void compile_ahead(const std::vector<Config>& configs, std::optional<Compiler> compiler,
                     int virtual_architecture);
  void drop_experiments();
  void feed_gpu();
  SizeState* next_size_state();
  void start(SizeState& state, const Pending& pending);
  Job job_for(SizeState& state, const Pending& pending);
  /// Names the compiled kernels in the launch, and adds the code and the workload that the worker needs for
  /// it to the prerequisites. Returns the workload's id.
  std::string link_with_prerequisites(const Size& size, const CompilePool::Result& code, Launch& launch,
                                      std::vector<Prerequisite>& prerequisites);
  void prepare_workload(SizeState& state, const Size& size);
  /// With no result to compare, one iteration shows a wild access as well as all would.
  bool cuts_loop_short(const SizeState& state) const {
    return space_.loop && state.huge && !state.huge->compares;
  }
  Deadlines deadlines_at(const SizeState& state, const Size& size) const;
  void learn_from(SizeState& state, const Pending& pending, const Outcome& outcome);
  void finish(const Pending& pending, std::optional<Outcome> outcome, const std::string& printed = {});

  ProcessPools& pools_;
  const Space& space_;
  Target target_;
  SpaceCompiler space_compiler_;
  double compile_seconds_before_ = pools_.compilers.seconds_on_programs();
  size_t programs_before_ = pools_.compilers.programs_compiled();
  std::function<void(const std::vector<Result>&)> watcher_;
  std::map<Size, SizeState> size_states_;
  std::optional<Size> current_size_;
  int turns_at_current_size_ = 0;
  std::set<Config> disqualified_;
  std::map<size_t, bool> fully_written_buffers_;  ///< by the reference, at all tuned sizes
  std::map<size_t, double> least_scales_;         ///< by buffer, among the tuned sizes
  double slowest_setup_seconds_ = 0;
  std::vector<Result> results_;
  bool stops_at_failure_ = false;
  size_t submitted_ = 0;
  size_t cancelled_below_ = 0;
  size_t outstanding_ = 0;
};

}  // namespace autotune
