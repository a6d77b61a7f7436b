#pragma once

#include <optional>
#include <vector>

#include "gpu/buffers.hpp"

namespace autotune {

/// A launch made ready on a problem's buffers: its kernels loaded, its symbols found, and its loop's graph
/// built.
class Routine {
 public:
  /// The buffers must have admitted the launch. Throws KernelFailure.
  Routine(const Stream& stream, Modules& modules, const Buffers& buffers, const Launch& launch);

  /// Gives the symbols their buffers' contents. Scratch is left as the last launch left it.
  void write_symbols() const;
  /// Gives the buffers their symbols' contents, to be checked.
  void read_symbols() const;

  /// Queues the kernels; a loop that the host drives also waits for them.
  void run() const;
  /// Whether run() only queues a little, so that it may stand behind a gate.
  bool can_be_gated() const { return !loop_; }

 private:
  struct Mirror {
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
  std::vector<Mirror> mirrors_;
  std::optional<Loop> loop_;
  uint64_t flag_ = 0;
  Owned<CUgraphExec> graph_;
};

}  // namespace autotune
