#include <algorithm>

#include "records/record_merge.hpp"
#include "records/sample_records.hpp"

namespace autotune::testing {
namespace {

using Origin = MergeInput::Origin;

MergeInput in_destination(const Record& record) { return {record, "out", Origin::destination}; }

Record provisional(Record record) {
  record.is_provisional = true;
  return record;
}

/// In a checkout whose source has the hash "new".
RecordMerge merge_of(const std::vector<MergeInput>& inputs, const std::set<std::string>& rejected = {}) {
  return merge_records(inputs, rejected, [](const Record& record) {
    return record.fingerprint.files.at("scale.cuh") == "new";
  });
}

std::vector<std::string> chosen(const std::vector<Record>& records) {
  std::vector<std::string> texts(records.size());
  std::ranges::transform(records, texts.begin(), [](const Record& record) {
    return record.gpu.name + " " + to_text(record.instances[0].best);
  });
  return texts;
}

TEST(MergeRecords, KeepsOneRecordForEachModel) {
  const RecordMerge merge =
      merge_of({in_destination(sample_record("A", 64)), {sample_record("B", 128), "one"}});
  EXPECT_THAT(chosen(merge.all), ElementsAre("A block=64", "B block=128"));
  EXPECT_THAT(chosen(merge.arrived), ElementsAre("B block=128"));
}

TEST(MergeRecords, ANewResultReplacesTheDestinationsButACopyDoesNot) {
  const MergeInput own = in_destination(sample_record("A", 64));
  EXPECT_THAT(chosen(merge_of({own, {sample_record("A", 128), "one"}}).all), ElementsAre("A block=128"));
  EXPECT_THAT(merge_of({own, {sample_record("A", 128), "one", Origin::copied}}).arrived, IsEmpty());
}

TEST(MergeRecords, AProvisionalRecordReplacesOnlyAStaleOne) {
  const MergeInput shard{provisional(sample_record("A", 128)), "one"};
  EXPECT_THAT(merge_of({in_destination(sample_record("A", 64)), shard}).arrived, IsEmpty());
  const RecordMerge merge = merge_of({in_destination(sample_record("A", 64, "old")), shard});
  ASSERT_THAT(chosen(merge.arrived), ElementsAre("A block=128"));
  EXPECT_EQ(merge.arrived[0].revision, 2);
}

TEST(MergeRecords, TheFoldersOrderDoesNotMatterAndTheLoserDoesNotComeBack) {
  const MergeInput one{sample_record("A", 64), "one"};
  const MergeInput two{sample_record("A", 128), "two"};
  const RecordMerge first = merge_of({one, two});
  EXPECT_EQ(chosen(merge_of({two, one}).all), chosen(first.all));
  EXPECT_THAT(first.warnings, ElementsAre(HasSubstr("different winners")));

  const RecordMerge again = merge_of({in_destination(first.all.at(0)), one, two}, first.rejected);
  EXPECT_THAT(again.arrived, IsEmpty());
  EXPECT_THAT(again.warnings, IsEmpty());
}

TEST(MergeRecords, RefusesResultsFromOtherSourcesUnlessTheyAreLeftovers) {
  const MergeInput current{sample_record("A", 64), "one"};
  EXPECT_THAT([&] { merge_of({current, {sample_record("B", 64, "old"), "two"}}); },
              ThrowsMessage<InputError>(HasSubstr("scale.cuh differs")));
  const std::vector<MergeInput> with_leftover{current, {sample_record("B", 64, "old"), "one"}};
  EXPECT_EQ(merge_of(with_leftover).all.size(), 2);
  EXPECT_THROW(merge_records(with_leftover, {}, [](const Record&) { return false; }), InputError);
}

}  // namespace
}  // namespace autotune::testing
