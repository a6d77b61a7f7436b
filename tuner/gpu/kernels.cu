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

__device__ double load_value(uint64_t address, uint64_t index, const Elements& like) {
  return value_of(load_bits(address, index, like.bytes_each), like.type);
}

__device__ uint64_t poison_of(const Elements& data, uint64_t index, uint64_t poison) {
  return pattern_at(poison, data.address + index * data.bytes_each, data.bytes_each);
}

__device__ bool is_set(uint64_t mask, uint64_t index) { return mask != 0 && at<uint8_t>(mask, index) != 0; }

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

/// Adds one thread's mismatches to the findings.
__device__ void report(Findings* findings, Counter mismatches, const WorstElement& worst) {
  add_to_total(&findings->mismatches, mismatches);
  const auto excess_bits = from_bits<Counter>(worst.judgement.excess);
  // Few threads raise the maximum, so few wait for the lock.
  if (mismatches == 0 || atomicMax(&findings->worst_excess_bits, excess_bits) >= excess_bits) return;
  while (atomicExch(&findings->lock, 1) != 0) __nanosleep(100);
  __threadfence();
  if (atomicMax(&findings->worst_excess_bits, 0) == excess_bits) findings->worst = worst;
  __threadfence();
  atomicExch(&findings->lock, 0);
}

/// Compares and swaps one pair of vectors in a bitonic sort. The first step of each run pairs elements from
/// its two ends, so that all runs ascend and the length need not be a power of two.
__device__ void order_pair(const Elements& data, int lanes, SortStep step, uint64_t pair) {
  const uint64_t low = 2 * pair - (pair & (step.distance - 1));
  const uint64_t high = low ^ (2 * step.distance == step.run ? step.run - 1 : step.distance);
  if (high * lanes >= data.count) return;
  const auto bits = [&](uint64_t vector, int lane) {
    return load_bits(data.address, vector * lanes + lane, data.bytes_each);
  };
  int lane = 0;
  while (lane + 1 < lanes && bits(low, lane) == bits(high, lane)) ++lane;
  if (sort_key(bits(low, lane), data.type, data.bytes_each) <=
      sort_key(bits(high, lane), data.type, data.bytes_each))
    return;
  for (; lane < lanes; ++lane) {
    const uint64_t was_low = bits(low, lane);
    store_bits(data, low * lanes + lane, bits(high, lane));
    store_bits(data, high * lanes + lane, was_low);
  }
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

__device__ void fill_range(uint64_t begin, uint64_t end, uint64_t pattern) {
  for_each_piece(
      begin, end, [&](uint64_t address) { at<ulonglong2>(address) = {pattern, pattern}; },
      [&](uint64_t address) { at<uint8_t>(address) = pattern_at(pattern, address, 1); });
}

}  // namespace

extern "C" __global__ void fill_pattern(Bytes bytes, uint64_t pattern) {
  fill_range(bytes.address, bytes.address + bytes.size, pattern);
}

extern "C" __global__ void fill_guards(Bytes whole, Bytes data, uint64_t pattern) {
  fill_range(whole.address, data.address, pattern);
  fill_range(data.address + data.size, whole.address + whole.size, pattern);
}

/// Fills an SM's shared memory and registers with a pattern. Each block takes the most shared memory that a
/// block can, so it has an SM to itself, and it uses nearly all of the registers.
extern "C" __global__ void __launch_bounds__(helper_block_size, 1) fill_sm(int words, uint64_t pattern) {
  extern __shared__ volatile uint64_t shared[];
  for (int i = static_cast<int>(threadIdx.x); i < words; i += helper_block_size) shared[i] = pattern;
  __syncthreads();
  // All of these are loaded before any is stored, so each needs its own pair of registers.
  constexpr int pairs = 122;
  uint64_t held[pairs];
#pragma unroll
  for (int i = 0; i < pairs; ++i) held[i] = shared[i];
#pragma unroll
  for (int i = 0; i < pairs; ++i) shared[i] = held[i];
}

extern "C" __global__ void perturb(Elements data, Perturbation perturbation) {
  const uint64_t stream = mix(scatter(perturbation.seed));
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    const double value = load_value(data.address, i, data);
    const double moved = value * (1 + perturbation.size * (2 * unit_interval(mix(stream + scatter(i))) - 1));
    if (isfinite(value))
      store_bits(data, i, floating_bits(fmin(fmax(moved, perturbation.low), perturbation.high), data.type));
  }
}

