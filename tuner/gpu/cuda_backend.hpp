#pragma once

#include <map>
#include <memory>

#include "gpu/disturbance.hpp"
#include "gpu/problem.hpp"
#include "gpu/runs.hpp"
#include "gpu/timer.hpp"
#include "worker/backend.hpp"

namespace autotune {

/// The backend that runs variants on a real GPU. It needs a current CUDA context.
class CudaBackend : public WorkerBackend {
 public:
  CudaBackend(int ordinal, const GpuInfo& gpu);

  void add(AddBinary binary) override;
  void add(AddWorkload workload) override;
  void forget(const std::string& id) override;
  Measured measure(const Measure& request, const Announce& announce) override;

 private:
  struct Entry {
    Workload workload;
    std::unique_ptr<Problem> problem;  ///< made when needed, and dropped when memory is short
    double setup_seconds = 0;
  };

  /// What measure() must know about a request if it fails or is retried.
  struct Progress {
    bool is_set_up = false;
    std::optional<ScratchCopy> scratch;  ///< the scratch left by the launch in Measure::after
  };

  Problem& problem_of(Entry& entry);
  Outcome measure_on(Entry& entry, const Measure& request, const Announce& announce, Progress& progress);
  ScratchCopy run_predecessor(const Predecessor& predecessor);
  /// As DisturbanceMonitor::current(). What was calibrated meanwhile is measured again.
  std::string disturbance(bool looks_now);
  Outcome survey(const Workload& workload);
  bool release_problems_but(const Problem* kept);
  void recover(Entry& entry, const Launch& launch);

  Device device_;
  Stream stream_;
  Modules modules_;
  Timer timer_;
  RunMaker runs_;
  DisturbanceMonitor watch_;
  std::map<std::string, Entry> entries_;
  std::optional<Ceilings> ceilings_;
};

}  // namespace autotune
