#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "gpu/expectation.hpp"
#include "gpu/modules.hpp"
#include "gpu/patterns.hpp"
#include "gpu/texture.hpp"

namespace autotune {

/// Draw 0 is the one that is timed. The last has a narrower range, so that its extremes differ too.
inline constexpr int draw_count = 3;

/// The contents of some scratch buffers, by their index.
using ScratchCopy = std::map<size_t, SpareMemory>;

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

  /// Paints the guard zones, fills all buffers and runs the set-up. One draw always gives the same data.
  void fill_inputs(int draw);
  /// The same, but scratch stays as the last launch left it.
  void change_inputs(int draw);
  /// Moves each floating input by up to this share of itself. A negative `size` mirrors the positive one.
  void perturb_inputs(std::span<const ValueRange> ranges, double size, uint64_t seed) const;
  void set_guard(size_t buffer, Guard guard);
  void generate(const Fill& fill, uint64_t address, int64_t count) const;
  /// Gives the buffers the sizes and placements that a launch wants. Returns whether that lost the inputs.
  bool allocate(const std::vector<Allocation>& allocations);
  /// The indices of the scratch buffers.
  std::vector<size_t> scratch() const;
  void fill_scratch(std::span<const size_t> buffers);
  ScratchCopy copy_scratch(std::span<const size_t> buffers) const;
  /// As far as the copies reach.
  void restore_scratch(const ScratchCopy& copy) const;
  void restore_inouts() const;
  void poison_outputs(uint64_t poison) const;

 private:
  void fill(size_t buffer, int draw);
  void fill_all(int draw, bool with_scratch);
  void note_new_input(size_t buffer) const;
  void paint_guards(size_t buffer) const;

  const Stream& stream_;
  Modules& modules_;
  Guarding guarding_;
  const std::vector<Buffer>& descriptions_;
  const std::vector<KernelCall>& setup_;
  std::vector<Allocation> allocations_;
  std::vector<Guard> guards_;
  std::deque<DeviceMemory> memory_;
  std::vector<std::optional<DeviceMemory>> originals_;
  std::vector<std::optional<TextureObject>> textures_;
};

}  // namespace autotune
