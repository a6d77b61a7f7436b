#include <gtest/gtest.h>
#include <unistd.h>

#include "base/child.hpp"
#include "base/error.hpp"

namespace autotune::testing {
namespace {

TEST(Signals, EndALongComputationAfterAll) {
  const auto compute = [] {
    const EventLoop loop(1);
    raise(SIGTERM);
    sleep(20);
  };
  EXPECT_EXIT(compute(), ::testing::KilledBySignal(SIGTERM), "");
}

TEST(Signals, ThatArePickedUpLeaveTimeToTidyUp) {
  const auto tidy_up = [] {
    EventLoop loop(1);
    raise(SIGINT);
    try {
      loop.wait();
    } catch (const Interrupted& interrupted) {
      _exit(alarm(0) == 0 ? interrupted.exit_status() : 1);
    }
  };
  EXPECT_EXIT(tidy_up(), ::testing::ExitedWithCode(128 + SIGINT), "");
}

TEST(Signals, AnAlarmFromOutsideKeepsItsMeaning) {
  const auto wait_for_it = [] {
    const EventLoop loop;
    raise(SIGALRM);
  };
  EXPECT_EXIT(wait_for_it(), ::testing::KilledBySignal(SIGALRM), "");
}

}  // namespace
}  // namespace autotune::testing
