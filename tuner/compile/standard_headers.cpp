#include "compile/standard_headers.hpp"

#include <fmt/core.h>

#include <vector>

#include "base/text.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

std::string from_libcudacxx(std::string_view name) {
  return fmt::format("#include <cuda/std/{}>\nnamespace std {{ using namespace ::cuda::std; }}\n", name);
}

std::string unless_defined(std::string_view macro, std::string_view value) {
  return fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", macro, value);
}

/// libcu++'s <cfloat> defines nothing under NVRTC. The values are IEEE 754's.
std::string float_limits() {
  std::string text;
  for (const auto& [macro, value] : {std::pair{"FLT_MAX", "0x1.fffffep127f"},
                                     {"FLT_MIN", "0x1p-126f"},
                                     {"FLT_EPSILON", "0x1p-23f"},
                                     {"FLT_TRUE_MIN", "0x1p-149f"},
                                     {"FLT_MANT_DIG", "24"},
                                     {"FLT_DIG", "6"},
                                     {"FLT_MAX_EXP", "128"},
                                     {"FLT_MIN_EXP", "(-125)"},
                                     {"FLT_RADIX", "2"},
                                     {"DBL_MAX", "0x1.fffffffffffffp1023"},
                                     {"DBL_MIN", "0x1p-1022"},
                                     {"DBL_EPSILON", "0x1p-52"},
                                     {"DBL_TRUE_MIN", "0x1p-1074"},
                                     {"DBL_MANT_DIG", "53"},
                                     {"DBL_DIG", "15"},
                                     {"DBL_MAX_EXP", "1024"},
                                     {"DBL_MIN_EXP", "(-1021)"}}) {
    text += unless_defined(macro, value);
  }
  return text;
}

/// The functions of <math.h> are built in, but not its constants.
std::string math_constants() {
  std::string text;
  for (const auto& [macro, value] : {std::pair{"INFINITY", "__builtin_bit_cast(float, 0x7f800000)"},
                                     {"NAN", "__builtin_bit_cast(float, 0x7fc00000)"},
                                     {"HUGE_VALF", "__builtin_bit_cast(float, 0x7f800000)"},
                                     {"HUGE_VAL", "__builtin_bit_cast(double, 0x7ff0000000000000)"},
                                     {"M_E", "2.7182818284590452354"},
                                     {"M_LOG2E", "1.4426950408889634074"},
                                     {"M_LOG10E", "0.43429448190325182765"},
                                     {"M_LN2", "0.69314718055994530942"},
                                     {"M_LN10", "2.30258509299404568402"},
                                     {"M_PI", "3.14159265358979323846"},
                                     {"M_PI_2", "1.57079632679489661923"},
                                     {"M_PI_4", "0.78539816339744830962"},
                                     {"M_1_PI", "0.31830988618379067154"},
                                     {"M_2_PI", "0.63661977236758134308"},
                                     {"M_2_SQRTPI", "1.12837916709551257390"},
                                     {"M_SQRT2", "1.41421356237309504880"},
                                     {"M_SQRT1_2", "0.70710678118654752440"}}) {
    text += unless_defined(macro, value);
  }
  return text;
}

/// <cmath> and <cstdlib> both have it.
constexpr const char* absolute_value = R"(#ifndef _AUTOTUNE_ABS
#define _AUTOTUNE_ABS
#include <cuda/std/type_traits>
namespace std {
template <class _Tp, class = ::cuda::std::enable_if_t<::cuda::std::is_arithmetic_v<_Tp>>>
__device__ constexpr auto abs(_Tp __x) {
  if constexpr (::cuda::std::is_integral_v<_Tp>) return __x < 0 ? -__x : +__x; else return ::fabs(__x);
}
}
#endif
)";

