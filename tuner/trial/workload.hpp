// What a GPU worker is asked to run, with every expression already evaluated.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "trial/element_type.hpp"

namespace autotune {

enum class Role : uint8_t { input, output, inout, scratch };

/// In the order of CUfunc_cache and cudaFuncCache.
enum class CacheConfig : uint8_t { none, shared, l1, equal };

using Dim3 = std::array<int64_t, 3>;

struct Geometry {
  Dim3 grid{1, 1, 1};  ///< with a 0, nothing is launched
  Dim3 block{1, 1, 1};
  int64_t shared_bytes = 0;
  CacheConfig cache = CacheConfig::none;
  int carveout = -1;  ///< per cent; -1 leaves it to the driver

  bool operator==(const Geometry&) const = default;
};

/// A kernel in a cubin.
struct KernelRef {
  std::string binary;  ///< the cubin's hash
  std::string symbol;
};

struct KernelArgument {
  int buffer = -1;             ///< an index into Workload::buffers, or -1 for a scalar
  std::vector<uint8_t> bytes;  ///< the scalar
};

struct KernelCall {
  KernelRef kernel;
  Geometry geometry;
  std::vector<KernelArgument> arguments;
};

/// One variant at one size: kernels that run in order, and are checked and timed as a unit.
struct Launch {
  std::vector<KernelCall> calls;
  std::vector<int64_t> counts;  ///< elements of each buffer; only a scratch buffer's differ between variants
};

/// Elements stored back to back in a file, little-endian.
struct FileData {
  std::string path;
  int64_t offset = 0;  ///< bytes before the first element
  int64_t count = 0;
};

struct Fill {
  enum class Kind : uint8_t { poison, constant, uniform, normal, file, generated };

  Kind kind = Kind::poison;
  std::vector<uint8_t> element;  ///< constant
  double low = 0;                ///< uniform: [low, high) for floating types, [low, high] for integers
  double high = 1;
  FileData file;
  /// generated: a kernel taking (T* data, long long count, long long value...), with `values` for the rest.
  KernelRef generator;
  std::vector<int64_t> values;
};

struct Tolerance {
  double rtol = 0;
  std::optional<double> atol;  ///< unset: follows the output's scale
  bool allow_nonfinite = false;
};

/// How much of a result the reference must write to count as working.
enum class Coverage : uint8_t { any, some, all };

struct Buffer {
  std::string name;
  ElementType type = ElementType::float32;
  int64_t count = 0;
  Role role = Role::input;
  Fill fill;
  Tolerance tolerance;
  std::optional<FileData> expected;
  Coverage coverage = Coverage::some;

  int64_t bytes() const { return count * traits_of(type).bytes; }
  bool is_result() const { return role == Role::output || role == Role::inout; }
};

/// One size of a space: what all its variants share.
struct Workload {
  std::vector<Buffer> buffers;
  std::optional<Launch> reference;  ///< absent when every result has `expected`
  bool cold_l2 = true;
};

}  // namespace autotune
