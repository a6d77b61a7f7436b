#pragma once

#include <functional>
#include <memory>

#include "worker/protocol.hpp"

namespace autotune {

/// What a worker process does with its requests. Any method may throw if the machine cannot go on.
class WorkerBackend {
 public:
  /// To be called before the variant's launches are queued.
  using Announce = std::function<void(const Running&)>;

  virtual ~WorkerBackend() = default;

  virtual void add(AddBinary binary) = 0;
  virtual void add(AddWorkload workload) = 0;
  virtual void forget(const std::string& id) = 0;
  virtual Measured measure(const Measure& request, const Announce& announce) = 0;
};

/// A worker's main loop; returns its exit status. It sends the GPU's description before it opens the backend,
/// so that `autotune` can start compiling in the meantime.
int serve(const std::function<GpuInfo()>& describe_gpu,
          const std::function<std::unique_ptr<WorkerBackend>()>& open);

/// Runs the requests that are saved in `file`, instead of reading them from `autotune`, so that the worker
/// can run under compute-sanitizer. Returns the exit status.
int run_saved_requests(const std::string& file, const std::function<std::unique_ptr<WorkerBackend>()>& open);

}  // namespace autotune
