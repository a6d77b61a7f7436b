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

/// A draw is one set of random inputs. Draw 0 is used for timing. The last draw has a narrower range of
/// values, so that its minimum and maximum differ from the other draws' too.
inline constexpr int draw_count = 3;

/// The contents of some scratch buffers, by their index.
using ScratchCopy = std::map<size_t, SpareMemory>;

/// A workload's buffers on the device, with their guard zones. Fills them and resets them between launches.
class Buffers {
 public:
  /// With Guarding::none, outputs are not poisoned either, so that a sanitizer can report reads of unwritten
  /// memory.
  Buffers(const Stream& stream, Modules& modules, const Workload& workload,
          Guarding guarding = Guarding::margins);

  const std::vector<Buffer>& descriptions() const { return descriptions_; }
  const DeviceMemory& memory(size_t buffer) const { return memory_[buffer]; }
  /// The copy from which an inout buffer is restored before each launch.
  Bytes original(size_t buffer) const { return originals_[buffer]->data(); }
  Elements elements(size_t buffer) const;
  uint64_t guard_pattern(size_t buffer) const;
  /// What a kernel is given for each buffer: its address, or its texture object.
  std::vector<uint64_t> handles() const;

  /// Fills the guard zones and all buffers, and runs the space's `setup`. The same draw always gives the same
  /// data.
  void fill_inputs(int draw);
  /// Like fill_inputs(), but scratch buffers stay as the last launch left them.
  void change_inputs(int draw);
  /// Changes each floating-point input by a random fraction of itself, up to `size`. With the same seed,
  /// `-size` makes the opposite changes.
  void perturb_inputs(std::span<const ValueRange> ranges, double size, uint64_t seed) const;
  void set_guard(size_t buffer, Guard guard);
  void generate(const Fill& fill, uint64_t address, int64_t count) const;
  /// Resizes and places the buffers as a launch needs. Returns whether the inputs must be filled again.
  bool allocate(const std::vector<Allocation>& allocations);
  /// The indices of the scratch buffers.
  std::vector<size_t> scratch() const;
  void fill_scratch(std::span<const size_t> buffers);
  ScratchCopy copy_scratch(std::span<const size_t> buffers) const;
  /// Copies the saved contents back. If the lengths differ, only the shorter length is copied.
  void restore_scratch(const ScratchCopy& copy) const;
  void restore_inouts() const;
  void poison_outputs(uint64_t poison) const;

 private:
  void fill(size_t buffer, int draw);
  void fill_all(int draw, bool with_scratch);
  void note_new_input(size_t buffer) const;
  void fill_guards(size_t buffer) const;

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
