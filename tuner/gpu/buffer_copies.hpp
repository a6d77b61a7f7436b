#pragma once

#include <deque>

#include "gpu/buffers.hpp"

namespace autotune {

/// Copies of some of a workload's buffers, so that each launch of a run can have its own data.
class BufferCopies {
 public:
  /// Makes `count` copies of each buffer in `copied`. The buffers must hold their inputs, and have the
  /// `allocations`.
  BufferCopies(const Stream& stream, const Buffers& buffers, const std::vector<size_t>& copied,
               const std::vector<Allocation>& allocations, int count);

  /// Like Buffers::handles(), but with this copy of each buffer that has copies.
  std::vector<uint64_t> handles(const Buffers& buffers, int copy) const;
  /// Queues the copying of each inout buffer to its first `count` copies.
  void restore_inouts(const Buffers& buffers, int count) const;

 private:
  /// The copies of one buffer, which lie one after another.
  struct Series {
    std::optional<DeviceMemory> memory;
    size_t stride = 0;
    std::deque<TextureObject> textures;
  };

  void replicate(const Buffers& buffers, size_t buffer, int count) const;

  const Stream& stream_;
  std::map<size_t, Series> by_buffer_;
};

}  // namespace autotune