/// Templates over the built-in functions. libcu++'s are fewer, and clash with those after `using namespace
/// std`.
std::string math_functions() {
  std::string text = std::string(absolute_value) + R"(namespace std {
template <class... _Tp>
using __real_for = ::cuda::std::enable_if_t<(::cuda::std::is_arithmetic_v<_Tp> && ...),
    ::cuda::std::conditional_t<(::cuda::std::is_same_v<_Tp, float> && ...), float, double>>;
)";
  std::string float_versions;
  for (const std::string& name : shell_words("acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos "
                                             "cosh erf erfc exp exp2 expm1 fabs fdim "
                                             "floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 "
                                             "logb nearbyint nextafter pow remainder rint "
                                             "round sin sinh sqrt tan tanh tgamma trunc")) {
    float_versions += fmt::format("using ::{}f;\n", name);
    text += fmt::format(
        "template <class... _Tp> __device__ __real_for<_Tp...> {0}(_Tp... __x) {{ "
        "return ::{0}(__real_for<_Tp...>(__x)...); }}\n",
        name);
  }
  for (const std::string& name : shell_words("frexp ilogb isfinite isinf isnan ldexp llrint llround lrint "
                                             "lround modf remquo scalbln scalbn signbit")) {
    text += fmt::format(
        "template <class _Tp, class... _Up, class _Rp = __real_for<_Tp>> __device__ auto {0}(_Tp __x, _Up... "
        "__y) {{ "
        "return ::{0}(_Rp(__x), __y...); }}\n",
        name);
  }
  return text + float_versions + "}\n";
}

/// NVRTC's own `assert` heeds only an NDEBUG among the options.
constexpr const char* assertions = "#ifdef NDEBUG\n#undef assert\n#define assert(...) ((void)0)\n#endif\n";

/// CUB's own cub.cuh also includes the device-wide algorithms, which are host code.
std::string cub_for_kernels() {
  const std::map<std::string, std::vector<std::string>> parts{
      {"block/block_",
       {"adjacent_difference", "discontinuity", "exchange", "histogram", "load", "merge_sort", "radix_rank",
        "radix_sort", "reduce", "scan", "store"}},
      {"iterator/",
       {"arg_index_input_iterator", "cache_modified_input_iterator", "cache_modified_output_iterator"}},
      {"thread/thread_", {"load", "operators", "reduce", "scan", "store"}},
      {"util_", {"ptx", "type"}},
      {"warp/warp_", {"exchange", "load", "merge_sort", "reduce", "scan", "store"}}};
  std::string text;
  for (const auto& [family, names] : parts) {
    for (const std::string& name : names)
      text += include_if_found(fmt::format("cub/{}{}.cuh", family, name), Compiler::nvrtc);
  }
  return text;
}

std::map<std::string, std::string> all_standard_headers() {
  // Sources test this macro to choose between code paths.
  constexpr std::string_view toolkit_version = "(__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)";
  std::map<std::string, std::string> headers{
      {"cub/cub.cuh", cub_for_kernels()},
      {"cfloat", float_limits()},
      {"float.h", float_limits()},
      {"cmath", math_functions() + math_constants()},
      {"cstdlib",
       std::string(absolute_value) + "namespace std { using ::labs, ::llabs, ::malloc, ::free; }\n"},
      {"cuda.h", unless_defined("CUDA_VERSION", toolkit_version)},
      {"cuda_runtime.h", math_constants() + unless_defined("CUDART_VERSION", toolkit_version)},
      {"cuda_runtime_api.h", unless_defined("CUDART_VERSION", toolkit_version)},
      {"math.h", math_constants()},
      {"stdint.h", from_libcudacxx("cstdint")},
      {"climits", "#include <cuda/std/climits>\n"},  // it has only macros, and so no namespace
      {"limits.h", "#include <cuda/std/climits>\n"},
      {"stddef.h", from_libcudacxx("cstddef")},
      {"cstdio", "namespace std { using ::printf; }\n"},
      {"cstring", "namespace std { using ::memcpy, ::memset; }\n"},
  };
  for (const char* name : {"cstddef", "cstdint", "limits", "type_traits", "utility"})
    headers[name] = from_libcudacxx(name);
  for (const char* built_in : {"stdio.h", "stdlib.h", "string.h", "device_launch_parameters.h"}) {
    headers[built_in] = "";
  }
  for (auto& [name, text] : headers)
    text.insert(0, "#pragma once\nnamespace std { using ::size_t, ::ptrdiff_t; }\n");
  headers["assert.h"] = headers["cassert"] = assertions;
  return headers;
}

}  // namespace

const std::map<std::string, std::string>& standard_headers() {
  static const std::map<std::string, std::string> all = all_standard_headers();
  return all;
}

}  // namespace autotune
