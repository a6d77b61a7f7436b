#include "records/publish.hpp"

#include "records/sample_records.hpp"

namespace autotune::testing {
namespace {

TEST(Publisher, WritesNothingUnlessTheHeaderCanBeGenerated) {
  const Checkout checkout;
  Publisher publisher(checkout.out(),
                      [](const std::vector<Record>&) -> CodeWriter { throw InputError("no"); });
  EXPECT_THROW(publisher.publish(checkout.record("A", 128)), InputError);
  EXPECT_FALSE(fs::exists(checkout.out()));
}

TEST(Publisher, GeneratesFromAllRecordsAndSkipsAnUnchangedOne) {
  const Checkout checkout;
  std::vector<size_t> record_counts;
  Publisher publisher(checkout.out(), [&](const std::vector<Record>& records) -> CodeWriter {
    record_counts.push_back(records.size());
    return [] { return true; };
  });
  EXPECT_TRUE(publisher.publish(checkout.record("A", 128)));
  EXPECT_TRUE(publisher.publish(checkout.record("B", 128)));
  EXPECT_FALSE(publisher.publish(checkout.record("B", 128)));
  EXPECT_TRUE(publisher.publish(checkout.record("B", 256)));
  EXPECT_THAT(record_counts, ElementsAre(1, 2, 2));
}

TEST(Publisher, AProvisionalRecordReplacesOnlyAStaleOneAndOnlyIfUndisturbed) {
  EXPECT_TRUE(may_publish({.has_earlier = true, .is_earlier_current = true}));
  EXPECT_TRUE(may_publish({.is_provisional = true, .is_disturbed = true}));
  EXPECT_TRUE(may_publish({.is_provisional = true, .has_earlier = true}));
  EXPECT_FALSE(may_publish({.is_provisional = true, .has_earlier = true, .is_earlier_current = true}));
  EXPECT_FALSE(may_publish({.is_provisional = true, .is_disturbed = true, .has_earlier = true}));
}

}  // namespace
}  // namespace autotune::testing
