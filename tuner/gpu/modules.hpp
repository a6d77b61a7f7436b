#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "gpu/stream.hpp"
#include "trial/outcome.hpp"

namespace autotune {

/// A failure of a user's kernel after which the CUDA context can still be used.
class KernelFailure : public std::runtime_error {
 public:
  KernelFailure(Status status, const std::string& cause) : runtime_error(cause), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

/// An argument with its pointers filled in from the buffers' handles.
std::vector<uint8_t> argument_bytes(const KernelArgument& argument, std::span<const uint64_t> buffers);

/// A call with its function loaded and its attributes set, so that queueing it is one driver call.
class BoundCall {
 public:
  BoundCall(CUfunction function, const KernelCall& call, std::span<const uint64_t> buffers);
  /// Throws KernelFailure if the driver refuses it.
  void queue(const Stream& stream) const;

 private:
  void allow_shared_bytes() const;
  void choose_grid_by_occupancy();
  int threads() const {
    return static_cast<int>(geometry_.block[0] * geometry_.block[1] * geometry_.block[2]);
  }
  std::string explain_refusal(const DriverError& error) const;

  CUfunction function_;
  Geometry geometry_;
  std::vector<std::vector<uint8_t>> arguments_;
};

/// The users' cubins, loaded when first needed.
class Modules {
 public:
  void add(const std::string& id, std::string cubin) { entries_[id].cubin = std::move(cubin); }
  void forget(const std::string& id) { entries_.erase(id); }
  /// Unloads the launch's modules, which resets their `__device__` variables. Variants that were compiled
  /// together share those variables. The stream must be idle.
  void unload(const Launch& launch) {
    for (const KernelCall& call : launch.calls) entries_.at(call.kernel.binary).module.reset();
  }

  /// `buffers` are the handles of the workload's buffers.
  BoundCall bind(const KernelCall& call, std::span<const uint64_t> buffers);
  Bytes variable(const KernelRef& name);

 private:
  CUmodule loaded(const std::string& id);
  struct Entry {
    std::string cubin;
    Owned<CUmodule> module{nullptr, nullptr};
  };
  std::map<std::string, Entry> entries_;
};

}  // namespace autotune
