// Runs templates/reduce.cuh on the GPU, and exits 1 at the first wrong result. reduce_test.cpp builds it.
#include <algorithm>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include "device.cuh"
#include "reduce.cuh"

namespace {

using bench::check;
using bench::DeviceArray;
using reduction::Max;
using reduction::Min;
using reduction::Sum;

constexpr int largest_grid = 1500;  // more partial results than the last block reads at once

/// One instantiation, with scratch buffers that all its launches share.
template <class T, class Op, int block_size, int vector_width, int unroll, int prefetch>
class Reducer {
 public:
  T operator()(const T* in, long long n, int grid) const {
    check(cudaMemset(out_.data(), 0x5a, sizeof(T)));
    check(cudaMemset(partials_.data(), 0x5a, largest_grid * sizeof(T)));
    reduce<T, Op, block_size, vector_width, unroll, prefetch>
        <<<grid, block_size>>>(in, out_.data(), partials_.data(), ticket_.data(), n);
    check(cudaGetLastError());
    if (ticket_.read() != 0) bench::fail("the ticket was not reset");
    return out_.read();
  }

 private:
  DeviceArray<T> out_{1};
  DeviceArray<T> partials_{largest_grid};
  DeviceArray<unsigned> ticket_{1};
};

template <class T>
void expect_equal(T actual, T expected, const std::string& what) {
  if (actual != expected)
    bench::fail(what + ": got " + std::to_string(actual) + " instead of " + std::to_string(expected));
}

/// Whole numbers, so that every order of operations gives the same result.
template <class T>
struct Problem {
  const char* name;
  int low;
  int high;
  T outside;  ///< surrounds the input, and would change the result
  T identity;
  T (*combine)(T, T);
};

template <class T>
Problem<T> sum_of(const char* name) {
  return {name, 1, 8, 101, 0, [](T a, T b) { return static_cast<T>(a + b); }};
}

template <class T>
Problem<T> minimum_of(const char* name, T identity) {
  return {name, 1, 1 << 22, 0, identity, [](T a, T b) { return std::min(a, b); }};
}

template <class T>
Problem<T> maximum_of(const char* name, T identity) {
  return {name, -(1 << 22), -1, 0, identity, [](T a, T b) { return std::max(a, b); }};
}

template <class T, class Reduce>
void check_sizes_and_alignments(const Problem<T>& problem, const Reduce& reducer) {
  constexpr int margin = 64;
  std::mt19937 random;
  std::uniform_int_distribution<int> draw(problem.low, problem.high);
  for (const int n : {0, 1, 2, 3, 5, 31, 33, 1023, 4096, 4099, 65537, 1000003}) {
    std::vector<T> values(n);
    for (T& value : values) value = static_cast<T>(draw(random));
    const T expected = std::accumulate(values.begin(), values.end(), problem.identity, problem.combine);

    const DeviceArray<T> buffer(n + 2 * margin);
    for (const int offset : {0, 1, 2, 3}) {
      std::vector<T> surrounded(buffer.size(), problem.outside);
      std::copy(values.begin(), values.end(), surrounded.begin() + margin + offset);
      buffer.write(surrounded.data(), surrounded.size());
      for (const int grid : {1, 2, 37, largest_grid})
        expect_equal(reducer(buffer.data() + margin + offset, n, grid), expected,
                     problem.name + (", n " + std::to_string(n)) + ", offset " + std::to_string(offset) +
                         ", grid " + std::to_string(grid));
    }
  }
}

/// Bytes keep the buffer small. Each marked element has a bit of its own in the sum.
template <class Reduce>
void check_beyond_32_bits(const Reduce& reducer) {
  constexpr long long n = (1ll << 32) + 77;
  const DeviceArray<unsigned char> buffer(n + 1);
  unsigned char bit = 1;
  for (const long long i : {0ll, (1ll << 31) - 1, 1ll << 31, (1ll << 32) - 1, 1ll << 32, n - 20, n - 1}) {
    buffer.write(&bit, 1, i + 1);
    bit *= 2;
  }
  expect_equal<int>(reducer(buffer.data() + 1, n, largest_grid), bit - 1, "sum of over 2^32 bytes");
}

void check_repeatability() {
  std::mt19937 random;
  std::normal_distribution<float> draw;
  std::vector<float> values(3000017);
  for (float& value : values) value = draw(random);
  const DeviceArray<float> buffer(values.size());
  buffer.write(values.data(), values.size());

  const Reducer<float, Sum, 256, 4, 2, 2> reducer;
  const float first = reducer(buffer.data(), buffer.size(), largest_grid);
  for (int i = 0; i < 200; ++i)
    expect_equal(reducer(buffer.data(), buffer.size(), largest_grid), first, "repeated sum");
}

}  // namespace

int main() {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  check_sizes_and_alignments(sum_of<float>("float sum"), Reducer<float, Sum, 256, 4, 2, 2>());
  check_sizes_and_alignments(sum_of<float>("scalar float sum"), Reducer<float, Sum, 32, 1, 1, 1>());
  check_sizes_and_alignments(sum_of<double>("double sum"), Reducer<double, Sum, 96, 2, 3, 3>());
  check_sizes_and_alignments(sum_of<long long>("int64 sum"), Reducer<long long, Sum, 1024, 2, 1, 4>());
  check_sizes_and_alignments(sum_of<unsigned char>("byte sum"), Reducer<unsigned char, Sum, 128, 16, 1, 2>());
  check_sizes_and_alignments(minimum_of("float minimum", infinity), Reducer<float, Min, 128, 2, 4, 1>());
  check_sizes_and_alignments(maximum_of("float maximum", -infinity), Reducer<float, Max, 160, 4, 1, 2>());
  check_sizes_and_alignments(minimum_of("unsigned minimum", std::numeric_limits<unsigned>::max()),
                             Reducer<unsigned, Min, 64, 4, 1, 1>());
  check_sizes_and_alignments(maximum_of("int maximum", std::numeric_limits<int>::min()),
                             Reducer<int, Max, 512, 4, 2, 1>());
  check_beyond_32_bits(Reducer<unsigned char, Sum, 256, 1, 4, 2>());
  check_beyond_32_bits(Reducer<unsigned char, Sum, 128, 16, 1, 2>());
  check_repeatability();
}
