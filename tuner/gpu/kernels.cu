// The worker's own kernels. A pattern is eight bytes that repeat through memory by address.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "gpu/kernel_arguments.hpp"

using namespace autotune;

namespace {

__device__ uint64_t first_index() { return blockIdx.x * uint64_t{helper_block_size} + threadIdx.x; }
__device__ uint64_t index_stride() { return gridDim.x * uint64_t{helper_block_size}; }

template <class T>
__device__ T& at(uint64_t address, uint64_t index = 0) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
  return reinterpret_cast<T*>(address)[index];
}

/// SplitMix64's finaliser.
__device__ uint64_t mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

__device__ uint64_t scatter(uint64_t index) { return (index + 1) * 0x9e3779b97f4a7c15; }

template <class T>
__device__ void add_to_total(T* total, T value) {
  for (int offset = 16; offset > 0; offset /= 2) value += __shfl_down_sync(~0U, value, offset);
  if (threadIdx.x % 32 == 0 && value != 0) atomicAdd(total, value);
}

__device__ uint64_t low_bytes(uint64_t bits, int bytes) {
  return bytes == 8 ? bits : bits & ((1ULL << 8 * bytes) - 1);
}

__device__ uint64_t pattern_at(uint64_t pattern, uint64_t offset, int bytes) {
  return low_bytes(pattern >> offset % 8 * 8, bytes);
}

__device__ uint64_t load_bits(uint64_t address, uint64_t index, int bytes) {
  switch (bytes) {
    case 1:
      return at<uint8_t>(address, index);
    case 2:
      return at<uint16_t>(address, index);
    case 4:
      return at<uint32_t>(address, index);
    default:
      return at<uint64_t>(address, index);
  }
}

__device__ void store_bits(const Elements& data, uint64_t index, uint64_t bits) {
  switch (data.bytes_each) {
    case 1:
      at<uint8_t>(data.address, index) = bits;
      break;
    case 2:
      at<uint16_t>(data.address, index) = bits;
      break;
    case 4:
      at<uint32_t>(data.address, index) = bits;
      break;
    default:
      at<uint64_t>(data.address, index) = bits;
  }
}

__device__ bool is_floating(ElementType type) { return type >= ElementType::float16; }

__device__ double value_of(uint64_t bits, ElementType type) {
  switch (type) {
    case ElementType::int8:
      return static_cast<int8_t>(bits);
    case ElementType::int16:
      return static_cast<int16_t>(bits);
    case ElementType::int32:
      return static_cast<int32_t>(bits);
    case ElementType::int64:
      return static_cast<double>(static_cast<int64_t>(bits));
    case ElementType::float16:
      return __half2float(__ushort_as_half(bits));
    case ElementType::bfloat16:
      return __bfloat162float(__ushort_as_bfloat16(bits));
    case ElementType::float32:
      return __uint_as_float(bits);
    case ElementType::float64:
      return __longlong_as_double(static_cast<long long>(bits));
    default:
      return static_cast<double>(bits);
  }
}

/// Rounds down, so that a uniform fill stays below its upper bound.
__device__ uint64_t floating_bits(double value, ElementType type) {
  const float single = __double2float_rd(value);
  switch (type) {
    case ElementType::float16:
      return __half_as_ushort(__float2half_rd(single));
    case ElementType::bfloat16:
      return __bfloat16_as_ushort(__float2bfloat16_rd(single));
    case ElementType::float32:
      return __float_as_uint(single);
    default:
      return __double_as_longlong(value);
  }
}

__device__ uint64_t integer_bits(double value) {
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value)) : static_cast<uint64_t>(value);
}

__device__ double unit_interval(uint64_t random) { return static_cast<double>(random >> 11) * 0x1p-53; }

__device__ bool is_close(double actual, double expected, const Comparison& comparison) {
  if (!isfinite(expected)) return actual == expected || (isnan(actual) && isnan(expected));
  const double allowed = comparison.atol + comparison.rtol * fmax(fabs(expected), comparison.rms);
  // With no tolerance only equal bits pass: distinct 64-bit integers can be equal as doubles.
  return fabs(actual - expected) <= allowed && (allowed > 0 || expected == 0);
}

