#include "base/child.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <utility>  // Boost 1.74's Asio needs it first

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <cstring>

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/frame.hpp"
#include "base/spawn.hpp"
#include "base/stopwatch.hpp"

namespace autotune {
namespace {

namespace asio = boost::asio;
using Socket = asio::local::stream_protocol::socket;
using boost::system::error_code;

constexpr size_t kept_output_bytes = 1 << 16;

std::chrono::nanoseconds as_duration(double seconds) {
  constexpr double year = 3e7;
  return std::chrono::nanoseconds(static_cast<int64_t>(std::min(seconds, year) * 1e9));
}

/// Gives `ours` one end of a new connection, and returns the other. Neither is inherited by accident.
Socket connect_to(Socket& ours) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw MachineError(fmt::format("cannot create a socket: {}; try fewer --jobs", std::strerror(errno)));
  }
  ours.assign({}, ends[0]);
  ours.non_blocking(true);
  return {ours.get_executor(), {}, ends[1]};
}

}  // namespace

struct EventLoop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> waits_without_children{context.get_executor()};
};

EventLoop::EventLoop(unsigned grace_seconds) : signals_(grace_seconds), state_(std::make_unique<State>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::wait(double seconds) {
  HeldSignals::throw_if_signalled();
  state_->context.run_one_for(as_duration(seconds));
  // Bounded, since busy children could keep the caller from ever seeing their results.
  for (int handled = 0; handled < 64; ++handled) {
    HeldSignals::throw_if_signalled();
    if (state_->context.poll_one() == 0) return;
  }
}

void EventLoop::pause(double seconds) {
  for (const Stopwatch paused; paused.seconds() < seconds;) wait(std::min(seconds, 0.1));
}

std::string Ending::text() const {
  if (timed_out) return "did not answer in time";
  if (signal != 0) return fmt::format("was killed by signal {} ({})", signal, strsignal(signal));
  return fmt::format("exited with status {}", exit_status);
}

class Child::State : public std::enable_shared_from_this<State> {
 public:
  State(asio::io_context& context, Handlers handlers)
      : socket_(context), output_socket_(context), deadline_(context), handlers_(std::move(handlers)) {}

  void start(const std::vector<std::string>& words) {
    Socket messages = connect_to(socket_);
    Socket output = connect_to(output_socket_);
    // Its own group keeps the terminal's Ctrl-C from it, which would look like a crash.
    pid_ = spawn(words, {.descriptors = {{output.native_handle(), STDOUT_FILENO},
                                         {output.native_handle(), STDERR_FILENO},
                                         {messages.native_handle(), child_socket_descriptor}},
                         .has_own_group = true});
    watch(socket_, &State::read_messages);
    watch(output_socket_, &State::read_output);
  }

  Ending stop() {
    if (pid_ == 0) return {};
    kill(-pid_, SIGKILL);  // its whole group, since nvcc starts programs of its own
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    read_output();
    socket_.close();
    output_socket_.close();
    deadline_.cancel();
    if (WIFSIGNALED(status)) return {.signal = WTERMSIG(status)};
    return {.exit_status = WEXITSTATUS(status)};
  }

  void send(const std::string& message) {
    unsent_ += frame(message);
    if (sending_.empty()) write_more();
  }

  void expect_message_within(double seconds) {
    deadline_.expires_after(as_duration(seconds));
    deadline_.async_wait([self = shared_from_this(), seen = messages_seen_, seconds,
                          used_before = processor_seconds()](error_code error) {
      if (error || self->pid_ == 0) return;
      // The answer may have come in time, while this process was busy or stopped.
      self->read_messages();
      if (self->pid_ == 0 || self->messages_seen_ != seen) return;
      const bool was_idle = self->processor_seconds() - used_before < seconds / 4;
      self->stop();
      self->handlers_.ended({.timed_out = true, .was_idle = was_idle});
    });
  }

  std::string take_output() {
    read_output();
    return std::exchange(output_, {});
  }

 private:
  double processor_seconds() const {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
    return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
  }

  void watch(Socket& socket, bool (State::*read)()) {
    socket.async_wait(Socket::wait_read, [self = shared_from_this(), &socket, read](error_code error) {
      if (error || self->pid_ == 0) return;
      try {
        if (!(*self.*read)()) return;
      } catch (...) {
        // An exception from a handler fails only the current piece of work, so keep listening to the child.
        if (self->pid_ != 0) self->watch(socket, read);
        throw;
      }
      self->watch(socket, read);
    });
  }

  /// Passes all bytes that have arrived to `consume`. Returns false once the socket has been closed.
  template <class Consumer>
  static bool drain(Socket& socket, const Consumer& consume) {
    std::array<char, 1 << 16> chunk;
    error_code error;
    while (!error) consume(std::string_view(chunk.data(), socket.read_some(asio::buffer(chunk), error)));
    return error == asio::error::would_block || error == asio::error::interrupted;
  }

  bool read_messages() {
    const bool is_open = drain(socket_, [&](std::string_view bytes) { reader_.append(bytes); });
    while (pid_ != 0) {
      const std::optional<std::string> message = reader_.next();
      if (!message) break;
      ++messages_seen_;
      handlers_.message(*message);
    }
    if (!is_open && pid_ != 0) handlers_.ended(stop());
    return pid_ != 0;
  }

  bool read_output() {
    return drain(output_socket_, [&](std::string_view bytes) {
      output_ += bytes;
      if (output_.size() > 2 * kept_output_bytes) output_.erase(0, output_.size() - kept_output_bytes);
    });
  }

  void write_more() {
    sending_ = std::exchange(unsent_, {});
    if (sending_.empty() || pid_ == 0) return;
    // A failed write needs no handling: the reader sees the child's end.
    asio::async_write(socket_, asio::buffer(sending_),
                      [self = shared_from_this()](error_code error, size_t /*sent*/) {
                        if (!error) self->write_more();
                      });
  }

  Socket socket_;
  Socket output_socket_;
  asio::steady_timer deadline_;
  Handlers handlers_;
  pid_t pid_ = 0;
  FrameReader reader_;
  size_t messages_seen_ = 0;
  std::string sending_;
  std::string unsent_;
  std::string output_;
};

Child::Child(EventLoop& loop, const std::string& program, const std::vector<std::string>& arguments,
             Handlers handlers)
    : state_(std::make_shared<State>(loop.state_->context, std::move(handlers))) {
  std::vector<std::string> words{helper_program(program)};
  words.insert(words.end(), arguments.begin(), arguments.end());
  state_->start(words);
}

// NOLINTNEXTLINE(bugprone-exception-escape): closing a socket or a timer of its own cannot fail
Child::~Child() { state_->stop(); }

void Child::send(const std::string& message) { state_->send(message); }

void Child::expect_message_within(double seconds) { state_->expect_message_within(seconds); }

std::string Child::take_output() { return state_->take_output(); }

}  // namespace autotune
