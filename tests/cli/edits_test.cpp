// What becomes of the records when their sources are edited, moved or replaced.
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

constexpr const char* on_a = "SCRIPTED_GPU=A SCRIPTED_CARD=GPU-a";
constexpr const char* on_b = "SCRIPTED_GPU=B SCRIPTED_CARD=GPU-b";

TEST(Edits, TheGpuThatWasRetunedGivesTheIncludesAndThePath) {
  const ScriptedProject project({.more = "defines: [threads]"});
  project.tune("", on_a);
  project.tune("", on_b);
  project.write("kernel.cuh", "#include <cfloat>\n" + std::string(ScriptedProject::kernel));
  project.tune("", on_b);
  EXPECT_THAT(project.read("out/tuned/space.1.cu"), HasSubstr("#include <cfloat>"));

  fs::create_directory(project / "algo");
  for (const char* name : {"space.yaml", "kernel.cuh"}) fs::rename(project / name, project / "algo" / name);
  project.json("algo/space.yaml", on_b);
  EXPECT_THAT(project.read("out/tuned/space.1.cu"), HasSubstr("algo/kernel.cuh"));
  const std::string record = project.read("out/records/b/space.json");
  project.json("algo/space.yaml", on_b);
  EXPECT_EQ(project.read("out/records/b/space.json"), record);
}

TEST(Edits, AnotherGpusRowLeavesTheHeaderOnlyIfItNowFails) {
  const ScriptedProject project;
  project.tune("", on_a);
  const auto retune_with_tiles_up_to = [&](int most) {
    project.write("kernel.cuh", fmt::format("template <int tile> __global__ void kernel(int*, long long, "
                                            "long long) {{ static_assert(tile <= {}); }}",
                                            most));
    return project.autotune("space.yaml --max-variants 1", on_b).err;
  };
  EXPECT_EQ(retune_with_tiles_up_to(3), "");
  EXPECT_THAT(project.read("out/tuned/space.cuh"), HasSubstr("kernel<3>"));
  EXPECT_THAT(
      retune_with_tiles_up_to(2),
      HasSubstr("space counts as untuned on a: with the present sources, 'tile=3 threads=64' fails on b"));
  EXPECT_THAT(project.read("out/tuned/space.cuh"), Not(HasSubstr("kernel<3>")));

  project.tune("", on_b);
  const std::string record = project.read("out/records/b/space.json");
  EXPECT_THAT(project.autotune("space.yaml", on_a).err, Not(HasSubstr("untuned")));
  project.tune("", on_b);
  EXPECT_EQ(project.read("out/records/b/space.json"), record);
}

TEST(Edits, AnotherGpusRowReturnsIfItsFailureDoesNotRepeat) {
  const ScriptedProject project;
  project.tune("", on_a);
  project.write("kernel.cuh", std::string(ScriptedProject::kernel) + "// edited\n");
  const std::string retune = "space.yaml --max-variants 1 --fresh";
  EXPECT_THAT(project.autotune(retune, crash_compiler_on("kernel<3>") + " " + on_b).err,
              HasSubstr("untuned on a"));
  EXPECT_EQ(project.autotune(retune + " --quiet", on_b).err, "");
  EXPECT_THAT(project.read("out/tuned/space.cuh"), HasSubstr("kernel<3>"));
}

TEST(Edits, ResultsFromSwappedHeadersAreNotMerged) {
  const ScriptedProject project;
  project.write("kernel.cuh", "#include \"x.h\"\n#include \"y.h\"\n" + std::string(ScriptedProject::kernel));
  project.write("x.h", "// one");
  project.write("y.h", "// two");
  project.tune("--out first", on_a);
  project.write("x.h", "// two");
  project.write("y.h", "// one");
  project.tune("--out second", on_b);
  EXPECT_THAT(project.autotune("merge first second").err, HasSubstr("from different sources"));
}

TEST(Edits, ACopyOfASpaceSharesItsRecordsUntilItsKernelDiffers) {
  const ScriptedProject project({.more = "defines: [threads]"});
  for (const char* name : {"space.yaml", "kernel.cuh"})
    project.write(std::string("copy/") + name, project.read(name));
  const auto night = [&] {
    project.tune("", on_a);
    project.json("copy/space.yaml", on_b);
    return project.read("out/records/a/space.json") + project.read("out/records/b/space.json");
  };
  const std::string first = night();
  EXPECT_EQ(night(), first);
  project.write("kernel.cuh", std::string(ScriptedProject::kernel) + "// another\n");
  EXPECT_EQ(project.autotune("space.yaml", on_a).status, 2);
  project.write("copy/space.yaml", "name: other\n" + project.read("space.yaml"));
  EXPECT_EQ(project.autotune("space.yaml", on_a).status, 0);
}

TEST(Edits, AnotherSpaceOfTheSameNameTakesOverOnlyOnceTheFirstIsGone) {
  const ScriptedProject project;
  project.tune();
  const std::string shipped = project.shipped();
  project.write("pool/kernel.cuh", ScriptedProject::kernel);
  project.write("pool/space.yaml", project.read("space.yaml") + "defines: [threads]\n");
  for (const char* command : {"pool/space.yaml", "check pool/space.yaml"}) {
    const Ran ran = project.autotune(command);
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, HasSubstr("the name 'space' is taken in out by space.yaml"));
  }
  EXPECT_EQ(project.shipped(), shipped);
  project.write("space.yml", project.read("pool/space.yaml"));
  EXPECT_EQ(project.autotune("check space.yml").status, 0);
  fs::remove(project / "space.yaml");
  EXPECT_EQ(project.autotune("pool/space.yaml").status, 0);
}

}  // namespace
}  // namespace autotune::testing