/// Calls word(address) for the aligned 16-byte words of [begin, end), and byte(address) for the rest.
template <class Word, class Byte>
__device__ void for_each_piece(uint64_t begin, uint64_t end, Word word, Byte byte) {
  const uint64_t body = min((begin + 15) / 16 * 16, end);
  const uint64_t words = (end - body) / 16;
#pragma unroll 4
  for (uint64_t i = first_index(); i < words; i += index_stride()) word(body + 16 * i);
  if (begin + first_index() < body) byte(begin + first_index());
  if (const uint64_t tail = body + 16 * words + first_index(); tail < end) byte(tail);
}

}  // namespace

extern "C" __global__ void paint(Bytes bytes, uint64_t pattern) {
  for_each_piece(
      bytes.address, bytes.address + bytes.size,
      [&](uint64_t address) { at<ulonglong2>(address) = {pattern, pattern}; },
      [&](uint64_t address) { at<uint8_t>(address) = pattern_at(pattern, address, 1); });
}

extern "C" __global__ void fill_random(Elements data, RandomFill fill) {
  const uint64_t stream = mix(scatter(fill.seed));
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    const uint64_t random = mix(stream + scatter(i));
    if (!is_floating(data.type)) {
      const uint64_t choices = integer_bits(fill.high) - integer_bits(fill.low) + 1;
      store_bits(data, i, integer_bits(fill.low) + (choices == 0 ? random : __umul64hi(random, choices)));
    } else if (fill.is_normal) {
      const double radius = sqrt(-2 * log(1 - unit_interval(random)));
      store_bits(data, i, floating_bits(radius * cospi(2 * unit_interval(mix(random))), data.type));
    } else {
      store_bits(data, i,
                 floating_bits(fill.low + (fill.high - fill.low) * unit_interval(random), data.type));
    }
  }
}

/// Reads, since writing would leave dirty lines whose write-back the next kernel would pay for.
extern "C" __global__ void evict(Bytes zeros) {
  uint64_t seen = 0;
  for_each_piece(
      zeros.address, zeros.address + zeros.size,
      [&](uint64_t address) {
        const ulonglong2 word = at<ulonglong2>(address);
        seen |= word.x | word.y;
      },
      [](uint64_t /*address*/) {});
  if (seen != 0) at<uint64_t>(zeros.address) = 0;
}

extern "C" __global__ void hash_bytes(Bytes bytes, Counter* total) {
  Counter sum = 0;
  for_each_piece(
      bytes.address, bytes.address + bytes.size,
      [&](uint64_t address) {
        const ulonglong2 word = at<ulonglong2>(address);
        sum += mix(mix(word.x + scatter(address - bytes.address)) + word.y);
      },
      [&](uint64_t address) { sum += mix(at<uint8_t>(address) + scatter(address - bytes.address)); });
  add_to_total(total, sum);
}

extern "C" __global__ void inspect_guards(Bytes whole, Bytes data, uint64_t pattern, Findings* findings) {
  const auto byte = [&](uint64_t address) {
    if (at<uint8_t>(address) != pattern_at(pattern, address, 1) &&
        atomicAdd(&findings->damaged_guard_bytes, 1) == 0) {
      findings->damage_offset = static_cast<int64_t>(address - data.address);
    }
  };
  const auto word = [&](uint64_t address) {
    const ulonglong2 held = at<ulonglong2>(address);
    if (held.x == pattern && held.y == pattern) return;
#pragma unroll 1
    for (int i = 0; i < 16; ++i) byte(address + i);
  };
  for_each_piece(whole.address, data.address, word, byte);
  for_each_piece(data.address + data.size, whole.address + whole.size, word, byte);
}

