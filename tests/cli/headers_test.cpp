#include <set>

#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

/// Compiles every program in one process. A cubin's name in the cache is its hash.
std::set<fs::path> cubins_of(const Project& project, const std::string& environment) {
  fs::remove_all(project / "cache");
  fs::remove(project / "log");
  const auto summary = project.json("check space.yaml --compile all --jobs 1",
                                    log_compiler_to("log") + " " + without_nvcc() + " " + environment);
  EXPECT_EQ(summary["failed"], 1);
  std::set<fs::path> cubins;
  for (const fs::path& file : fs::recursive_directory_iterator(project / "cache")) {
    if (file.extension() == ".cubin") cubins.insert(file.filename());
  }
  return cubins;
}

TEST(Headers, ArePrecompiledWithoutChangingTheCodeOrLeavingFiles) {
  for (const char* more : {"", "defines: [threads]"}) {
    const ScriptedProject project({.parameters = *more != 0 ? "{tile: [1], threads: [32, 64, 96, 128]}"
                                                            : "{tile: [32, 64, 96], threads: [32]}",
                                   .more = more});
    project.write("kernel.cuh", R"(#include <cstdint>
#include <cuda_fp16.h>
#ifndef threads
#define threads tile
#endif
template <int tile> __global__ void kernel(int* out, std::int64_t, long long) {
  static_assert(threads != 64);
  *out = __half2int_rn(__int2half_rn(*out * threads));
})");
    fs::create_directory(project / "tmp");
    const std::set<fs::path> precompiled = cubins_of(project, "TMPDIR=tmp");
    EXPECT_THAT(project.read("log"), HasSubstr("using precompiled header"));
    EXPECT_TRUE(fs::is_empty(project / "tmp"));
    EXPECT_EQ(precompiled, cubins_of(project, "TMPDIR=nowhere"));
    EXPECT_THAT(project.read("log"), Not(HasSubstr("precompiled header")));
    EXPECT_GE(precompiled.size(), 2);
  }
}

TEST(Headers, ADiskThatFillsUpAfterPrecompilingIsNoVariantsFault) {
  const ScriptedProject project({.more = "defines: [threads]"});
  project.write("kernel.cuh", "#include <cstdint>\n" + std::string(ScriptedProject::kernel));
  // The default comes from the cache, so that the compiler begins by precompiling.
  project.json("check space.yaml");
  EXPECT_EQ(project.json("check space.yaml --compile all --jobs 1",
                         log_compiler_to("log") + " NVRTC_HAS_NO_ROOM=1")["failed"],
            0);
}

TEST(Headers, AllOfCubCompilesBesideAMacroThatItUsesAsAName) {
  const ScriptedProject project({.more = "defines: {BLOCK_THREADS: threads}"});
  project.write("kernel.cuh", R"(#include <cub/cub.cuh>
template <int tile> __global__ void kernel(int* out, long long, long long) {
  using Sort = cub::BlockRadixSort<int, BLOCK_THREADS, tile>;
  __shared__ typename Sort::TempStorage storage;
  int keys[tile] = {*out};
  Sort(storage).Sort(keys);
  *out = keys[0];
})");
  const Ran ran = project.autotune("check space.yaml");
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, Not(HasSubstr("cannot compile")));
}

TEST(Headers, OneThatIsMissingIsBlamedOnTheSourcesLine) {
  const ScriptedProject project({.more = "defines: [threads]"});
  project.write("kernel.cuh", "\n#include <missing.h>\n" + std::string(ScriptedProject::kernel));
  EXPECT_THAT(project.autotune("check space.yaml").err, HasSubstr("kernel.cuh:2"));
  EXPECT_THAT(project.autotune("check space.yaml", without_nvcc()).err, HasSubstr("kernel.cuh(2)"));
}

TEST(Headers, EachStandardOneCompilesAlone) {
  const ScriptedProject project;
  for (const char* name :
       {"cassert", "cfloat", "climits", "cmath", "cstddef", "cstdint", "cstdio", "cstdlib", "cstring",
        "cuda.h", "limits", "limits.h", "stddef.h", "stdint.h", "type_traits", "utility"}) {
    project.write("kernel.cuh", fmt::format("#include <{}>\n{}", name, ScriptedProject::kernel));
    const Ran ran = project.autotune("check space.yaml", without_nvcc());
    EXPECT_EQ(ran.status, 0) << name << ran.err;
  }
}

TEST(Headers, TheSpaceMayAskNvrtcToPrecompileThemItself) {
  const ScriptedProject project({.more = "options: [--pch]"});
  project.write("kernel.cuh", "#include <cstdint>\n" + std::string(ScriptedProject::kernel));
  EXPECT_EQ(project.json("check space.yaml --compile all --jobs 1")["failed"], 0);
}

TEST(Headers, StandardOnesServeAsTheyDoInNvcc) {
  const ScriptedProject project;
  for (const auto& [opening, statement] :
       {std::pair{"#include <cmath>\n#include <cstdint>\nusing namespace std;",
                  "*out = sqrt(1.0f * *out) + sqrt(*out);"},
        {"#include <cstdlib>\n#include <cstdint>\nusing namespace std;",
         "*out = abs(*out) + std::abs(-1LL);"},
        {"#include <cmath>\nusing std::sqrt, std::isnan;", "*out = sqrt(2.0) + isnan(1.0f);"},
        {"#include <cmath>", "*out = std::fma(std::erf(1.0f), std::fmod(1.0f, 2.0f), std::lround(0.5));"},
        {"#include <cmath>", "static_assert(sizeof std::exp(1.0f) == 4 && sizeof std::pow(1.0f, 2) == 8);"},
        {"#include <math.h>", "static_assert(HUGE_VAL == INFINITY && HUGE_VALF > 3e38f); *out = isnan(NAN);"},
        {"#define N 4\n#define n 4\n#include <cmath>",
         "constexpr int k = std::abs(-N); *out = std::ldexp(1, k) + std::isnan(k);"},
        {"#include <cstdint>", "*out = std::size_t{1};"},
        {"#include <cuda_runtime.h>", "*out = *out < INFINITY;"},
        {"#define NDEBUG\n#include <cassert>", "assert(this is not compiled);"}}) {
    project.write(
        "kernel.cuh",
        fmt::format("{}\ntemplate <int> __global__ void kernel(int* out, long long, long long) {{ {} }}",
                    opening, statement));
    const Ran ran = project.autotune("check space.yaml", without_nvcc());
    EXPECT_EQ(ran.status, 0) << opening << statement << ran.err;
  }
}

TEST(Headers, ThoseThatNoCompilerReadsAreNoInputs) {
  ScriptedProject project;
  project.standing_environment += " " + without_nvcc();
  project.write("kernel.cuh", std::string(ScriptedProject::kernel) + R"(#ifndef __CUDACC_RTC__
#if 1
#include "out/tuned/space.cuh"
#endif
#else
#include "device.h"
#endif
#if defined(__CUDACC_RTC__)
#elif 1
#include "host.h"
#else
#include "host.h"
#endif
#include "both.h"
)");
  for (const char* name : {"host.h", "device.h", "both.h"}) project.write(name, "");
  project.tune();
  project.write("host.h", "// edited");
  EXPECT_EQ(project.autotune("status space.yaml").status, 0);
  for (const char* name : {"device.h", "both.h"}) {
    project.write(name, "// edited");
    EXPECT_THAT(project.autotune("status space.yaml").out, HasSubstr(name + std::string(" changed")));
  }
}

}  // namespace
}  // namespace autotune::testing
