#include "gpu/buffers.hpp"

#include <cstring>
#include <utility>

namespace autotune {
namespace {

uint64_t pattern_of(const std::vector<uint8_t>& element) {
  uint64_t bits = 0;
  std::memcpy(&bits, element.data(), std::min(element.size(), sizeof bits));
  return repeated(bits, std::max<int>(1, static_cast<int>(element.size())));
}

RandomFill random_fill(const Buffer& buffer, size_t index, int draw) {
  const Fill& fill = buffer.fill;
  RandomFill random{fill.kind == Fill::Kind::normal, fill.low, fill.high,
                    static_cast<uint64_t>(draw) << 32 | index};
  if (draw < draw_count - 1) return random;
  const double eighth = fill.high / 8 - fill.low / 8;
  const double cut = traits_of(buffer.type).is_floating() ? eighth : std::floor(eighth);
  random.low += cut;
  random.high -= cut;
  random.deviation = 0.75;
  return random;
}

KernelArgument integer_argument(int64_t value) {
  KernelArgument argument{.bytes = std::vector<uint8_t>(sizeof value)};
  std::memcpy(argument.bytes.data(), &value, sizeof value);
  return argument;
}

}  // namespace

Buffers::Buffers(const Stream& stream, Modules& modules, const Workload& workload, Guarding guarding)
    : stream_(stream),
      modules_(modules),
      guarding_(guarding),
      descriptions_(workload.buffers),
      setup_(workload.setup),
      guards_(descriptions_.size(), Guard::usual),
      originals_(descriptions_.size()),
      textures_(descriptions_.size()) {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    const Buffer& buffer = descriptions_[i];
    allocations_.push_back({buffer.count});
    memory_.emplace_back(stream.ordinal(), buffer.bytes(), guarding);
    if (buffer.role == Role::inout && !workload.is_uncompared())
      originals_[i].emplace(stream.ordinal(), buffer.bytes(), Guarding::none);
    if (buffer.texture) textures_[i].emplace(buffer, memory_[i].data());
  }
}

std::vector<uint64_t> Buffers::handles() const {
  std::vector<uint64_t> handles(memory_.size());
  for (size_t i = 0; i < handles.size(); ++i)
    handles[i] = textures_[i] ? textures_[i]->handle() : memory_[i].data().address;
  return handles;
}

Elements Buffers::elements(size_t buffer) const {
  const ElementTraits& type = traits_of(descriptions_[buffer].type);
  const Bytes data = memory_[buffer].data();
  return {data.address, data.size / type.bytes, type.type, type.bytes};
}

uint64_t Buffers::guard_pattern(size_t buffer) const {
  return autotune::guard_pattern(guards_[buffer], descriptions_[buffer], buffer);
}

void Buffers::fill_guards(size_t buffer) const {
  if (guarding_ != Guarding::margins) return;
  const Bytes whole = memory_[buffer].whole();
  const Bytes data = memory_[buffer].data();
  stream_.run("fill_guards", (whole.size - data.size) / 64, whole, data, guard_pattern(buffer));
}

void Buffers::set_guard(size_t buffer, Guard guard) {
  if (std::exchange(guards_[buffer], guard) != guard) fill_guards(buffer);
}

void Buffers::generate(const Fill& fill, uint64_t address, int64_t count) const {
  KernelCall call{fill.generator,
                  {.grid = {stream_.blocks_for(count), 1, 1}, .block = {helper_block_size, 1, 1}},
                  {KernelArgument::pointer_to(0), integer_argument(count)}};
  for (const int64_t value : fill.values) call.arguments.push_back(integer_argument(value));
  modules_.bind(call, {&address, 1}).queue(stream_);
}

