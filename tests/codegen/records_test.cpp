#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "codegen/check.hpp"
#include "codegen/project.hpp"

namespace autotune::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::ThrowsMessage;

constexpr std::string_view plain_space = R"(
name: plain
source: kernel.cuh
kernel: plain<block>
sizes: {n: [1024]}
parameters: {block: [64, 128, 256]}
constraints: [block <= n]
default: {block: 64}
launch: {block: block, grid: n / block}
arguments:
  - {name: out, type: float32, count: n, role: output}
)";

std::string plain_with(const std::string& from, const std::string& to) {
  EXPECT_THAT(plain_space, HasSubstr(from));
  return boost::replace_all_copy(std::string(plain_space), from, to);
}

class Records : public ::testing::Test {
 protected:
  Record tuned(const Device& gpu, std::string_view yaml = plain_space, int revision = 1) const {
    Record record = project.record(yaml, gpu, {{revision == 1 ? "block=256" : "block=128", "n=1024"}});
    record.revision = revision;
    return record;
  }

  /// After only the H200 has been retuned with an edited space.
  GeneratedCode after_edit(const std::string& from, const std::string& to) const {
    return generate_code({tuned(h100()), tuned(h200(), plain_with(from, to), 2)});
  }

  void expect_refused(const std::string& yaml, const std::string& message) const {
    EXPECT_THAT([&] { check_emittable({project.space(yaml)}); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  }

  Project project;
};

TEST_F(Records, GiveTheSameBytesInAnyOrder) {
  const std::vector<Record> records{tuned(h100()), tuned(h200(), plain_with("n / block", "n")), tuned(a100()),
                                    tuned(h200(), plain_with("name: plain", "name: other"))};
  const GeneratedCode expected = generate_code(records);
  std::array<size_t, 4> order{0, 1, 2, 3};
  while (std::ranges::next_permutation(order).found) {
    const GeneratedCode code =
        generate_code({records[order[0]], records[order[1]], records[order[2]], records[order[3]]});
    ASSERT_EQ(code.files, expected.files);
    ASSERT_EQ(code.warnings, expected.warnings);
  }
  for (const auto& [name, text] : expected.files) EXPECT_THAT(text, Not(HasSubstr("autotune-test-"))) << name;
}

TEST_F(Records, CountAsUntunedOnceTheInterfaceChanges) {
  const std::vector<std::array<std::string, 3>> edits{
      {"plain<block>", "plain<block, 2>", "other kernel"},
      {"float32", "float64", "other arguments"},
      {"n / block", "2 * n / block", "other launch expressions"},
      {"kernel: plain<block>", "kernel: plain<block>\ndefines: {B: block}", "other defines"},
      {"[64, 128, 256]", "[64, 128]", "'block=256' is not in the space"},
      {"block <= n", "block < 256", "'block=256' is not valid at 'n=1024'"}};
  for (const auto& [from, to, reason] : edits) {
    const GeneratedCode code = after_edit(from, to);
    EXPECT_THAT(code.warnings, ElementsAre(AllOf(HasSubstr("untuned on h100_80gb_hbm3"), HasSubstr(reason))));
    EXPECT_THAT(code.files.at("tuned_params.h"),
                AllOf(HasSubstr("  h100_80gb_hbm3,"), Not(HasSubstr("{gpu::h100_80gb_hbm3,"))));
  }
}

TEST_F(Records, StayTunedThroughOtherEdits) {
  EXPECT_THAT(after_edit("[64, 128, 256]", "[512, 256, 128, 64]").warnings, IsEmpty());
  EXPECT_THAT(after_edit("n / block", "n/block").warnings, IsEmpty());
  EXPECT_THAT(after_edit("[1024]", "[1024, 4096]").warnings, IsEmpty());
}

TEST_F(Records, MustExistAndDiffer) {
  EXPECT_THAT([] { generate_code({}); }, ThrowsMessage<InputError>(HasSubstr("autotune SPACE")));
  EXPECT_THAT([&] { generate_code({tuned(h100()), tuned(h100())}); },
              ThrowsMessage<InputError>(HasSubstr("two records")));
}

TEST_F(Records, AreWrittenOnlyWhereTheyChange) {
  const Record other = tuned(h100(), plain_with("name: plain", "name: other"));
  EXPECT_TRUE(write_code(project.out(), generate_code({tuned(h100()), other})));
  EXPECT_FALSE(write_code(project.out(), generate_code({tuned(h100()), other})));

  project.write("out/tuned/notes.txt", "the user's own");
  const auto launcher_written = fs::last_write_time(project.out() / "tuned/plain.cuh");
  EXPECT_TRUE(write_code(project.out(), generate_code({tuned(h100())})));
  EXPECT_EQ(fs::last_write_time(project.out() / "tuned/plain.cuh"), launcher_written);
  EXPECT_FALSE(fs::exists(project.out() / "tuned/other.cuh"));
  EXPECT_FALSE(fs::exists(project.out() / "tuned/other.options"));
  EXPECT_TRUE(fs::exists(project.out() / "tuned/notes.txt"));
}

/// A space whose kernel takes these parameters, each with these values.
std::string space_naming(const std::string& name, const std::vector<std::string>& parameters,
                         const std::string& values = "[1, 2]") {
  std::string yaml = fmt::format("name: {}\nsource: kernel.cuh\nkernel: k<{}>\nparameters:\n", name,
                                 fmt::join(parameters, ", "));
  for (const std::string& parameter : parameters) yaml += fmt::format("  {}: {}\n", parameter, values);
  return yaml +
         "launch: {block: 32, grid: 1}\narguments: [{name: out, type: int32, count: 1, role: output}]\n";
}

TEST_F(Records, AreNeverMadeForNamesThatNoHeaderCanHold) {
  expect_refused(space_naming("kernels", {"only"}), "TUNED_KERNELS_ONLY");
  expect_refused(space_naming("s", {"_Tile"}), "is reserved for compilers");
  expect_refused(space_naming("s", {"errno"}), "is a common macro");
  expect_refused(space_naming("s", {"matched"}), "the header needs");
  expect_refused(space_naming("s", {"select"}, "[left, right]"), "the header needs");
  expect_refused(space_naming("s", {"op"}, "[ops::sum, ops_sum]"), "op::ops_sum");
  expect_refused(space_naming("detail", {"tile"}), "the header needs");
  expect_refused(space_naming("switch", {"tile"}), "switch");
  EXPECT_NO_THROW(check_emittable({project.space(space_naming("add", {"select", "size", "p", "rows"}))}));

  const std::vector<SpaceFile> pair{project.space(space_naming("a", {"b_c"})),
                                    project.space(space_naming("a_b", {"c"}))};
  EXPECT_THAT([&] { check_emittable(pair); }, ThrowsMessage<InputError>(HasSubstr("TUNED_A_B_C")));
}

}  // namespace
}  // namespace autotune::testing
