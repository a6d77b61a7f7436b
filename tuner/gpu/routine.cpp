#include "gpu/routine.hpp"

#include <fmt/core.h>

#include "trial/launch_rules.hpp"

namespace autotune {

Routine::Routine(const Stream& stream, Modules& modules, const Buffers& buffers, const Launch& launch)
    : stream_(stream), loop_(launch.loop), graph_(nullptr, DRIVER_FUNCTION(cuGraphExecDestroy)) {
  for (const KernelCall& call : launch.calls) calls_.push_back(modules.bind(call, buffers.handles()));
  for (const Symbol& symbol : launch.symbols) bind_symbol(modules, buffers, symbol);
  if (!loop_) return;
  flag_ = buffers.memory(loop_->flag).data().address;
  if (loop_->is_graph) build_graph();
}

void Routine::bind_symbol(Modules& modules, const Buffers& buffers, const Symbol& symbol) {
  Bytes variable = modules.variable(symbol.variable);
  const std::vector<uint8_t> value = argument_bytes(symbol.value, buffers.handles());
  const size_t bytes = symbol.buffer ? buffers.memory(*symbol.buffer).data().size : value.size();
  if (bytes > variable.size) {
    throw KernelFailure(Status::out_of_bounds,
                        fmt::format("the variable {} has {} bytes, but the space gives it {}",
                                    symbol.variable.symbol, variable.size, bytes));
  }
  variable.size = bytes;
  if (!symbol.buffer) {
    DRIVER(cuMemcpyHtoDAsync, variable.address, value.data(), bytes, stream_.handle());
    stream_.synchronize();
    return;
  }
  const SymbolBuffer& symbol_buffer = symbol_buffers_.emplace_back(
      SymbolBuffer{variable, buffers.memory(*symbol.buffer).data(),
                   buffers.descriptions()[*symbol.buffer].role == Role::scratch});
  if (symbol_buffer.is_scratch) stream_.copy(symbol_buffer.variable, symbol_buffer.buffer);
}

void Routine::write_symbols() const {
  for (const SymbolBuffer& symbol_buffer : symbol_buffers_) {
    if (!symbol_buffer.is_scratch) stream_.copy(symbol_buffer.variable, symbol_buffer.buffer);
  }
}

void Routine::read_symbols() const {
  for (const SymbolBuffer& symbol_buffer : symbol_buffers_)
    stream_.copy(symbol_buffer.buffer, symbol_buffer.variable);
}

void Routine::queue_calls() const {
  for (const BoundCall& call : calls_) call.queue(stream_);
}

void Routine::run() const {
  if (!loop_) {
    queue_calls();
  } else if (graph_) {
    stream_.launch(graph_.get());
  } else {
    run_host_loop();
  }
}

void Routine::run_host_loop() const {
  DRIVER(cuMemsetD32Async, flag_, 0, 1, stream_.handle());
  const auto queue_iteration = [&] {
    queue_calls();
    return true;
  };
  tuned::detail::loop_on_host(loop_->limit, loop_->check_every, queue_iteration, [&] {
    uint32_t is_done = 0;
    DRIVER(cuMemcpyDtoHAsync, &is_done, flag_, sizeof is_done, stream_.handle());
    stream_.synchronize();
    return is_done != 0;
  });
}

void Routine::build_graph() {
  const tuned::detail::GraphLoop layout = tuned::detail::graph_loop(loop_->limit, loop_->check_every);
  const int64_t passes = layout.passes;
  const auto queue_iterations = [&](int64_t count) {
    for (int64_t i = 0; i < count; ++i) queue_calls();
  };
  CUgraph graph = nullptr;
  DRIVER(cuGraphCreate, &graph, 0);
  const Owned<CUgraph> owned(graph, DRIVER_FUNCTION(cuGraphDestroy));
  CUcontext context = nullptr;
  DRIVER(cuCtxGetCurrent, &context);
  CUgraphConditionalHandle condition = 0;
  DRIVER(cuGraphConditionalHandleCreate, &condition, graph, context, passes > 0 ? 1 : 0,
         CU_GRAPH_COND_ASSIGN_DEFAULT);

  std::vector<CUgraphNode> before;
  stream_.capture(graph, [&] {
    stream_.run("start_loop", 0, flag_);
    queue_iterations(layout.leading_iterations);
    CUstreamCaptureStatus state{};
    const CUgraphNode* last = nullptr;
    size_t count = 0;
    DRIVER(cuStreamGetCaptureInfo, stream_.handle(), &state, nullptr, nullptr, &last, nullptr, &count);
    before.assign(last, last + count);
  });

  CUgraphNodeParams repeat{.type = CU_GRAPH_NODE_TYPE_CONDITIONAL};
  repeat.conditional = {.handle = condition, .type = CU_GRAPH_COND_TYPE_WHILE, .size = 1, .ctx = context};
  CUgraphNode node = nullptr;
  DRIVER(cuGraphAddNode, &node, graph, before.data(), nullptr, before.size(), &repeat);
  try {
    stream_.capture(repeat.conditional.phGraph_out[0], [&] {
      queue_iterations(layout.iterations_per_pass);
      stream_.run("continue_loop", 0, condition, flag_, passes);
    });
    CUgraphExec executable = nullptr;
    DRIVER(cuGraphInstantiate, &executable, graph, 0);
    graph_.reset(executable);
  } catch (const DriverError& error) {
    if (error.code() != CUDA_ERROR_NOT_SUPPORTED && error.code() != CUDA_ERROR_INVALID_VALUE) throw;
    throw KernelFailure(Status::over_limit,
                        "these steps cannot be the body of a graph's loop: " + error.cause());
  }
}

}  // namespace autotune
