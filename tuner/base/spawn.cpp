#include "base/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

namespace autotune {
namespace {

struct ExecRequest {
  const SpawnOptions& options;
  std::vector<char*> argv;
  pid_t parent = 0;
  sigset_t signal_mask{};
  volatile int error = 0;  ///< set by the child
};

/// Runs in the child, which shares the parent's memory until exec, so it must not allocate or throw.
[[noreturn]] void exec_in_child(ExecRequest& request) {
  const SpawnOptions& options = request.options;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_DFL) continue;
    // An ignored signal stays ignored, as nohup needs, apart from the one that must end the child.
    if (action.sa_handler != SIG_IGN || (signal == SIGTERM && options.ends_with_parent))
      std::signal(signal, SIG_DFL);
  }
  if (options.has_own_group) setpgid(0, 0);
  if (options.ends_with_parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != request.parent) _exit(EXIT_FAILURE);
  }
  if (options.processor_seconds) {
    const auto seconds = static_cast<rlim_t>(std::ceil(std::min(*options.processor_seconds, 1e7)));
    const rlimit limit{seconds, seconds};
    setrlimit(RLIMIT_CPU, &limit);
  }
  for (const auto& [in_parent, in_child] : options.descriptors) {
    dup2(in_parent, in_child);
    fcntl(in_child, F_SETFD, 0);  // dup2 leaves close-on-exec set if the two are the same
  }
  sigprocmask(SIG_SETMASK, &request.signal_mask, nullptr);
  execvp(request.argv[0], request.argv.data());
  request.error = errno;
  _exit(EXIT_FAILURE);
}

/// posix_spawn can set neither a parent-death signal nor a limit, and fork would copy a large tuner's page
/// tables each time that a worker restarts.
pid_t vfork_and_exec(ExecRequest& request) {
  // NOLINTBEGIN(*vfork,*Vfork,bugprone-unsafe-functions): the child only makes system calls
  const pid_t pid = vfork();
  if (pid == 0) exec_in_child(request);
  // NOLINTEND(*vfork,*Vfork,bugprone-unsafe-functions)
  return pid;
}

}  // namespace

pid_t spawn(std::vector<std::string> words, const SpawnOptions& options) {
  ExecRequest request{options, std::vector<char*>(words.size() + 1), getpid()};
  std::ranges::transform(words, request.argv.begin(), [](std::string& word) { return word.data(); });
  // This process's signal handlers must not run in the child.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &request.signal_mask);
  const pid_t pid = vfork_and_exec(request);
  const int error = pid < 0 ? errno : request.error;
  pthread_sigmask(SIG_SETMASK, &request.signal_mask, nullptr);
  if (error == 0) return pid;

  const std::string message = fmt::format("cannot start {}: {}", words[0], std::strerror(error));
  if (pid < 0) throw MachineError(message);
  while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) continue;
  throw CannotExecute(message);
}

}  // namespace autotune
