// The finals and the choices that follow them, on made-up times.
#include "selection/finals.hpp"

#include <gmock/gmock.h>

#include <random>

#include "selection/choices.hpp"
#include "space/samples.hpp"

namespace autotune::testing {
namespace {

using ::testing::ElementsAre;
using Kind = Finals::Step::Kind;

/// Two sizes, and the variants 1 to 20.
Space numbered_space() {
  return SpaceFolder()
      .read(R"(source: k.cu
kernel: k<number>
sizes: {n: [16, 1024]}
parameters: {number: {from: 1, to: 20}}
launch: {block: 1, grid: 1}
arguments: [{name: y, type: float32, count: n, role: output}]
)")
      .instances.at(0);
}

class FinalsOnNumbers : public ::testing::Test {
 protected:
  /// The screening finds that variant 1 is the fastest at both sizes, and each later one 5% slower.
  FinalsOnNumbers() {
    for (int64_t number = 1; number <= 20; ++number) {
      true_us_[number] = 95 + 5 * static_cast<double>(number);
      for (const size_t size : {0, 1}) table_.put({number}, size, {.time = {true_us_[number], 0.1}});
    }
  }

  /// Returns the last step.
  Finals::Step settle(Finals& finals) {
    while (true) {
      Finals::Step step = finals.next_step();
      if (step.kind == Kind::done || step.kind == Kind::no_variant) return step;
      for (const Finalist& entry : step.entries) {
        const int64_t number = entry.config.front();
        if (number <= faulty_up_to_) {
          table_.put(entry.config, entry.size, {.status = Status::wrong_result});
        } else if (number != unmeasurable_ || step.kind == Kind::admit) {
          std::vector<double> samples(16);
          for (double& sample : samples) sample = true_us_[number] + noise_(random_);
          finals.add_samples(entry, samples);
          ++rounds_[number];
        }
      }
    }
  }

  static int64_t fastest(const Finals& finals) { return choose_winner(finals.times_at(0), {}).front(); }

  Space space_ = numbered_space();
  ResultTable table_{space_, typical_device(90)};
  std::map<int64_t, double> true_us_;
  std::map<int64_t, int> rounds_;
  int64_t faulty_up_to_ = 0;
  int64_t unmeasurable_ = 0;
  std::mt19937_64 random_{1};
  std::normal_distribution<double> noise_{0, 2};
};

TEST_F(FinalsOnNumbers, FreshSamplesOverruleALuckyScreening) {
  true_us_[1] = 120;
  Finals finals(space_, table_, {}, false);
  EXPECT_EQ(settle(finals).kind, Kind::done);
  EXPECT_EQ(fastest(finals), 2);
  EXPECT_LT(rounds_[1], rounds_[2]);
  EXPECT_EQ(rounds_[10], 0);
}

TEST_F(FinalsOnNumbers, AnInvitedVariantRacesHoweverItScreened) {
  true_us_[20] = 50;
  Finals finals(space_, table_, {{{20}, 0}}, true);
  settle(finals);
  EXPECT_EQ(fastest(finals), 20);
  EXPECT_FALSE(finals.times_at(1).contains({20}));
}

TEST_F(FinalsOnNumbers, TheNextBestReplaceThoseThatFail) {
  faulty_up_to_ = 11;
  Finals finals(space_, table_, {}, false);
  settle(finals);
  EXPECT_EQ(fastest(finals), 12);

  table_.put({12}, 1, {.status = Status::crash});
  settle(finals);
  EXPECT_EQ(fastest(finals), 13);
}

TEST_F(FinalsOnNumbers, SayWhenNoVariantIsLeft) {
  faulty_up_to_ = 20;
  Finals finals(space_, table_, {}, false);
  EXPECT_EQ(settle(finals).kind, Kind::no_variant);
}

TEST_F(FinalsOnNumbers, EndEvenIfAFinalistGivesNoSamples) {
  unmeasurable_ = 1;
  Finals finals(space_, table_, {}, false);
  EXPECT_EQ(settle(finals).kind, Kind::done);
}

/// The earlier record has the winners 1 and 2, and variant 2 as both rows and as `best`.
class ChoicesOnNumbers : public ::testing::Test {
 protected:
  ChoicesOnNumbers() {
    earlier_.default_parameters = earlier_.best = space_.describe({2});
    for (const int64_t size : {0, 1}) {
      const Settings where = space_.describe_size(space_.sizes[size]);
      earlier_.winners.push_back({where, space_.describe({size + 1})});
      earlier_.rows.push_back({where, space_.describe({2})});
    }
    incumbents_.emplace(space_, &earlier_);
  }

  /// Variant 1 takes 100 and 102.5 us at the two sizes.
  Choices with_variant_2_at(double first_us) const {
    const FinalTimes times{{{{1}, {100, 0.01}}, {{2}, {first_us, 0.01}}},
                           {{{1}, {102.5, 0.01}}, {{2}, {100, 0.01}}}};
    return {space_, incumbents_.value(), times, {{1}, {2}}};
  }

  Space space_ = numbered_space();
  InstanceRecord earlier_;
  std::optional<Incumbents> incumbents_;
};

TEST_F(ChoicesOnNumbers, ASharedRowStaysUntilItIsClearlyBeyondTheTolerance) {
  const double limit_us = 100 * (1 + space_.dispatch_tolerance);
  EXPECT_THAT(with_variant_2_at(limit_us + 0.5).rows(true), ElementsAre(Config{2}, Config{2}));
  EXPECT_THAT(with_variant_2_at(limit_us + 0.5).rows(false), ElementsAre(Config{1}, Config{2}));
  EXPECT_THAT(with_variant_2_at(limit_us + 2).rows(true), ElementsAre(Config{1}, Config{2}));
}

TEST_F(ChoicesOnNumbers, BestStaysUntilAnotherIsOnePerCentFasterAcrossTheSizes) {
  EXPECT_EQ(with_variant_2_at(104).best(), Config{2});
  EXPECT_EQ(with_variant_2_at(105).best(), Config{1});
  EXPECT_TRUE(with_variant_2_at(104).confirm_the_earlier_record());
}

TEST_F(ChoicesOnNumbers, ARowThatHasFailedEndsTheEarlierRecord) {
  const FinalTimes times{{{{1}, {100, 0.01}}}, {{{1}, {102, 0.01}}, {{2}, {100, 0.01}}}};
  const Choices choices(space_, incumbents_.value(), times, {{1}, {2}});
  EXPECT_FALSE(choices.confirm_the_earlier_record());
  EXPECT_EQ(choices.rows(true).front(), Config{1});
  EXPECT_EQ(choices.best(), Config{1});
}

}  // namespace
}  // namespace autotune::testing
