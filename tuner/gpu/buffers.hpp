#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "gpu/memory.hpp"
#include "gpu/modules.hpp"
#include "gpu/texture.hpp"

namespace autotune {

/// What outputs hold before a checked launch. The first is a NaN in every floating type. The second is large
/// and finite, for code that `fmax` or a comparison would shield from a NaN.
inline constexpr std::array<uint64_t, 2> poisons{0xfff5fff5fff5fff5, 0x7b5a7b5a7b5a7b5a};

/// A workload's buffers on the device, with guard zones, and the means to put them into a launch's starting
/// state.
class Buffers {
 public:
  /// Without guarding there is no poison either: a sanitizer can then tell what was never written.
  Buffers(const Stream& stream, Modules& modules, const Workload& workload,
          Guarding guarding = Guarding::margins);

  const std::vector<Buffer>& descriptions() const { return descriptions_; }
  const DeviceMemory& memory(size_t buffer) const { return memory_[buffer]; }
  /// What an inout buffer starts from.
  Bytes original(size_t buffer) const { return originals_[buffer]->data(); }
  Elements elements(size_t buffer) const;
  uint64_t guard_pattern(size_t buffer) const;
  /// What a kernel is given for each buffer: its address, or its texture object.
  std::vector<uint64_t> handles() const;

  /// Paints the guard zones fills the inputs and runs the set-up. One draw always gives the same data.
  void fill_inputs(uint64_t draw);
  /// Gives the buffers the sizes and placements that a launch wants. Returns whether that lost the inputs.
  bool allocate(const std::vector<Allocation>& allocations);
  void fill_scratch();
  void restore_inouts() const;
  void poison_outputs(uint64_t poison) const;

 private:
  void fill(size_t buffer, uint64_t draw);
  void paint_guards(size_t buffer) const;

  const Stream& stream_;
  Modules& modules_;
  Guarding guarding_;
  const std::vector<Buffer>& descriptions_;
  const std::vector<KernelCall>& setup_;
  std::vector<Allocation> allocations_;
  std::deque<DeviceMemory> memory_;
  std::vector<std::optional<DeviceMemory>> originals_;
  std::vector<std::optional<TextureObject>> textures_;
};

}  // namespace autotune