extern "C" __global__ void fill_random(Elements data, RandomFill fill) {
  const uint64_t stream = mix(scatter(fill.seed));
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    const uint64_t random = mix(stream + scatter(i));
    if (!is_floating(data.type)) {
      const uint64_t choices = integer_bits(fill.high) - integer_bits(fill.low) + 1;
      store_bits(data, i, integer_bits(fill.low) + (choices == 0 ? random : __umul64hi(random, choices)));
    } else if (fill.is_normal) {
      const double radius = fill.deviation * sqrt(-2 * log(1 - unit_interval(random)));
      store_bits(data, i, floating_bits(radius * cospi(2 * unit_interval(mix(random))), data.type));
    } else {
      store_bits(data, i,
                 floating_bits(fill.low + (fill.high - fill.low) * unit_interval(random), data.type));
    }
  }
}

/// Writes `count` copies of the source, one after another. Its address and size are multiples of 16.
extern "C" __global__ void replicate(Bytes source, uint64_t target, int count) {
  const uint64_t words = source.size / 16;
  for (uint64_t i = first_index(); i < words; i += index_stride()) {
    const ulonglong2 word = at<ulonglong2>(source.address, i);
    for (int copy = 0; copy < count; ++copy) at<ulonglong2>(target, copy * words + i) = word;
  }
}

/// Evicts the L2 cache by reading. Writing would leave dirty lines, whose write-back would slow the next
/// kernel.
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

/// Zeroes the elements that are not to be compared: those whose entry in the mask `checked` is false, and
/// those whose entry in `unwritten_mask` is true. The latter must still hold the poison. Either mask may be
/// absent.
extern "C" __global__ void clear_unchecked(Elements data, uint64_t checked, uint64_t unwritten_mask,
                                           uint64_t poison, Findings* findings) {
  Counter mismatches = 0;
  WorstElement worst{};
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    if (is_set(unwritten_mask, i)) {
      if (load_bits(data.address, i, data.bytes_each) != poison_of(data, i, poison) && mismatches++ == 0)
        worst = {{Flaw::should_be_unwritten, HUGE_VAL}, i, load_value(data.address, i, data), {}};
    } else if (checked == 0 || is_set(checked, i)) {
      continue;
    }
    store_bits(data, i, 0);
  }
  add_to_total(&findings->unmatched_hash, mismatches);
  report(findings, mismatches, worst);
}

extern "C" __global__ void sort_step(Elements data, int lanes, SortStep step) {
  const uint64_t pairs = (data.count / lanes + step.distance) / 2;
  for (uint64_t pair = first_index(); pair < pairs; pair += index_stride())
    order_pair(data, lanes, step, pair);
}

/// The steps of the bitonic sort that stay within one tile, for the run lengths from `first_run` to
/// `last_run`.
extern "C" __global__ void sort_tiles(Elements data, int lanes, uint64_t first_run, uint64_t last_run) {
  for (uint64_t tile = blockIdx.x; tile * sort_tile * lanes < data.count; tile += gridDim.x) {
    for (uint64_t run = first_run; run <= last_run; run *= 2) {
      for (uint64_t distance = (run < sort_tile ? run : sort_tile) / 2; distance > 0; distance /= 2) {
        for (uint64_t pair = threadIdx.x; pair < sort_tile / 2; pair += helper_block_size)
          order_pair(data, lanes, {run, distance}, tile * sort_tile / 2 + pair);
        __syncthreads();
      }
    }
  }
}

