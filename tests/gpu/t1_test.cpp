#include "base/text.hpp"
#include "gpu/gpu_project.hpp"
#include "t1/samples.hpp"

namespace autotune::testing {
namespace {

class GpuT1 : public GpuTest {
 protected:
  GpuT1() { write_t1_samples(project_); }
};

TEST_F(GpuT1, TunesKernelTunersDialectAsItIs) {
  EXPECT_EQ(project_.json("blend.json")["variants"]["ok"], 13);
  const auto t4 = nlohmann::json::parse(project_.autotune("export blend.json --format t4").out);
  EXPECT_EQ(t4["results"].size(), 13);
  const Ran built =
      shell(fmt::format("cd {} && make -s -f out/tuned/rules.mk blend.tuned.cpp && nvcc -c blend.tuned.cpp",
                        shell_quote(project_.path().string())));
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST_F(GpuT1, TunesKttsDialectAgainstItsReference) {
  // The sample's expected results do not depend on its random input, so they cannot show whether it is read.
  EXPECT_THAT(project_.autotune("add.json").err, HasSubstr("the check could not fail"));
  nlohmann::json t1 = ktt_sample();
  t1["KernelSpecification"]["Arguments"][1]["FillType"] = "Constant";
  project_.write("add.json", t1.dump());
  const nlohmann::json counts = project_.json("add.json")["variants"];
  EXPECT_EQ(counts["ok"], 3);
  EXPECT_EQ(counts["wrong_result"], 3);
}

TEST_F(GpuT1, ReadsRawData) {
  const auto write_floats = [&](const std::string& name, float value) {
    const std::vector<float> values(4096, value);
    project_.write(name, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
  };
  write_floats("x.bin", 2);
  write_floats("sum.bin", 3.5);
  nlohmann::json t1 = ktt_sample();
  t1["KernelSpecification"]["Arguments"][0].update({{"FillType", "BinaryRaw"}, {"DataSource", "x.bin"}});
  t1["KernelSpecification"]["ReferenceArguments"][0].update(
      {{"FillType", "BinaryRaw"}, {"DataSource", "sum.bin"}});
  project_.write("add.json", t1.dump());
  const nlohmann::json counts = project_.json("add.json")["variants"];
  EXPECT_EQ(counts["ok"], 3);
  EXPECT_EQ(counts["wrong_result"], 3);
}

TEST_F(GpuT1, RefusesAnUndersizedInput) {
  nlohmann::json t1 = kernel_tuner_sample();
  t1["KernelSpecification"]["Arguments"][1]["Size"] = "1";
  project_.write("blend.json", t1.dump());
  const Ran ran = project_.autotune("blend.json");
  EXPECT_EQ(ran.status, 2) << ran.err;
  EXPECT_FALSE(fs::exists(project_ / "out/tuned_params.h"));
}

}  // namespace
}  // namespace autotune::testing
