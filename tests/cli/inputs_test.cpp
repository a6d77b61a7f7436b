// What a space depends on: the files that the compilers read, and the settings of the user's build.
#include "base/text.hpp"
#include "cli/scripted_project.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;

const std::string plain_kernel(ScriptedProject::kernel);

TEST(Inputs, AFileThatOnlyOneVariantReadsCountsForThatVariant) {
  for (const std::string& environment : {std::string(), without_nvcc()}) {
    ScriptedProject project(
        {.parameters = "{tile: [1, 2, 3], threads: [64]}", .more = "defines: {TILE: tile}"});
    project.standing_environment += " " + environment;
    project.write("kernel.cuh", "#define TEXT(x) #x\n#define NAME(x) TEXT(tiles/x.h)\n#include NAME(TILE)\n" +
                                    plain_kernel);
    for (const char* name : {"tiles/1.h", "tiles/2.h", "tiles/3.h", "tiles/unused.h"})
      project.write(name, "");
    EXPECT_EQ(winner_of(project.tune()), variant(3, 64));

    project.write("tiles/unused.h", "// edited\n");
    EXPECT_EQ(project.autotune("status space.yaml").status, 0);
    project.write("tiles/3.h", "static_assert(false);\n");
    EXPECT_THAT(project.autotune("status space.yaml").out, HasSubstr("tiles/3.h changed"));
    const nlohmann::json summary = project.tune();
    EXPECT_EQ(summary["reused"], 2);
    EXPECT_EQ(summary["variants"]["compile_error"], 1);
    EXPECT_EQ(project.autotune("status space.yaml").status, 0);
  }
}

TEST(Inputs, AHeaderThatWasMissingIsLookedForAgain) {
  for (const std::string& environment : {std::string(), without_nvcc()}) {
    const ScriptedProject project({.more = "defines: {TILE: tile}"});
    project.write("kernel.cuh", "#if TILE == 3\n#include \"late.h\"\n#endif\n" + plain_kernel);
    EXPECT_EQ(project.tune("", environment)["variants"]["compile_error"], 3);
    project.write("late.h", "");
    EXPECT_EQ(winner_of(project.tune("", environment)), variant(3, 64));
  }
}

TEST(Inputs, ANewHeaderThatHidesAnotherCounts) {
  const ScriptedProject project({.more = "include_dirs: [first, second]"});
  project.write("kernel.cuh", "#include <settings.h>\n" + plain_kernel);
  project.write("second/settings.h", "");
  fs::create_directory(project / "first");
  project.tune();
  project.write("settings.h", "#error angle brackets do not look here\n");
  EXPECT_EQ(project.autotune("status space.yaml").status, 0);
  project.write("first/settings.h", "// found first\n");
  EXPECT_THAT(project.autotune("status space.yaml").out, HasSubstr("first/settings.h is new"));
  EXPECT_EQ(project.tune()["reused"], 0);
  EXPECT_EQ(project.autotune("status space.yaml").status, 0);
}

TEST(Inputs, ANightThatTriesFewerVariantsKeepsTheOthersFiles) {
  const ScriptedProject project({.more = "defines: {TILE: tile}"});
  project.write("kernel.cuh", "#if TILE == 2\n#include \"two.h\"\n#endif\n" + plain_kernel);
  project.write("two.h", "");
  project.tune();
  const std::string shipped = project.shipped();
  ASSERT_THAT(shipped, HasSubstr("two.h"));
  project.tune("--fresh --max-variants 1");
  EXPECT_EQ(project.shipped(), shipped);
}

/// A project whose kernel needs a macro and two folders from its build: one of its own, and a library's.
class BuiltProject : public ScriptedProject {
 public:
  explicit BuiltProject(const Scratch& library, const std::string& more)
      : ScriptedProject({.more = more}), library_(library) {
    fs::create_directory(*this / ".git");
    library.write("library.h", "// of a library\n");
    write("my include/own.h", "#pragma once\n");
    write("kernel.cuh",
          "#include <library.h>\n#include <own.h>\nstatic_assert(sizeof(WIDE) == 8);\n" + plain_kernel);
    write("main.cu", "#include \"kernel.cuh\"\n");
    write("build/includes.rsp", fmt::format("-I\"../my include\" -I {}\n", library_.path().string()));
    write_commands("");
  }

