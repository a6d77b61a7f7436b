#include "records/sample_records.hpp"

namespace autotune::testing {
namespace {

TEST(Staleness, StatusAndTheBuildNameTheSameChanges) {
  const Checkout checkout;
  const Record record = checkout.record("A", 128);
  const auto expect_changes = [&](const std::vector<std::string>& changes) {
    EXPECT_EQ(status_of(record, checkout.space(), {}).reasons, changes);
    EXPECT_EQ(compare_with_sources(checkout.out(), record).value().changes, changes);
  };
  expect_changes({});
  checkout.write("scale.cuh", "// edited\n");
  checkout.write_space("default: {block: 128}");
  expect_changes({"the space changed (default)", "scale.cuh changed"});
}

TEST(Staleness, UnchangedSourcesAreNotEnoughForARecordToBeCurrent) {
  const Checkout checkout;
  Record record = checkout.record("A", 128);
  record.is_provisional = true;
  record.instances[0].checks = 0;
  record.fingerprint.back_to_back = false;
  const RecordStatus status = status_of(record, checkout.space(), {});
  EXPECT_TRUE(status.has_same_sources);
  EXPECT_THAT(status.reasons, ElementsAre("launches are now timed back to back", HasSubstr("checks"),
                                          HasSubstr("provisional")));
}

TEST(Staleness, ASpaceIsGoneOnceDeletedOrRenamedButNotWhileItHasAnError) {
  const Checkout checkout;
  const std::vector<Record> records{checkout.record("A", 128), checkout.record("B", 128)};
  const SpaceFile moved = checkout.space();
  EXPECT_THAT(orphaned_records(checkout.out(), records, {}), IsEmpty());
  checkout.write_space("typo: 1");
  EXPECT_THAT(orphaned_records(checkout.out(), records, {}), IsEmpty());
  checkout.write_space("name: other");
  EXPECT_EQ(orphaned_records(checkout.out(), records, {}).size(), 1);
  fs::remove(checkout / "scale.yaml");
  EXPECT_EQ(orphaned_records(checkout.out(), records, {}).size(), 1);
  EXPECT_THAT(orphaned_records(checkout.out(), records, {moved}), IsEmpty());
}

}  // namespace
}  // namespace autotune::testing
