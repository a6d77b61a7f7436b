#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <string>

#include "gpu/driver.hpp"
#include "gpu/kernel_arguments.hpp"

namespace autotune {

Owned<CUmodule> load_module(const void* image);

/// The one stream on which the worker does everything, and the worker's own kernels to run on it.
class Stream {
 public:
  Stream(int ordinal, const Device& device);

  int ordinal() const { return ordinal_; }
  CUstream handle() const { return stream_.get(); }
  void synchronize() const { DRIVER(cuStreamSynchronize, handle()); }

  /// Blocks of helper_block_size threads for a grid-stride loop over this many items.
  unsigned blocks_for(uint64_t items) const;

  /// Queues a kernel of kernels.cu. The arguments must have exactly its parameters' sizes.
  template <class... Arguments>
  void run(std::string_view kernel, uint64_t items, Arguments... arguments) const {
    std::array<void*, sizeof...(arguments)> pointers{&arguments...};
    DRIVER(cuLaunchKernel, kernels_.at(kernel), blocks_for(items), 1, 1, helper_block_size, 1, 1, 0, handle(),
           pointers.data(), nullptr);
  }

  /// Like run(), for a kernel that processes `bytes` in 16-byte words. Each thread gets about four words.
  template <class... Arguments>
  void run_over(std::string_view kernel, Bytes bytes, Arguments... arguments) const {
    run(kernel, bytes.size / 64, bytes, arguments...);
  }

  /// Fills every SM's shared memory and registers, where the next kernel then finds the pattern.
  void fill_sms(uint64_t pattern) const;
  /// Sorts vectors of `lanes` elements lexicographically.
  void sort(Elements data, int lanes) const;

  /// Captures the work that `queue` issues into the graph, instead of running it.
  void capture(CUgraph graph, const std::function<void()>& queue) const;
  /// A graph of that work, ready to launch with no delay.
  Owned<CUgraphExec> graph_of(const std::function<void()>& queue) const;
  void launch(CUgraphExec graph) const { DRIVER(cuGraphLaunch, graph, handle()); }

  /// Copies as many bytes as the shorter of the two has.
  void copy(Bytes to, Bytes from) const;
  void upload(Bytes to, const FileData& file) const;

 private:
  int ordinal_;
  uint64_t resident_blocks_;
  unsigned sm_count_;
  int shared_bytes_;  ///< the most shared memory that a block can have
  Owned<CUstream> stream_;
  Owned<CUmodule> module_;
  std::map<std::string_view, CUfunction> kernels_;
};

}  // namespace autotune
