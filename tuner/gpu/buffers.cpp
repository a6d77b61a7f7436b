#include "gpu/buffers.hpp"

#include <cstring>
#include <utility>

namespace autotune {
namespace {

uint64_t repeated(const std::vector<uint8_t>& element) {
  uint64_t pattern = 0;
  for (size_t i = 0; i < sizeof pattern; ++i) pattern |= uint64_t{element.at(i % element.size())} << 8 * i;
  return pattern;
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
      originals_(descriptions_.size()),
      textures_(descriptions_.size()) {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    const Buffer& buffer = descriptions_[i];
    allocations_.push_back({buffer.count});
    memory_.emplace_back(stream.ordinal(), buffer.bytes(), guarding);
    if (buffer.role == Role::inout) originals_[i].emplace(stream.ordinal(), buffer.bytes());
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
  // Reading past an input gives a NaN, which spoils the result. Other buffers each get a small number of
  // their own, which changes when anything is added to it or copied over it.
  constexpr uint64_t every_half = 0x0001000100010001;
  return (descriptions_[buffer].role == Role::input ? 0xfff3 : 0x1b21 + buffer % 128) * every_half;
}

void Buffers::paint_guards(size_t buffer) const {
  if (guarding_ == Guarding::margins)
    stream_.run_over("paint", memory_[buffer].whole(), guard_pattern(buffer));
}

void Buffers::fill(size_t buffer, uint64_t draw) {
  const Fill& fill = descriptions_[buffer].fill;
  const Elements data = elements(buffer);
  const Bytes target = memory_[buffer].data();
  switch (fill.kind) {
    case Fill::Kind::poison:
      if (guarding_ == Guarding::margins) stream_.run_over("paint", target, poisons[0]);
      break;
    case Fill::Kind::constant:
      stream_.run_over("paint", target, repeated(fill.element));
      break;
    case Fill::Kind::uniform:
    case Fill::Kind::normal:
      stream_.run("fill_random", data.count, data,
                  RandomFill{fill.kind == Fill::Kind::normal, fill.low, fill.high, draw << 32 | buffer});
      break;
    case Fill::Kind::file:
      stream_.upload(target, fill.file);
      break;
    case Fill::Kind::copy:
      stream_.run_over("paint", target, poisons[0]);
      stream_.copy(target, originals_[fill.source] ? original(fill.source) : memory_[fill.source].data());
      break;
    case Fill::Kind::generated: {
      KernelCall call{fill.generator,
                      {.grid = {stream_.blocks_for(data.count), 1, 1}, .block = {helper_block_size, 1, 1}},
                      {KernelArgument::pointer_to(0), integer_argument(static_cast<int64_t>(data.count))}};
      for (const int64_t value : fill.values) call.arguments.push_back(integer_argument(value));
      modules_.bind(call, {&target.address, 1}).queue(stream_);
    }
  }
}

void Buffers::fill_inputs(uint64_t draw) {
  const auto is_copy = [&](size_t i) { return descriptions_[i].fill.kind == Fill::Kind::copy; };
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    paint_guards(i);
    if (!is_copy(i)) fill(i, draw);
  }
  for (const KernelCall& call : setup_) modules_.bind(call, handles()).queue(stream_);
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (is_copy(i)) fill(i, draw);
    if (originals_[i]) stream_.copy(original(i), memory_[i].data());
    if (textures_[i]) textures_[i]->update(stream_);
  }
}

bool Buffers::allocate(const std::vector<Allocation>& allocations) {
  bool lost_inputs = false;
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (std::exchange(allocations_[i], allocations.at(i)) == allocations[i]) continue;
    const size_t bytes = allocations[i].count * traits_of(descriptions_[i].type).bytes;
    memory_[i].resize(bytes, allocations[i].placement);
    if (originals_[i]) originals_[i]->resize(bytes);
    paint_guards(i);
    lost_inputs |= descriptions_[i].role == Role::input || descriptions_[i].role == Role::inout;
  }
  return lost_inputs;
}

void Buffers::fill_scratch() {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (descriptions_[i].role == Role::scratch) fill(i, 0);
  }
}

void Buffers::restore_inouts() const {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (originals_[i]) stream_.copy(memory_[i].data(), original(i));
  }
}

void Buffers::poison_outputs(uint64_t poison) const {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (descriptions_[i].role == Role::output) stream_.run_over("paint", memory_[i].data(), poison);
  }
}

}  // namespace autotune