extern "C" __global__ void compare(Elements data, ExpectedArrays right, Rule rule, uint64_t poison,
                                   Findings* findings) {
  Counter mismatches = 0;
  Counter unmatched = 0;
  WorstElement worst{};
  for (uint64_t i = first_index(); i < data.count; i += index_stride()) {
    const uint64_t bits = load_bits(data.address, i, data.bytes_each);
    const uint64_t before = poison_of(data, i, poison);
    if (right.values == 0 && bits != before) continue;
    const uint64_t right_bits = right.values == 0 ? 0 : load_bits(right.values, i, data.bytes_each);
    const bool is_unwritten = is_set(right.unwritten_mask, i);
    if (bits == (is_unwritten ? before : right_bits)) continue;
    unmatched += mix(bits) - mix(is_unwritten ? 1 : right_bits);
    const auto sensitivity = [&](uint64_t array) {
      return array == 0 ? 0 : unpack_sensitivity(at<uint32_t>(array, i));
    };
    const ExpectedElement element{value_of(right_bits, data.type), sensitivity(right.sensitivities),
                                  right.starts == 0 ? 0 : load_value(right.starts, i, data),
                                  sensitivity(right.change_sensitivities)};
    const Judgement judgement = is_unwritten ? Judgement{Flaw::should_be_unwritten, HUGE_VAL}
                                             : judge_element(bits, before, data.type, rule, element);
    if (judgement.flaw == Flaw::none) continue;
    ++mismatches;
    if (judgement.excess > worst.judgement.excess) worst = {judgement, i, value_of(bits, data.type), element};
  }
  add_to_total(&findings->unmatched_hash, unmatched);
  report(findings, mismatches, worst);
}

/// Raises each element's sensitivity to the one seen in this run, if that is higher. `moved` holds the
/// results for inputs that were perturbed by `size`, and `moved_starts` an inout's perturbed initial values.
extern "C" __global__ void note_sensitivity(Elements moved, uint64_t moved_starts, ExpectedArrays still,
                                            double size) {
  for (uint64_t i = first_index(); i < moved.count; i += index_stride()) {
    const auto raise = [&](uint64_t array, double shift) {
      auto& known = at<uint32_t>(array, i);
      if (isfinite(shift)) known = max(known, pack_sensitivity(fabs(shift) / size));
    };
    const double shift = load_value(moved.address, i, moved) - load_value(still.values, i, moved);
    raise(still.sensitivities, shift);
    if (still.change_sensitivities != 0) {
      raise(still.change_sensitivities,
            shift - (load_value(moved_starts, i, moved) - load_value(still.starts, i, moved)));
    }
  }
}

/// Gathers statistics of `first`, and of its changes from `starts` if that is given. If `second` is given,
/// the two are the reference's results with the two poisons, and an element that holds the poison in both is
/// unwritten. Such elements are marked in the mask, if one is given.
extern "C" __global__ void survey(Elements first, uint64_t first_poison, uint64_t second,
                                  uint64_t second_poison, uint64_t starts, uint8_t* mask,
                                  Findings* findings) {
  const int bytes = first.bytes_each;
  Counter unwritten = 0;
  Counter nonfinite = 0;
  double squares = 0;
  double squared_changes = 0;
  double highest = -HUGE_VAL;
  double lowest = HUGE_VAL;
#pragma unroll 4
  for (uint64_t i = first_index(); i < first.count; i += index_stride()) {
    const uint64_t bits = load_bits(first.address, i, bytes);
    const bool is_unwritten = second != 0 && bits == poison_of(first, i, first_poison) &&
                              load_bits(second, i, bytes) == poison_of(first, i, second_poison);
    if (mask != nullptr) mask[i] = is_unwritten ? 1 : 0;
    const double value = value_of(bits, first.type);
    if (is_unwritten) {
      ++unwritten;
    } else if (!isfinite(value)) {
      ++nonfinite;
    } else {
      squares += value * value;
      highest = fmax(highest, value);
      lowest = fmin(lowest, value);
      const double change = starts == 0 ? 0 : value - load_value(starts, i, first);
      if (isfinite(change)) squared_changes += change * change;
    }
  }
  add_to_total(&findings->unwritten, unwritten);
  add_to_total(&findings->nonfinite, nonfinite);
  add_to_total(&findings->sum_of_squares, squares);
  add_to_total(&findings->sum_of_squared_changes, squared_changes);
  for (int offset = 16; offset > 0; offset /= 2) {
    highest = fmax(highest, __shfl_down_sync(~0U, highest, offset));
    lowest = fmin(lowest, __shfl_down_sync(~0U, lowest, offset));
  }
  if (threadIdx.x % 32 != 0) return;
  atomicMax(&findings->highest_key, sort_key(from_bits<uint64_t>(highest), ElementType::float64, 8));
  atomicMax(&findings->lowest_key, sort_key(from_bits<uint64_t>(-lowest), ElementType::float64, 8));
}

/// Reads the clock in a loop. A gap between two readings means that the GPU ran another process meanwhile.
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
  // The condition must depend on `sum`, or the compiler could skip the arithmetic when `sink` is null.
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
