#include "base/process.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "base/error.hpp"

namespace autotune {
namespace {

/// Unlike a pipe, it never makes its writer wait.
std::FILE* file_in_memory() { return fdopen(memfd_create("output", MFD_CLOEXEC), "a+"); }

std::string read_from(std::FILE* file, size_t start) {
  std::string text;
  std::array<char, 1 << 16> chunk;
  while (true) {
    const ssize_t count =
        pread(fileno(file), chunk.data(), chunk.size(), static_cast<off_t>(start + text.size()));
    if (count <= 0) return text;
    text.append(chunk.data(), count);
  }
}

}  // namespace

Process::Process(std::vector<std::string> words, std::optional<double> processor_seconds)
    : output_(file_in_memory(), std::fclose), errors_(file_in_memory(), std::fclose) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  const pid_t parent = getpid();
  // Until the child has dropped this process's handlers, they would swallow its signals.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  pid_ = output_ && errors_ ? fork() : -1;
  if (pid_ == 0) std::signal(SIGTERM, SIG_DFL);
  sigprocmask(SIG_SETMASK, &before, nullptr);
  if (pid_ < 0) throw MachineError(fmt::format("cannot start {}: {}", words[0], std::strerror(errno)));
  if (pid_ > 0) return;

  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (processor_seconds) {
    const auto seconds = static_cast<rlim_t>(std::ceil(std::min(*processor_seconds, 1e7)));
    const rlimit limit{seconds, seconds};
    setrlimit(RLIMIT_CPU, &limit);
  }
  dup2(fileno(output_.get()), STDOUT_FILENO);
  dup2(fileno(errors_.get()), STDERR_FILENO);
  if (getppid() == parent) execvp(argv[0], argv.data());
  std::perror(argv[0]);
  _exit(127);
}

Process::~Process() {
  if (status()) return;
  kill(pid_, SIGTERM);
  wait();
}

void Process::reap(int options) {
  int ending = 0;
  const pid_t ended = waitpid(pid_, &ending, options);
  if (ended == pid_) status_ = WIFSIGNALED(ending) ? 128 + WTERMSIG(ending) : WEXITSTATUS(ending);
  if (ended < 0 && errno != EINTR) status_ = 127;
}

std::optional<int> Process::status() {
  if (!status_) reap(WNOHANG);
  return status_;
}

int Process::wait() {
  while (!status_) reap(0);
  return *status_;
}

std::string Process::output() const { return read_from(output_.get(), 0); }

std::string Process::take_errors() {
  std::string text = read_from(errors_.get(), errors_taken_);
  if (!status_) text.erase(text.rfind('\n') + 1);
  errors_taken_ += text.size();
  return text;
}

}  // namespace autotune
