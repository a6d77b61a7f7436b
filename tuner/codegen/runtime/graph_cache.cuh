// Keeps the executable graph of a loop from one launch to the next.
#pragma once

#include <cstddef>
#include <cstring>

#include "context.cuh"
#include "small_map.hpp"

namespace tuned::detail {

/// One thread's last graph in each context. A graph is destroyed with its context, so a handle is used or
/// destroyed only while that context is the current one.
template <std::size_t key_bytes>
class GraphCache {
 public:
  GraphCache() = default;
  GraphCache(const GraphCache&) = delete;
  GraphCache& operator=(const GraphCache&) = delete;
  ~GraphCache() {
    if (Entry* entry = by_context_.find(existing_context())) entry->clear();
  }

  /// Launches the cached graph if it was built for the same key, and else one from `build(cudaGraphExec_t&)`.
  template <class Build>
  cudaError_t launch(const unsigned char (&key)[key_bytes], const Build& build, cudaStream_t stream) {
    Entry& entry = by_context_[current_context()];
    if (entry.executable == nullptr || std::memcmp(entry.key, key, key_bytes) != 0) {
      entry.clear();
      cudaGraphExec_t built = nullptr;
      if (const cudaError_t status = build(built)) return status;
      entry.executable = built;
      std::memcpy(entry.key, key, key_bytes);
    }
    return cudaGraphLaunch(entry.executable, stream);
  }

 private:
  struct Entry {
    unsigned char key[key_bytes];
    cudaGraphExec_t executable;

    void clear() {
      if (executable != nullptr) cudaGraphExecDestroy(executable);
      executable = nullptr;
    }
  };

  SmallMap<ContextId, Entry> by_context_;
};

}  // namespace tuned::detail