extern "C" __global__ void compare(Elements data, Comparison comparison, Findings* findings) {
  Counter mismatches = 0;
  Findings example{};
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    const uint64_t actual = load_bits(data.address, i, data.bytes_each);
    const uint64_t expected = load_bits(comparison.expected, i, data.bytes_each);
    const bool is_poison = actual == pattern_at(comparison.poison, i * data.bytes_each, data.bytes_each);
    const bool must_be_poison =
        comparison.unwritten_mask != 0 && at<uint8_t>(comparison.unwritten_mask, i) != 0;
    if (must_be_poison ? is_poison : actual == expected) continue;
    const double actual_value = value_of(actual, data.type);
    const double expected_value = value_of(expected, data.type);
    // Poison may pass for a NaN that is expected, but it was never written.
    const bool is_missing = is_poison && !isfinite(expected_value);
    if (!must_be_poison && !is_missing && is_close(actual_value, expected_value, comparison)) continue;
    if (mismatches++ > 0) continue;
    example = {.index = i, .actual = actual_value, .expected = expected_value};
    example.kind = is_poison ? Findings::not_written : Findings::differs;
    if (must_be_poison) example.kind = Findings::should_be_unwritten;
  }
  if (mismatches > 0 && atomicAdd(&findings->mismatches, mismatches) == 0) {
    findings->index = example.index;
    findings->actual = example.actual;
    findings->expected = example.expected;
    findings->kind = example.kind;
  }
}

/// Sums up `first`. If `second` is given, the two are the reference's results over two poisons, and an
/// element that holds its poison in both is unwritten. A mask, if given, is set for those.
extern "C" __global__ void survey(Elements first, uint64_t first_poison, uint64_t second,
                                  uint64_t second_poison, uint8_t* mask, Findings* findings) {
  const int bytes = first.bytes_each;
  Counter unwritten = 0;
  Counter nonfinite = 0;
  double squares = 0;
  double largest = 0;
  for (uint64_t i = first_index(); i < first.count; i += index_stride()) {
    const uint64_t bits = load_bits(first.address, i, bytes);
    const bool is_unwritten = second != 0 && bits == pattern_at(first_poison, i * bytes, bytes) &&
                              load_bits(second, i, bytes) == pattern_at(second_poison, i * bytes, bytes);
    if (mask != nullptr) mask[i] = is_unwritten ? 1 : 0;
    const double value = value_of(bits, first.type);
    if (is_unwritten) {
      ++unwritten;
    } else if (!isfinite(value)) {
      ++nonfinite;
    } else {
      squares += value * value;
      largest = fmax(largest, fabs(value));
    }
  }
  add_to_total(&findings->unwritten, unwritten);
  add_to_total(&findings->nonfinite, nonfinite);
  add_to_total(&findings->sum_of_squares, squares);
  if (largest > 0) atomicMax(&findings->largest_bits, __double_as_longlong(largest));
}

/// Watches the clock. A gap in it means that the GPU ran another process meanwhile.
extern "C" __global__ void watch_clock(uint64_t nanoseconds, Counter* longest_gap) {
  const auto now = [] {
    uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
  };
  const uint64_t start = now();
  Counter longest = 0;
  for (uint64_t last = start; last - start < nanoseconds;) {
    const uint64_t time = now();
    if (time > last) longest = max(longest, Counter{time - last});
    last = time;
  }
  if (first_index() == 0) *longest_gap = longest;
}

extern "C" __global__ void do_nothing() {}

/// Independent chains of multiply-adds. `sink` is null, which the compiler cannot know.
extern "C" __global__ void multiply_add(int rounds, float factor, float* sink) {
  constexpr int chains = 8;
  float values[chains];
  for (int i = 0; i < chains; ++i) values[i] = static_cast<float>(threadIdx.x + i);
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < multiply_adds_per_round; ++i)
      values[i % chains] = fmaf(values[i % chains], factor, 1.0F);
  }
  float sum = 0;
  for (const float value : values) sum += value;
  // With `sink` alone as the condition, the work could be skipped.
  if (sum < 0 && sink != nullptr) *sink = sum;
}

namespace {
__device__ int64_t loop_iterations;
}  // namespace

extern "C" __global__ void start_loop(unsigned* flag) {
  if (first_index() != 0) return;
  *flag = 0;
  loop_iterations = 0;
}

extern "C" __global__ void continue_loop(cudaGraphConditionalHandle condition, const unsigned* flag,
                                         int64_t limit) {
  if (first_index() == 0 && (*flag != 0 || ++loop_iterations >= limit)) cudaGraphSetConditional(condition, 0);
}
