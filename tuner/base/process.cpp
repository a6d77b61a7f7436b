#include "base/process.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/spawn.hpp"

namespace autotune {
namespace {

/// For a child's output. Unlike a pipe it never fills up, so the child need not wait for us to read.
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
  if (!output_ || !errors_)
    throw MachineError(fmt::format("cannot start {}: {}", words[0], std::strerror(errno)));
  try {
    pid_ = spawn(std::move(words), {.descriptors = {{fileno(output_.get()), STDOUT_FILENO},
                                                    {fileno(errors_.get()), STDERR_FILENO}},
                                    .ends_with_parent = true,
                                    .processor_seconds = processor_seconds});
  } catch (const CannotExecute& error) {
    std::fprintf(errors_.get(), "%s\n", error.what());
    std::fflush(errors_.get());
    status_ = cannot_execute;
  }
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
  if (ended < 0 && errno != EINTR) status_ = cannot_execute;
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
