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
/// so that the coordinator can start compiling in the meantime.
int serve(const std::function<GpuInfo()>& describe_gpu,
          const std::function<std::unique_ptr<WorkerBackend>()>& open);

/// Carries out the requests in a file, with no coordinator. Returns the exit status.
int replay(const std::string& file, const std::function<std::unique_ptr<WorkerBackend>()>& open);

}  // namespace autotune
