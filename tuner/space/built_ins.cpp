#include "space/built_ins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <iterator>

namespace autotune {
namespace {

using NameList = std::vector<std::string>;

NameList names_in(const std::string& text) {
  NameList names;
  return boost::split(names, text, boost::is_space());
}

/// Each stem with each ending.
NameList crossed(const NameList& stems, const NameList& endings) {
  NameList names;
  for (const std::string& stem : stems) {
    for (const std::string& ending : endings) names.push_back(stem + ending);
  }
  return names;
}

NameList all_of_the(const std::vector<NameList>& lists) {
  NameList names;
  for (const NameList& list : lists) std::ranges::copy(list, std::back_inserter(names));
  return names;
}

NameList mixed_functions() {
  return names_in("frexp ilogb ldexp llrint llround lrint lround modf remquo scalbln scalbn");
}

}  // namespace

const NameList& real_functions() {
  static const NameList names = names_in(
      "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2 expm1 fabs fdim "
      "floor fma fmax fmin fmod hypot lgamma log log10 log1p log2 logb nearbyint nextafter pow remainder "
      "rint "
      "round sin sinh sqrt tan tanh tgamma trunc");
  return names;
}

const NameList& functions_of_a_real() {
  static const NameList names = all_of_the({mixed_functions(), names_in("isfinite isinf isnan signbit")});
  return names;
}

const NameList& float_twins() {
  static const NameList names = crossed(all_of_the({real_functions(), mixed_functions(), {"nan"}}), {"f"});
  return names;
}

const NameList& cuda_functions() {
  static const NameList names = all_of_the(
      {crossed(names_in(
                   "cospi erfcinv erfcx erfinv exp10 j0 j1 jn normcdf normcdfinv rcbrt rsqrt sincos sincospi "
                   "sinpi y0 y1 yn"),
               {"", "f"}),
       names_in("abs labs llabs llmax llmin max min ullmax ullmin umax umin"),
       crossed(crossed({"atomic"}, names_in("Add And CAS Dec Exch Inc Max Min Or Sub Xor")),
               {"", "_block", "_system"}),
       crossed(crossed({"make_"}, names_in("char double float int long longlong short uchar uint ulong "
                                           "ulonglong ushort")),
               {"1", "2", "3", "4"}),
       crossed({"__"}, names_in("ldca ldcg ldcs ldcv ldg ldlu stcg stcs stwb stwt")),
       crossed(
           names_in("__all __any __ballot __match_all __match_any __shfl __shfl_down __shfl_up __shfl_xor"),
           {"_sync"})});
  return names;
}

const NameList& device_intrinsics() {
  static const NameList names = all_of_the(
      {crossed(names_in("cyl_bessel_i0 cyl_bessel_i1 norm norm3d norm4d rhypot rnorm rnorm3d rnorm4d"),
               {"", "f"}),
       names_in("fdividef __cosf __exp10f __expf "
                "__fdividef __log10f __log2f __logf __powf __saturatef __sincosf __sinf __tanf __frsqrt_rn "
                "__byte_perm __funnelshift_l __funnelshift_r __hadd __mul24 __mul64hi __mulhi __sad __umul24 "
                "__umul64hi __umulhi __usad __dp4a __double_as_longlong __float_as_int __float_as_uint "
                "__int_as_float __longlong_as_double __uint_as_float"),
       crossed(names_in("__brev __clz __ffs __popc"), {"", "ll"}),
       crossed(
           names_in("__fadd __fdiv __fmaf __fmul __frcp __fsqrt __fsub __dadd __ddiv __dmul __drcp __dsqrt "
                    "__dsub __fma __float2int __float2uint __int2float __uint2float __double2float"),
           {"_rd", "_rn", "_ru", "_rz"})});
  return names;
}

std::string using_lines(const NameList& names) {
  std::string lines;
  for (const std::string& name : names) lines += fmt::format("using ::{};\n", name);
  return lines;
}

}  // namespace autotune