void Buffers::fill(size_t buffer, int draw) {
  const Fill& fill = descriptions_[buffer].fill;
  const Elements data = elements(buffer);
  const Bytes target = memory_[buffer].data();
  switch (fill.kind) {
    case Fill::Kind::poison:
      if (guarding_ == Guarding::margins) stream_.run_over("fill_pattern", target, poisons[0]);
      break;
    case Fill::Kind::constant:
      stream_.run_over("fill_pattern", target, pattern_of(fill.element));
      break;
    case Fill::Kind::uniform:
    case Fill::Kind::normal:
      stream_.run("fill_random", data.count, data, random_fill(descriptions_[buffer], buffer, draw));
      break;
    case Fill::Kind::file:
      stream_.upload(target, fill.file);
      break;
    case Fill::Kind::copy:
      stream_.run_over("fill_pattern", target, poisons[0]);
      stream_.copy(target, originals_[fill.source] ? original(fill.source) : memory_[fill.source].data());
      break;
    case Fill::Kind::generated:
      generate(fill, target.address, static_cast<int64_t>(data.count));
  }
}

void Buffers::note_new_input(size_t buffer) const {
  if (originals_[buffer]) stream_.copy(original(buffer), memory_[buffer].data());
  if (textures_[buffer]) textures_[buffer]->update(stream_);
}

void Buffers::fill_all(int draw, bool with_scratch) {
  const auto is_copy = [&](size_t i) { return descriptions_[i].fill.kind == Fill::Kind::copy; };
  const auto is_due = [&](size_t i) { return with_scratch || descriptions_[i].is_input(); };
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (with_scratch) fill_guards(i);
    if (!is_copy(i) && is_due(i)) fill(i, draw);
  }
  for (const KernelCall& call : setup_) modules_.bind(call, handles()).queue(stream_);
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (is_copy(i) && is_due(i)) fill(i, draw);
    note_new_input(i);
  }
}

void Buffers::fill_inputs(int draw) { fill_all(draw, true); }

void Buffers::change_inputs(int draw) {
  // The set-up kernels may overwrite scratch buffers, so their contents are saved.
  const ScratchCopy kept = setup_.empty() ? ScratchCopy() : copy_scratch(scratch());
  fill_all(draw, !setup_.empty());
  restore_scratch(kept);
}

void Buffers::perturb_inputs(std::span<const ValueRange> ranges, double size, uint64_t seed) const {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    const Buffer& buffer = descriptions_[i];
    if (!buffer.is_input() || !traits_of(buffer.type).is_floating()) continue;
    // A kernel may compute an index from a value, so values stay within their range.
    const ValueRange range =
        ranges[i].lowest < ranges[i].highest ? ranges[i] : ValueRange{-HUGE_VAL, HUGE_VAL};
    const size_t origin = buffer.fill.kind == Fill::Kind::copy ? buffer.fill.source : i;
    stream_.run("perturb", elements(i).count, elements(i),
                Perturbation{size, range.lowest, range.highest, (seed + draw_count) << 32 | origin});
    note_new_input(i);
  }
}

bool Buffers::allocate(const std::vector<Allocation>& allocations) {
  bool lost_inputs = false;
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (std::exchange(allocations_[i], allocations.at(i)) == allocations[i]) continue;
    const size_t bytes = allocations[i].count * traits_of(descriptions_[i].type).bytes;
    memory_[i].resize(bytes, allocations[i].placement, allocations[i].position);
    if (originals_[i]) originals_[i]->resize(bytes);
    fill_guards(i);
    lost_inputs |= descriptions_[i].is_input();
  }
  return lost_inputs;
}

std::vector<size_t> Buffers::scratch() const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (descriptions_[i].role == Role::scratch) indices.push_back(i);
  }
  return indices;
}

void Buffers::fill_scratch(std::span<const size_t> buffers) {
  for (const size_t i : buffers) fill(i, 0);
}

ScratchCopy Buffers::copy_scratch(std::span<const size_t> buffers) const {
  ScratchCopy copy;
  for (const size_t i : buffers) {
    copy[i].allocate(stream_.ordinal(), memory_[i].data().size);
    stream_.copy(copy[i].data(), memory_[i].data());
  }
  return copy;
}

void Buffers::restore_scratch(const ScratchCopy& copy) const {
  for (const auto& [i, contents] : copy) stream_.copy(memory_[i].data(), contents.data());
}

void Buffers::restore_inouts() const {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (originals_[i]) stream_.copy(memory_[i].data(), original(i));
  }
}

void Buffers::poison_outputs(uint64_t poison) const {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (descriptions_[i].role == Role::output) stream_.run_over("fill_pattern", memory_[i].data(), poison);
  }
}

}  // namespace autotune
