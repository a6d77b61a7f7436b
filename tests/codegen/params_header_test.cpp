#include "codegen/project.hpp"

namespace autotune::testing {
namespace {

constexpr std::string_view sizeless_space = R"(
name: sizeless
source: kernel.cuh
kernel: sizeless
defines: [block]
parameters: {block: [4, 8]}
launch: {block: block, grid: 1}
arguments: [{name: out, type: int32, count: 1, role: output}]
)";

class ParamsHeader : public ::testing::Test {
 protected:
  Record sizeless(const Device& gpu) const { return project.record(sizeless_space, gpu, {{"block=8"}}); }

  void emit_three_gpus() const {
    const std::string space = project.text_of("selection.yaml");
    const std::string plain = " Accumulator=float wide=false offset=-1";
    const std::vector<RowText> rows{
        {"block=64 Accumulator=ops::Kahan wide=true offset=1099511627776", "n=64 linux=1", "", "n=2048"},
        {"block=128 Accumulator=double wide=false offset=-1", "n=4096 linux=1", "n=2048", "n=65536"},
        {"block=256" + plain, "n=1048576 linux=1", "n=65536", ""}};
    EXPECT_THAT(project.emit({project.record(space, h100(), rows),
                              project.record(space, h200(), {{"block=256" + plain, "n=4096 linux=1"}}),
                              sizeless(a100())}),
                ::testing::IsEmpty());
  }

  Project project;
};

TEST_F(ParamsHeader, SelectsAtCompileTimeAndRunTimeWithoutCuda) {
  emit_three_gpus();
  for (const char* compiler : {"g++", "clang++"}) {
    EXPECT_THAT(project.run(fmt::format(
                    "{} {} -Iout -DTUNED_GPU=h100_80gb_hbm3 selection.cpp selection_on_h200.cpp && ./a.out",
                    compiler, Project::strict)),
                Succeeds());
  }
}

TEST_F(ParamsHeader, BestNeverFallsBack) {
  emit_three_gpus();
  for (const char* compiler : {"g++", "clang++"}) {
    for (const char* flag : {"", "-DTUNED_GPU=h300", "-DTUNED_GPU=h200-sxm", "-DTUNED_GPU=a100"}) {
      SCOPED_TRACE(fmt::format("{} {}", compiler, flag));
      EXPECT_THAT(
          project.check("static_assert(tuned::sizeless::select(tuned::gpu::a100).is_valid);", flag, compiler),
          Succeeds());
      for (const char* use : {"auto p = tuned::add::f32::best;", "int b = TUNED_ADD_F32_BLOCK;",
                              "#if TUNED_ADD_F32_BLOCK > 1\n#endif"}) {
        EXPECT_THAT(project.check(use, flag, compiler),
                    FailsSaying("TUNED_GPU_set_to_h100_80gb_hbm3_OR_h200"))
            << use;
      }
    }
  }
}

TEST_F(ParamsHeader, BestServesDeviceCodeAndNeverFallsBackThere) {
  emit_three_gpus();
  project.write("use.cu",
                "#include \"tuned_params.h\"\n"
                "__global__ void k(int* out) { constexpr int b = tuned::add::f32::best.block; *out = b; }\n");
  const std::string nvcc = "nvcc -std=c++17 -Werror all-warnings -Iout -ptx use.cu";
  EXPECT_THAT(project.run(nvcc + " -DTUNED_GPU=h200"), Succeeds());
  EXPECT_THAT(project.run(nvcc), FailsSaying("TUNED_GPU_set_to_h100_80gb_hbm3_OR_h200"));
}

TEST_F(ParamsHeader, OneGpuNeedsNoFlagButTakesNoOtherName) {
  project.emit({sizeless(a100())});
  const std::string use = "static_assert(tuned::sizeless::best.block == TUNED_SIZELESS_BLOCK);";
  EXPECT_THAT(project.check(use), Succeeds());
  EXPECT_THAT(project.check(use, "-DTUNED_GPU=h200"), FailsSaying("TUNED_GPU_set_to_a100"));
}

TEST_F(ParamsHeader, GivesBuildsByHandTheKernelsOwnMacros) {
  project.emit({sizeless(a100()), sizeless(h200())});
  const std::string use = "#include \"tuned/sizeless.defines.h\"\nstatic_assert(block == 8);";
  EXPECT_THAT(project.check(use, "-DTUNED_GPU=h200"), Succeeds());
  EXPECT_THAT(project.check(use), FailsSaying("one of: a100, h200"));
  EXPECT_THAT(project.check("static_assert(block == 3);", "-Dblock=3"), Succeeds());
}

TEST_F(ParamsHeader, KeepsOddGpuNamesAsText) {
  project.emit({sizeless(model_of("NVIDIA A100 MIG 1g.10gb", 80, 14)), sizeless(model_of("Twin", 80, 10)),
                sizeless(model_of("Twin", 80, 20)), sizeless(model_of("Twin", 86, 20)),
                sizeless(model_of("NVIDIA Linux", 80, 1)),
                sizeless(model_of("4090 \"?\?/\n*/ \xc3\xa9\\", 89, 1))});
  EXPECT_THAT(project.check(R"(
    using tuned::gpu;
    static_assert(tuned::device_info(gpu::a100_mig_1g_10gb).sm_count == 14);
    static_assert(tuned::device_info(gpu::twin_10sm).sm_count == 10 && gpu::twin_20sm != gpu::twin_20sm_);
    static_assert(tuned::sizeless::select(gpu::linux_).matched == tuned::Match::exact_gpu);
    static_assert(tuned::detail::same_text(tuned::device_info(gpu::gpu_4090).name, "4090 \"?\?/\n*/ \xc3\xa9\\"));
  )"),
              Succeeds());
}

}  // namespace
}  // namespace autotune::testing
