#include "base/spawn.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/process.hpp"

namespace autotune {
namespace {

TEST(Spawn, PassesADescriptorThatAlreadyHasItsNumberAndMakesAGroup) {
  std::array<int, 2> ends{};
  ASSERT_EQ(pipe2(ends.data(), O_CLOEXEC), 0);
  const pid_t pid = spawn({"test", "-e", "/proc/self/fd/" + std::to_string(ends[1])},
                          {.descriptors = {{ends[1], ends[1]}}, .has_own_group = true});
  EXPECT_EQ(getpgid(pid), pid);
  int status = -1;
  waitpid(pid, &status, 0);
  EXPECT_EQ(status, 0);
  for (const int end : ends) close(end);
}

TEST(Spawn, AMissingProgramIsAnErrorOfItsOwnType) {
  EXPECT_THROW(spawn({"/no/such/program"}, {}), CannotExecute);
  Process missing({"/no/such/program"});
  EXPECT_EQ(missing.wait(), Process::cannot_execute);
  EXPECT_THAT(missing.take_errors(), ::testing::HasSubstr("No such file"));
}

TEST(Process, KeepsOutputAndStatusAndAppliesTheLimit) {
  Process shell({"sh", "-c", "ulimit -t; echo error >&2; exit 5"}, 6.5);
  EXPECT_EQ(shell.wait(), 5);
  EXPECT_EQ(shell.output(), "7\n");
  EXPECT_EQ(shell.take_errors(), "error\n");
}

TEST(Process, CanBeEndedEvenIfThisProcessIgnoresSigterm) {
  const auto earlier = std::signal(SIGTERM, SIG_IGN);
  EXPECT_EQ(Process({"sh", "-c", "kill -TERM $$"}).wait(), 128 + SIGTERM);
  std::signal(SIGTERM, earlier);
}

}  // namespace
}  // namespace autotune
