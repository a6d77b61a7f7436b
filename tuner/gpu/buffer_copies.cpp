#include "gpu/buffer_copies.hpp"

namespace autotune {

BufferCopies::BufferCopies(const Stream& stream, const Buffers& buffers, const std::vector<size_t>& copied,
                           const std::vector<Allocation>& allocations, int count)
    : stream_(stream) {
  constexpr size_t texture_alignment = 512;
  for (const size_t buffer : copied) {
    const size_t bytes = buffers.memory(buffer).data().size;
    Series& series = by_buffer_[buffer];
    series.stride = (bytes + texture_alignment - 1) / texture_alignment * texture_alignment;
    series.memory.emplace(stream.ordinal(), series.stride * count);
    series.memory->resize(series.stride * count, allocations.at(buffer).placement);
    replicate(buffers, buffer, count);
    const Buffer& description = buffers.descriptions()[buffer];
    for (int copy = 0; copy < count && description.texture; ++copy) {
      const Bytes data{series.memory->data().address + copy * series.stride, bytes};
      series.textures.emplace_back(description, data).update(stream);
    }
  }
}

void BufferCopies::replicate(const Buffers& buffers, size_t buffer, int count) const {
  const Series& series = by_buffer_.at(buffer);
  // This reads up to a stride's length, which is into the buffer's guard zone.
  const Bytes source{buffers.memory(buffer).data().address, series.stride};
  stream_.run_over("replicate", source, series.memory->data().address, count);
}

std::vector<uint64_t> BufferCopies::handles(const Buffers& buffers, int copy) const {
  std::vector<uint64_t> handles = buffers.handles();
  for (const auto& [buffer, series] : by_buffer_) {
    handles[buffer] = series.textures.empty() ? series.memory->data().address + copy * series.stride
                                              : series.textures.at(copy).handle();
  }
  return handles;
}

void BufferCopies::restore_inouts(const Buffers& buffers, int count) const {
  for (const auto& [buffer, series] : by_buffer_) {
    if (buffers.descriptions()[buffer].role == Role::inout) replicate(buffers, buffer, count);
  }
}

}  // namespace autotune
