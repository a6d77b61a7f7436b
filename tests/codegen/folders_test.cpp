// Output folders beside each other, and spaces beside each other in one folder.
#include <boost/algorithm/string/replace.hpp>

#include "codegen/project.hpp"

namespace autotune::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view add_space = R"(
name: add
source: kernel.cuh
kernel: add<block>
sizes: {n: [1024, 4096]}
parameters: {block: [32, 64, 128]}
constraints: [block * n * 4 <= 2**40]
default: {block: 32}
launch: {block: block, grid: n / block}
arguments: [{name: out, type: int32, count: block, role: output}]
)";

std::string add_with(const std::string& from, const std::string& to) {
  return boost::replace_all_copy(std::string(add_space), from, to);
}

class Folders : public ::testing::Test {
 protected:
  Record won_by(int block, const Device& gpu, std::string_view yaml = add_space) const {
    return project.record(yaml, gpu, {{fmt::format("block={}", block), "n=1024"}});
  }

  void emit(const std::string& folder, const std::vector<Record>& records) const {
    write_code(project.out() / folder, generate_code(records));
  }

  /// Links library.cpp for the folders `a` and `b`, unoptimised so that nothing is inlined, and runs both on
  /// an H100.
  std::string reports_of_both_libraries() const {
    project.write("main.cpp", R"(#include <cuda_runtime.h>
void a(long long), b(long long);
int main() { fake::devices = {{"NVIDIA H100 80GB HBM3", 9, 0, 132}}; a(1024); b(1024); })");
    const Ran ran =
        project.run(fmt::format("for f in a b; do g++ {} -isystem fake_cuda -Iout/$f -DREPORT=$f -c "
                                "library.cpp -o $f.o || exit; done && "
                                "g++ -std=c++17 -Ifake_cuda main.cpp a.o b.o && ./a.out",
                                Project::strict));
    EXPECT_THAT(ran, Succeeds());
    return ran.out;
  }

  Project project;
};

TEST_F(Folders, KeepTheirOwnGpusInOneProgram) {
  emit("a", {won_by(64, h100())});
  emit("b", {won_by(64, a100()), won_by(128, h100())});
  EXPECT_EQ(reports_of_both_libraries(),
            "h100_80gb_hbm3 64 exact_gpu 64 16 256\na100 128 exact_gpu 128 8 512\n");
}

TEST_F(Folders, KeepTheirOwnLaunchExpressionsInOneProgram) {
  emit("a", {won_by(64, h100())});
  emit("b", {won_by(64, h100(), add_with("n / block", "2 * n / block"))});
  EXPECT_EQ(reports_of_both_libraries(),
            "h100_80gb_hbm3 64 exact_gpu 64 16 256\nh100_80gb_hbm3 64 exact_gpu 64 32 256\n");
}

TEST_F(Folders, GiveProgramsFromOtherSourcesOtherLinkerSymbols) {
  const auto symbol_line = [&](const std::string& source_hash) {
    Record record = won_by(64, h100(), add_with("add<block>", "add\ndefines: {BLOCK: block}"));
    record.fingerprint.files["kernel.cuh"] = source_hash;
    const std::string launcher = generate_code({record}).files.at("tuned/add.cuh");
    const size_t start = launcher.find("extern \"C\"");
    return launcher.substr(start, launcher.find('\n', start) - start);
  };
  EXPECT_NE(symbol_line("1"), symbol_line("2"));
}

TEST_F(Folders, ShareATranslationUnitUnderChosenNamespaces) {
  emit("a", {won_by(64, h100())});
  emit("b", {won_by(128, a100())});
  project.write("both.cpp", R"(template <int> void add(int*) {}
#include "out/a/tuned/add.cuh"
#ifdef CHOOSE
#define TUNED_NAMESPACE theirs::kernels
#endif
#include "out/b/tuned_params.h"
#include "out/b/tuned/add.cuh"
#undef TUNED_NAMESPACE
#include "out/a/tuned_params.h"
namespace b = theirs::kernels;
static_assert(tuned::add::best.block == 64 && TUNED_ADD_BLOCK == 64 && b::add::best.block == 128);
static_assert(b::add::select(b::gpu::a100, 1024).matched == b::Match::exact_gpu);
int main() { return tuned::add::launch(nullptr, 1) + b::add::launch(nullptr, 1); }
)");
  for (const char* compiler : {"g++", "clang++"}) {
    const std::string command =
        fmt::format("{} {} -Wundef -isystem fake_cuda -fsyntax-only both.cpp", compiler, Project::strict);
    EXPECT_THAT(project.run(command + " -DCHOOSE"), Succeeds());
    EXPECT_THAT(project.run(command), FailsSaying("Define TUNED_NAMESPACE"));
  }
}

