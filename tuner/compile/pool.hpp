#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "base/busy_clock.hpp"
#include "base/child.hpp"
#include "base/stopwatch.hpp"
#include "base/temporary_folder.hpp"
#include "compile/batching.hpp"
#include "compile/cache.hpp"
#include "compile/cost_guess.hpp"
#include "compile/program.hpp"

namespace autotune {

/// Compiles programs in child processes: each distinct program once, in batches, and through the cache. If
/// one fails, crashes the compiler or hangs, the others in its batch are compiled again without it.
class CompilePool {
 public:
  using Result = std::shared_ptr<const Compiled>;
  using Callback = std::function<void(const Result&)>;

  CompilePool(EventLoop& loop, int processes, CompileCache cache);

  /// Starts the first process before it is needed.
  void warm_up();
  /// Waits for the first process to start.
  const Toolkit& nvrtc();
  InputHasher& hasher() { return hasher_; }

  /// A source may include its own launcher. Before nvcc first runs, `write` is given an empty folder to
  /// generate the launchers in, and returns the folders that belong on the include path.
  using LauncherWriter = std::function<std::vector<std::string>(const fs::path&)>;
  void set_launcher_writer(LauncherWriter write) { write_launchers_ = std::move(write); }

  /// Drops all requests, whose callbacks will not run.
  void cancel();
  /// Also forgets what was learnt about the cost of compiling.
  void reset();
  /// Without a limit, a program may take a multiple of the longest time of those with Priority::first.
  void set_time_limit(std::optional<double> seconds) { stated_limit_ = seconds; }

  enum class Priority : uint8_t {
    first,     ///< compiled alone and next, with a generous limit: the default and the reference
    with_ptx,  ///< likewise, but not cached, and its binary has the PTX too
    normal
  };
  /// `done` may run before this returns. Nothing is sent to a process before dispatch() or an event.
  void request(const Program& program, Priority priority, Callback done);
  void dispatch();
  /// Requests the programs, and waits for them all.
  std::vector<Result> compile(const std::vector<Program>& programs, Priority priority = Priority::normal);

  /// Includes the processes that have not been started yet.
  size_t idle_processes() const;
  /// The processes' total busy time, divided by the number of processes allowed.
  double average_busy_seconds() const { return busy_.seconds() / static_cast<double>(most_processes_); }
  double seconds_on_programs() const { return seconds_on_programs_; }
  size_t programs_compiled() const { return programs_compiled_; }

 private:
  struct Request {
    Program program;
    Priority priority;
    std::vector<Callback> callbacks;
    int compiler_deaths = 0;
  };
  using Batch = std::vector<std::string>;  ///< keys
  struct Process {
    std::unique_ptr<Child> child;
    bool has_started = false;
    std::string last_prelude;
    Batch batch;
    Stopwatch since_sent;
    fs::file_time_type sent_at;
  };

  void start_process();
  void put_slowest_first();
  Batch take_batch();
  void send_batch(Process& process);
  const fs::path& work_folder();
  std::string folder_for_precompiling();
  void update_busy_clock();
  double time_limit(const Batch& batch) const;
  void on_message(Process& process, const std::string& bytes);
  std::vector<Compiled> unpack(const Batch& batch, Built built, double seconds);
  void learn_cost(const Request& pending, size_t programs, const CompileCost& cost);
  void on_end(Process& process, const Ending& ending);
  void split(const Batch& batch, size_t parts);
  void finish(const std::string& key, Compiled compiled);

  EventLoop& loop_;
  size_t most_processes_;
  CompileCache cache_;
  InputHasher hasher_;
  std::optional<Toolkit> nvrtc_;
  std::optional<TemporaryFolder> work_folder_;  ///< outlives the processes
  LauncherWriter write_launchers_;
  std::vector<std::string> launcher_folders_;
  std::list<Process> processes_;
  int failed_starts_ = 0;

  std::map<std::string, Request> requests_;
  std::deque<Batch> fixed_batches_;  ///< are sent before `waiting_`, without regrouping
  std::deque<std::string> waiting_;
  std::map<std::string, Result> recent_;
  std::deque<std::string> recent_order_;

  std::map<Compiler, BatchSizer> sizers_;
  CostGuess costs_;
  std::optional<double> stated_limit_;
  double slowest_first_seconds_ = 0;
  BusyClock busy_;
  double seconds_on_programs_ = 0;
  size_t programs_compiled_ = 0;
};

}  // namespace autotune
