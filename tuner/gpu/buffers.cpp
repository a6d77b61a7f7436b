#include "gpu/buffers.hpp"

#include <cstring>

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

Buffers::Buffers(const Stream& stream, Modules& modules, const std::vector<Buffer>& descriptions)
    : stream_(stream), modules_(modules), descriptions_(descriptions), originals_(descriptions.size()) {
  for (size_t i = 0; i < descriptions.size(); ++i) {
    memory_.emplace_back(stream.ordinal(), descriptions[i].bytes());
    if (descriptions[i].role == Role::inout) originals_[i].emplace(stream.ordinal(), descriptions[i].bytes());
  }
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

void Buffers::fill(size_t buffer, Bytes target, uint64_t draw) {
  const Fill& fill = descriptions_[buffer].fill;
  Elements data = elements(buffer);
  data.address = target.address;
  switch (fill.kind) {
    case Fill::Kind::poison:
      stream_.run_over("paint", target, poisons[0]);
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
    case Fill::Kind::generated: {
      KernelCall call{fill.generator,
                      {.grid = {stream_.blocks_for(data.count), 1, 1}, .block = {helper_block_size, 1, 1}},
                      {{.buffer = 0}, integer_argument(static_cast<int64_t>(data.count))}};
      for (const int64_t value : fill.values) call.arguments.push_back(integer_argument(value));
      modules_.bind(call, {&target.address, 1}).queue(stream_);
    }
  }
}

void Buffers::fill_inputs(uint64_t draw) {
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    stream_.run_over("paint", memory_[i].whole(), guard_pattern(i));
    if (descriptions_[i].role == Role::input) fill(i, memory_[i].data(), draw);
    if (descriptions_[i].role == Role::inout) fill(i, original(i), draw);
  }
}

std::vector<BoundCall> Buffers::admit(const Launch& launch) {
  std::vector<uint64_t> addresses;
  for (size_t i = 0; i < descriptions_.size(); ++i) {
    if (descriptions_[i].role == Role::scratch) {
      const size_t bytes = launch.counts.at(i) * traits_of(descriptions_[i].type).bytes;
      if (bytes != memory_[i].data().size) {
        memory_[i].resize(bytes);
        stream_.run_over("paint", memory_[i].whole(), guard_pattern(i));
      }
      fill(i, memory_[i].data(), 0);
    }
    addresses.push_back(memory_[i].data().address);
  }
  std::vector<BoundCall> calls;
  calls.reserve(launch.calls.size());
  for (const KernelCall& call : launch.calls) calls.push_back(modules_.bind(call, addresses));
  return calls;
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