TEST_F(Folders, LetTheFirstCopyOfAHeaderWinInTheTuner) {
  emit("a", {won_by(64, h100()), won_by(64, a100())});
  emit("b", {won_by(128, h100())});
  project.write("source.cpp", R"(#include "out/a/tuned_params.h"
#include "out/b/tuned/add.cuh"
static_assert(tuned::add::best.block == 64 && TUNED_ADD_BLOCK == 64);
int main() { return tuned::add::launch(nullptr, tuned::add::select(tuned::current_device(), 1).block); }
)");
  EXPECT_THAT(project.run("g++ -std=c++17 -Werror -Ifake_cuda -fsyntax-only -DTUNED_KERNELS_ONLY "
                          "-DTUNED_GPU=a100 source.cpp"),
              Succeeds());
}

TEST_F(Folders, ChangeOnlyTheFilesOfASpaceWithANewWinner) {
  const Record other = won_by(64, h100(), add_with("name: add", "name: other\ndefines: {BLOCK: block}"));
  const GeneratedCode before = generate_code({other, won_by(64, h100())});
  const GeneratedCode after = generate_code({other, won_by(128, h100())});
  std::vector<std::string> changed;
  for (const auto& [name, text] : after.files) {
    if (before.files.at(name) != text) changed.push_back(name);
  }
  EXPECT_THAT(changed, ::testing::ElementsAre("tuned/add.cuh", "tuned/add.h", "tuned_params.h"));

  write_code(project.out(), after);
  const Ran included =
      project.run("g++ -MM -Ifake_cuda -x c++ out/tuned/other.cuh out/tuned/other.defines.h");
  EXPECT_THAT(included.out, HasSubstr("other.h"));
  for (const std::string& name : changed) EXPECT_THAT(included.out, ::testing::Not(HasSubstr(name)));
}

TEST_F(Folders, HaveAHeaderThatWorksAloneAndBeginsWithTheValues) {
  const std::string header = generate_code({won_by(64, h100())}).files.at("tuned_params.h");
  project.write("out/tuned_params.h", header);
  EXPECT_THAT(project.check("static_assert(tuned::add::select(tuned::gpu{}, 8).block == 64);"), Succeeds());
  EXPECT_LT(header.find("#define TUNED_ADD_BLOCK 64"), header.find("struct Checked"));
  EXPECT_THAT(header, HasSubstr("holds(block * n * 4 <= "));
}

TEST_F(Folders, InstantiateTheLambdaOfDispatchOncePerConfiguration) {
  project.emit({project.record(add_space, h100(), {{"block=64", "n=1024"}, {"block=64", "n=4096"}}),
                won_by(32, a100())});
  project.write("count.cpp", R"(template <int> void add(int*) {}
#include "tuned/add.cuh"
int instantiations = 0;
template <class> const int counted = ++instantiations;
int main() {
  tuned::add::dispatch(1, [](auto p) { return counted<decltype(p)>; });
  return instantiations == 2 ? 0 : 1;
})");
  EXPECT_THAT(project.run("g++ -std=c++17 -Iout -Ifake_cuda count.cpp && ./a.out"), Succeeds());
}

// With nvcc, each of these takes longer to parse than a launcher may add to a build.
TEST(RuntimeFiles, IncludeNoLargeStandardHeader) {
  for (const fs::directory_entry& file : fs::directory_iterator("tuner/codegen/runtime")) {
    EXPECT_THAT(read_file(file.path()),
                ::testing::Not(::testing::ContainsRegex(
                    "#include <(algorithm|functional|map|memory|mutex|string|vector)>")))
        << file.path();
  }
}

}  // namespace
}  // namespace autotune::testing