  void write_commands(const std::string& options) const {
    const auto entry = [&](const std::string& file, const std::string& words) {
      return nlohmann::json{{"directory", *this / "build"},
                            {"file", file},
                            {"command", fmt::format("{} -c {} -o x.o", words, file)}};
    };
    const std::string nvcc = fmt::format(
        "ccache nvcc -forward-unknown-to-host-compiler -DWIDE=\"long long\" -DDATA=\\\"{}/data\\\" "
        "--options-file includes.rsp -O3 -G "
        "--generate-code=arch=compute_80,code=[compute_80,sm_80] -Xcompiler -fPIC -Wall -MD -MF x.d -x cu {}",
        path().string(), options);
    write("build/compile_commands.json",
          nlohmann::json{entry("../main.cpp", "g++"), entry("../other.cu", "nvcc"), entry("../main.cu", nvcc)}
              .dump());
  }

 private:
  const Scratch& library_;
};

TEST(CompileCommands, GiveAHeaderTheSettingsOfTheSourceThatIncludesIt) {
  const Scratch library;
  const BuiltProject project(library, "compile_commands: build/compile_commands.json");
  project.tune();
  const nlohmann::json record = nlohmann::json::parse(project.read(ScriptedProject::record));
  EXPECT_EQ(record["fingerprint"]["build_options"],
            (nlohmann::json{"-DWIDE=long long", "-DDATA=\"./data\""}));
  EXPECT_THAT(project.shipped(), Not(HasSubstr(project.path().string())));

  library.write("library.h", "// edited\n");
  project.write_commands("--use_fast_math");
  EXPECT_THAT(project.autotune("status space.yaml").out,
              AllOf(HasSubstr("library.h changed"), HasSubstr("--use_fast_math")));
  EXPECT_EQ(project.tune()["reused"], 0);
}

TEST(CompileCommands, LeaveARecordCurrentInAnotherCheckout) {
  const Scratch library;
  const std::string key = "compile_commands: build/compile_commands.json";
  const BuiltProject first(library, key);
  first.tune();

  // One that lies deeper and has not been configured.
  first.write("elsewhere/deeper/.git/HEAD", "");
  for (const char* name : {"out", "my include", "kernel.cuh", "space.yaml"})
    fs::copy(first / name, first / "elsewhere/deeper" / name, fs::copy_options::recursive);
  EXPECT_EQ(first.autotune("status elsewhere/deeper/space.yaml --out elsewhere/deeper/out").out,
            "space on scripted_gpu: current\n");

  const BuiltProject second(library, key);
  fs::copy(first / "out", second / "out", fs::copy_options::recursive);
  EXPECT_EQ(second.tune()["reused"], 12);
  EXPECT_EQ(second.shipped(), first.shipped());
}

TEST(CompileCommands, FromTheCommandLineStayWithTheRecord) {
  const Scratch library;
  const BuiltProject project(library, "");
  EXPECT_EQ(project.autotune("check space.yaml").status, 2);
  project.tune("--compile-commands build/compile_commands.json");
  const std::string shipped = project.shipped();
  EXPECT_EQ(project.tune()["reused"], 12);
  EXPECT_EQ(project.shipped(), shipped);
  EXPECT_EQ(project.autotune("run space.yaml --set tile=2").status, 0);
}

TEST(CompileCommands, ThatDifferBetweenGpusWarnAndTheLatestCount) {
  const Scratch library;
  const BuiltProject project(library, "compile_commands: build/compile_commands.json\ndefines: {TILE: tile}");
  project.write_commands("-DA=1,B=1");
  project.tune("", "SCRIPTED_GPU=Z");
  project.write_commands("-Xcompiler -Wall,-DA=2");
  EXPECT_THAT(project.autotune("space.yaml", "SCRIPTED_GPU=A").err,
              HasSubstr("-DA=1 -DB=1', and since on a"));
  EXPECT_THAT(project.read("out/tuned/space.rules.mk"), HasSubstr(" -DA=2 "));
}

TEST(CompileCommands, ThatCannotServeAreExplained) {
  const ScriptedProject project({.more = "compile_commands: commands.json"});
  EXPECT_THAT(project.autotune("check space.yaml").err,
              AllOf(HasSubstr("space.yaml:10: "), HasSubstr("CMAKE_EXPORT_COMPILE_COMMANDS")));
  for (const auto& [text, cause] :
       {std::pair{"[{", "no list of compile commands"},
        {"[{\"file\": 1}]", "no list of compile commands"},
        {R"([{"directory": ".", "file": "a.c", "arguments": ["cc"]}])", "none of its commands runs nvcc"}}) {
    project.write("commands.json", text);
    const Ran ran = project.autotune("check space.yaml");
    EXPECT_EQ(ran.status, 2);
    EXPECT_THAT(ran.err, AllOf(HasSubstr("commands.json: "), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace autotune::testing
