#include "records/space_records.hpp"

#include "records/sample_records.hpp"

namespace autotune::testing {
namespace {

/// GPU A was tuned before an edit of the source, and GPU B after it.
class AfterAnEdit : public ::testing::Test {
 protected:
  AfterAnEdit() {
    checkout.write("scale.cuh", "// edited\n");
    fresh = checkout.record("B", 256, 2);
  }

  SpaceRecords records() const { return SpaceRecords({&stale, &fresh}); }

  Checkout checkout;
  Space space = checkout.space().instances.front();
  Record stale = checkout.record("A", 128);
  Record fresh;
};

TEST_F(AfterAnEdit, StaleRowsStayUntilAnotherGpuSeesThemFail) {
  EXPECT_EQ(&records().newest(), &fresh);
  EXPECT_EQ(space.describe(records().usable_rows(space, stale).rows.at(0).config), with_block(128));
  fresh.instances[0].failing = {with_block(128)};
  EXPECT_THAT([&] { records().usable_rows(space, stale); },
              ThrowsMessage<UnusableRecord>(HasSubstr("'block=128' fails on b")));
}

TEST_F(AfterAnEdit, ADefinitionThatCannotBeReadCostsOnlyItsOwnRows) {
  stale.definition = R"({"unknown": "key"})";
  EXPECT_THROW(records().usable_rows(space, stale), UnusableRecord);
  EXPECT_EQ(records().usable_rows(space, fresh).rows.size(), 1);
}

TEST_F(AfterAnEdit, OneGpuCanReplaceTheDefault) {
  EXPECT_EQ(space.describe(records().default_row(space).config), with_block(64));
  stale.instances[0].default_parameters = with_block(128);
  EXPECT_EQ(space.describe(records().default_row(space).config), with_block(128));
}

TEST_F(AfterAnEdit, AnOldFindingStaysUntilANewCheckCoversIt) {
  const auto limits = [&] {
    std::vector<int64_t> bytes;
    for (const auto& [config, code] : records().findings(space, {space.find_config(with_block(128)).value()}))
      bytes.push_back(code.limits.buffer_bytes);
    return bytes;
  };
  stale.instances[0].code = {{.parameters = with_block(128), .limits = {.buffer_bytes = 1 << 20}}};
  fresh.instances[0].code = {{.parameters = with_block(128), .limits = {.unchecked_bytes = 1 << 10}}};
  EXPECT_THAT(limits(), ElementsAre(0, 1 << 20));
  fresh.instances[0].code[0].limits = {};
  EXPECT_THAT(limits(), ElementsAre(0));
}

TEST_F(AfterAnEdit, BestGivesWayToABarThatOnlyAnotherGpuFound) {
  const auto best = [&] { return space.describe(records().usable_rows(space, stale).best); };
  stale.instances[0].code = {{.parameters = with_block(128), .limits = {.unchecked_bytes = 1 << 10}}};
  EXPECT_EQ(best(), with_block(128));
  fresh.instances[0].code = {{.parameters = with_block(128), .limits = {.buffer_bytes = 1 << 20}},
                             {.parameters = with_block(64)}};
  EXPECT_EQ(best(), with_block(64));
  fresh.instances[0].code[1].limits = {.buffer_bytes = 1 << 20};
  EXPECT_EQ(best(), with_block(128));
}

TEST_F(AfterAnEdit, BuildOptionsMayDifferInTheGpuAlone) {
  stale.fingerprint.build_options = {"-DX=1", "-arch=sm_90a", "-DTUNED_GPU=a"};
  fresh.fingerprint.build_options = {"-DX=1", "-DTUNED_GPU=b"};
  EXPECT_THAT(records().with_other_build_options(), IsEmpty());
  fresh.fingerprint.build_options = {"-DX=2"};
  EXPECT_THAT(records().with_other_build_options(), ElementsAre(&stale));
}

}  // namespace
}  // namespace autotune::testing
