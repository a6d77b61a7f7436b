#pragma once

#include <optional>
#include <vector>

#include "gpu/buffers.hpp"

namespace autotune {

/// A launch made ready on a problem's buffers: its kernels loaded, its symbols found, and its loop's graph
/// built.
class Routine {
 public:
  /// The buffers must already have the sizes that this launch needs. Throws KernelFailure.
  Routine(const Stream& stream, Modules& modules, const Buffers& buffers, const Launch& launch);

  /// Copies each symbol's buffer into its variable, except for scratch, which keeps what the last launch
  /// wrote.
  void write_symbols() const;
  /// Copies each symbol's variable back into its buffer, where it can be checked.
  void read_symbols() const;

  /// Queues the kernels; a loop that the host drives also waits for them.
  void run() const;
  /// Whether run() queues only a few kernels and never waits, so that it may be called while the stream is
  /// blocked.
  bool can_be_gated() const { return !loop_; }

 private:
  /// A `__constant__` or `__device__` variable, and the buffer that holds its contents for filling and
  /// checking.
  struct SymbolBuffer {
    Bytes variable;
    Bytes buffer;
    bool is_scratch;
  };

  void bind_symbol(Modules& modules, const Buffers& buffers, const Symbol& symbol);
  void queue_calls() const;
  void build_graph();
  void run_host_loop() const;

  const Stream& stream_;
  std::vector<BoundCall> calls_;
  std::vector<SymbolBuffer> symbol_buffers_;
  std::optional<Loop> loop_;
  uint64_t flag_ = 0;
  Owned<CUgraphExec> graph_;
};

}  // namespace autotune
