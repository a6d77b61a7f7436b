// What a GPU worker is asked to run, with every expression already evaluated.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trial/element_type.hpp"

namespace autotune {

enum class Role : uint8_t { input, output, inout, scratch };

/// How many times its size a buffer takes, with its right values and with the start values of an inout.
constexpr int copies_to_compare(Role role) {
  if (role == Role::inout) return 3;
  return role == Role::output ? 2 : 1;
}

/// In the order of CUfunc_cache and cudaFuncCache.
enum class CacheConfig : uint8_t { none, shared, l1, equal };

enum class Placement : uint8_t { device, mapped, managed };

using Dim3 = std::array<int64_t, 3>;

/// As a double, since a grid beyond the device's limits could overflow an integer.
inline double volume(const Dim3& extents) {
  return static_cast<double>(extents[0]) * static_cast<double>(extents[1]) * static_cast<double>(extents[2]);
}

/// The grid, the block and the attributes of one kernel launch.
struct Geometry {
  Dim3 grid{1, 1, 1};  ///< with a 0, nothing is launched
  Dim3 block{1, 1, 1};
  int64_t shared_bytes = 0;
  CacheConfig cache = CacheConfig::none;
  int carveout = -1;  ///< per cent; -1 leaves it to the driver

  Dim3 cluster{1, 1, 1};
  bool is_cooperative = false;
  /// If the grid depends on the compiled kernel: the grid for 1, 2, ... resident blocks per SM.
  std::vector<Dim3> grid_by_occupancy;

  bool operator==(const Geometry&) const = default;
};

/// A kernel or a variable in a cubin.
struct KernelRef {
  std::string binary;  ///< the cubin's hash
  std::string symbol;
};

/// A place in an argument's bytes for a buffer's address, or for its texture object.
struct Pointer {
  size_t buffer = 0;  ///< an index into Workload::buffers
  size_t offset = 0;
};

/// The bytes of one argument, and the places in them where the worker puts addresses.
struct KernelArgument {
  std::vector<uint8_t> bytes;
  std::vector<Pointer> pointers;

  static KernelArgument pointer_to(size_t buffer) {
    return {std::vector<uint8_t>(sizeof(uint64_t)), {{buffer, 0}}};
  }
};

/// One kernel launch, with every expression evaluated.
struct KernelCall {
  KernelRef kernel;
  Geometry geometry;
  std::vector<KernelArgument> arguments;
};

/// A `__constant__` or `__device__` variable that holds a buffer's contents, or else a value, during a
/// launch.
struct Symbol {
  KernelRef variable;
  std::optional<size_t> buffer;
  KernelArgument value;
};

/// Repeats a launch's calls until they set a flag.
struct Loop {
  size_t flag = 0;  ///< a buffer of one 32-bit integer, which is cleared first
  int64_t limit = 0;
  bool is_graph = false;
  int64_t check_every = 1;  ///< iterations between looks at the flag
};

/// Where a buffer lies in its memory. By default it is aligned as cudaMalloc aligns, between guard zones.
struct Position {
  enum class Edge : uint8_t { none, start, end };

  int64_t alignment = 0;  ///< if set, its address need be a multiple of no more than this
  Edge edge =
      Edge::none;  ///< which of its ends touches unmapped addresses, as nearly as the alignment allows

  bool operator==(const Position&) const = default;
};

/// A buffer as one variant wants it.
struct Allocation {
  int64_t count = 0;
  Placement placement = Placement::device;
  Position position{};

  bool operator==(const Allocation&) const = default;
};

/// One variant at one size: kernels that run in order, and are checked and timed as a unit.
struct Launch {
  std::vector<KernelCall> calls;
  std::vector<Allocation> allocations;  ///< for each buffer
  std::vector<Symbol> symbols;
  std::optional<Loop> loop;
};

/// Elements stored back to back in a file, little-endian.
struct FileData {
  std::string path;
  int64_t offset = 0;  ///< bytes before the first element
  int64_t count = 0;
};

/// How the worker gives a buffer its contents.
struct Fill {
  enum class Kind : uint8_t { poison, constant, uniform, normal, file, copy, generated };

  Kind kind = Kind::poison;
  std::vector<uint8_t> element;  ///< constant
  double low = 0;                ///< uniform: [low, high) for floating types, [low, high] for integers
  double high = 1;
  FileData file;
  size_t source = 0;  ///< copy: an earlier buffer
  /// generated: a kernel taking (T* data, long long count, long long value...), with `values` for the rest.
  KernelRef generator;
  std::vector<int64_t> values;

  bool is_random() const { return kind == Kind::uniform || kind == Kind::normal; }
};

struct Tolerance {
  double rtol = 0;
  std::optional<double> atol;
  bool allow_nonfinite = false;
};

/// How much of a result the reference must write to count as working.
enum class Coverage : uint8_t { any, some, all };

/// How an input is read through a texture object.
struct Texture {
  int lanes = 1;
  int64_t width = 0;
  int64_t height = 0;       ///< of a 2D array
  bool is_2d = false;       ///< otherwise it views the buffer itself, for tex1Dfetch
  bool has_border = false;  ///< zeros outside, instead of the nearest element
  bool interpolates = false;
};

/// One buffer of a workload, with every expression evaluated.
struct Buffer {
  std::string name;
  ElementType type = ElementType::float32;
  int64_t count = 0;  ///< as the reference has it
  Role role = Role::input;
  Fill fill;
  Tolerance tolerance;
  std::optional<FileData> expected;
  Coverage coverage = Coverage::some;
  std::optional<Texture> texture;
  int lanes = 1;                  ///< `count` counts each of them
  bool is_unordered = false;      ///< its vectors may come in any order
  std::optional<Fill> checked{};  ///< gives a bool for each element: whether it is compared
  /// The least of this result's Outcome::scales at the tuned sizes. At a tiny size it keeps the tolerance
  /// from shrinking to nothing.
  double tuned_scale = 0;

  int64_t bytes() const { return count * traits_of(type).bytes; }
  bool is_input() const { return role == Role::input || role == Role::inout; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
};

/// Sizes far from the tuned ones are checked for faults of indexing, and need more room for rounding.
enum class SizeKind : uint8_t {
  ordinary,
  tiny,  ///< a result may be degenerate, such as the variance of one value
  huge   ///< sums are long, and there is no memory to spare
};

/// One size of a space: what all its variants share.
struct Workload {
  std::vector<Buffer> buffers;
  std::optional<Launch> reference;  ///< absent when every result has `expected`
  bool cold_l2 = true;
  std::vector<KernelCall> setup;            ///< run after the fills
  std::optional<Launch> default_variant{};  ///< if it is valid here; it shows how far right results vary
  std::optional<Launch> checker{};          ///< its kernel takes one more argument, for its verdict
  SizeKind size_kind = SizeKind::ordinary;
  bool back_to_back = false;  ///< a sample is a run of launches, and leaves out the events' own time

  /// Whether a variant is only launched once, to see whether it does visible harm.
  bool is_uncompared() const { return size_kind == SizeKind::huge && !reference && !checker; }
  /// Whether other inputs can be drawn, and their right results be known.
  bool has_draws() const {
    return std::ranges::any_of(buffers, [](const Buffer& b) { return b.is_input() && b.fill.is_random(); }) &&
           std::ranges::none_of(buffers, [](const Buffer& b) { return b.expected.has_value(); });
  }
};

}  // namespace autotune
