#include "gpu/stream.hpp"

#include <fstream>
#include <vector>

#include "embedded/helper_kernels.hpp"

namespace autotune {

Owned<CUmodule> load_module(const void* image) {
  CUmodule module = nullptr;
  DRIVER(cuModuleLoadData, &module, image);
  return {module, DRIVER_FUNCTION(cuModuleUnload)};
}

Stream::Stream(int ordinal, const Device& device)
    : ordinal_(ordinal),
      resident_blocks_(device.sm_count * device.max_threads_per_sm / helper_block_size),
      sm_count_(static_cast<unsigned>(device.sm_count)),
      shared_bytes_(static_cast<int>(device.max_shared_per_block)),
      stream_(nullptr, DRIVER_FUNCTION(cuStreamDestroy)),
      module_(load_module(embedded::helper_kernels.data())) {
  CUstream stream = nullptr;
  DRIVER(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  stream_.reset(stream);
  // All kernels are loaded now, since lazy loading could deadlock while a Timer::Gate holds the stream.
  for (const char* name :
       {"fill_pattern", "fill_guards", "fill_sm",          "perturb",     "clear_unchecked",
        "sort_step",    "sort_tiles",  "note_sensitivity", "fill_random", "replicate",
        "evict",        "hash_bytes",  "inspect_guards",   "compare",     "survey",
        "watch_clock",  "start_loop",  "continue_loop",    "do_nothing",  "multiply_add"}) {
    DRIVER(cuModuleGetFunction, &kernels_[name], module_.get(), name);
  }
  DRIVER(cuFuncSetAttribute, kernels_.at("fill_sm"), CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
         shared_bytes_);
}

void Stream::fill_sms(uint64_t pattern) const {
  int words = shared_bytes_ / static_cast<int>(sizeof pattern);
  std::array<void*, 2> pointers{&words, &pattern};
  DRIVER(cuLaunchKernel, kernels_.at("fill_sm"), 2 * sm_count_, 1, 1, helper_block_size, 1, 1, shared_bytes_,
         handle(), pointers.data(), nullptr);
}

void Stream::sort(Elements data, int lanes) const {
  const uint64_t vectors = data.count / lanes;
  const uint64_t tile_threads = vectors / sort_tile * helper_block_size;
  run("sort_tiles", tile_threads, data, lanes, uint64_t{2}, sort_tile);
  for (uint64_t length = 2 * sort_tile; length / 2 < vectors; length *= 2) {
    for (uint64_t distance = length / 2; distance >= sort_tile; distance /= 2)
      run("sort_step", vectors / 2, data, lanes, SortStep{length, distance});
    run("sort_tiles", tile_threads, data, lanes, length, length);
  }
}

unsigned Stream::blocks_for(uint64_t items) const {
  return static_cast<unsigned>(std::min(items / helper_block_size + 1, resident_blocks_));
}

void Stream::copy(Bytes to, Bytes from) const {
  const size_t bytes = std::min(to.size, from.size);
  if (bytes > 0) DRIVER(cuMemcpyAsync, to.address, from.address, bytes, handle());
}

void Stream::capture(CUgraph graph, const std::function<void()>& queue) const {
  DRIVER(cuStreamBeginCaptureToGraph, handle(), graph, nullptr, nullptr, 0, CU_STREAM_CAPTURE_MODE_RELAXED);
  try {
    queue();
  } catch (...) {
    DRIVER_FUNCTION(cuStreamEndCapture)(handle(), &graph);
    throw;
  }
  DRIVER(cuStreamEndCapture, handle(), &graph);
}

Owned<CUgraphExec> Stream::graph_of(const std::function<void()>& queue) const {
  CUgraph graph = nullptr;
  DRIVER(cuGraphCreate, &graph, 0);
  const Owned<CUgraph> owned(graph, DRIVER_FUNCTION(cuGraphDestroy));
  capture(graph, queue);
  CUgraphExec executable = nullptr;
  DRIVER(cuGraphInstantiate, &executable, graph, 0);
  Owned<CUgraphExec> ready(executable, DRIVER_FUNCTION(cuGraphExecDestroy));
  DRIVER(cuGraphUpload, executable, handle());
  return ready;
}

void Stream::upload(Bytes to, const FileData& file) const {
  std::ifstream input(file.path, std::ios::binary);
  input.seekg(file.offset);
  std::vector<char> chunk(std::min(to.size, uint64_t{1} << 24));
  for (uint64_t done = 0; done < to.size; done += chunk.size()) {
    chunk.resize(std::min<uint64_t>(chunk.size(), to.size - done));
    if (!input.read(chunk.data(), std::ssize(chunk)))
      throw MachineError(file.path + " can no longer be read in full");
    DRIVER(cuMemcpyAsync, to.address + done, reinterpret_cast<CUdeviceptr>(chunk.data()), chunk.size(),
           handle());
    synchronize();
  }
}

}  // namespace autotune
