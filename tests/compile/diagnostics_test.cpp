#include "compile/diagnostics.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace autotune {
namespace {

TEST(Diagnostics, OnlyAVariableThatCodeRefersToCanHoldState) {
  const std::string declarations = R"(.global .align 4 .u32 counter;
.visible .global .attribute(.managed) .align 4 .u32 shared_count = 3;
.global .align 1 .b8 _ZZ1kPfE5flags[2] = {1, 2};
.global .align 1 .b8 _ZN6thrust3seqE[1];
.global .align 1 .b8 $str$1[2] = {120};
)";
  EXPECT_FALSE(
      uses_device_variables(declarations + "\tld.global.u32 %r1, [%rd1];\n\tmov.u64 %rd2, $str$1;\n"));
  for (const std::string name : {"counter", "shared_count", "_ZZ1kPfE5flags"})
    EXPECT_TRUE(uses_device_variables(fmt::format("{}\tmov.u64 %rd2, {};\n", declarations, name))) << name;
}

}  // namespace
}  // namespace autotune
