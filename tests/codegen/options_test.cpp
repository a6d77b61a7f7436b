#include "codegen/options.hpp"

#include <gmock/gmock.h>

namespace autotune::codegen {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TEST(Options, AreRespelledForNvcc) {
  const BuildOptions options =
      nvcc_options(parse_options({"--use_fast_math", "--fmad=false", "-Xptxas", "-O2", "-D", "A=1",
                                  "--define-macro=PAIR=1,2", "-DWIDE=long long", "-std=c++20"}));
  EXPECT_THAT(options.stored, ElementsAre("--use_fast_math", "--fmad=false", "-Xptxas=-O2", "-DA=1",
                                          R"(-DPAIR=1\\,2)", "-D\"WIDE=long long\"", "-std=c++20"));
  EXPECT_THAT(options.not_stored, IsEmpty());
}

TEST(Options, ThatOnlySteerNvrtcAreDropped) {
  const BuildOptions options =
      nvcc_options(parse_options({"--minimal", "--device-int128", "--pch", "--std=c++14"}));
  EXPECT_THAT(options.stored, IsEmpty());
  EXPECT_THAT(options.not_stored, IsEmpty());
}

TEST(Options, ForAnArchitecturesOwnInstructionsAddItToTheBuild) {
  EXPECT_THAT(nvcc_options(parse_options({"-arch", "sm_90a"})).stored,
              ElementsAre("-gencode=arch=compute_90a,code=sm_90a"));
  EXPECT_THAT(nvcc_options(parse_options({"-arch=sm_90"})).stored, IsEmpty());
}

TEST(Options, ThatCannotTravelAreNamedAtEveryBuild) {
  Space space;
  space.name = "s";
  space.options = parse_options({"-default-device"});
  EXPECT_THAT(options_warning(space), ::testing::HasSubstr("'-default-device'"));
  EXPECT_THAT(options_guard(space), ::testing::StartsWith("#pragma message("));
}

}  // namespace
}  // namespace autotune::codegen
