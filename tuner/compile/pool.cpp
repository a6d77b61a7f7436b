#include "compile/pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "compile/diagnostics.hpp"
#include "compile/protocol.hpp"

namespace autotune {
namespace {

constexpr size_t programs_kept_in_memory = 4096;

std::string key_of(const Program& program, bool wants_ptx) {
  return hash_of_all({AUTOTUNE_VERSION, encode(Build{.program = program, .wants_ptx = wants_ptx})});
}

}  // namespace

CompilePool::CompilePool(EventLoop& loop, int processes, CompileCache cache)
    : loop_(loop), most_processes_(processes), cache_(std::move(cache)) {}

void CompilePool::warm_up() {
  if (!nvrtc_ && processes_.empty()) start_process();
}

const Toolkit& CompilePool::nvrtc() {
  warm_up();
  while (!nvrtc_) loop_.wait();
  return *nvrtc_;
}

void CompilePool::cancel() {
  processes_.remove_if([](const Process& process) { return !process.batch.empty(); });
  requests_.clear();
  fixed_batches_.clear();
  waiting_.clear();
  update_busy_clock();
}

void CompilePool::reset() {
  cancel();
  sizers_ = {};
  costs_ = {};
}

void CompilePool::request(const Program& program, Priority priority, Callback done) {
  const std::string key = key_of(program, priority == Priority::with_ptx);
  if (const auto recent = recent_.find(key); recent != recent_.end()) {
    if (priority != Priority::normal) learn_cost({program, priority}, 1, recent->second->cost);
    done(Result(recent->second));
    return;
  }
  const auto [entry, is_new] = requests_.try_emplace(key, Request{program, priority});
  entry->second.callbacks.push_back(std::move(done));
  if (!is_new) return;
  if (std::optional<Compiled> cached = cache_.find(key, hasher_)) {
    if (priority != Priority::normal) learn_cost(entry->second, 1, cached->cost);
    finish(key, std::move(*cached));
  } else if (priority != Priority::normal) {
    fixed_batches_.push_front({key});
  } else {
    waiting_.push_back(key);
  }
}

std::vector<CompilePool::Result> CompilePool::compile(const std::vector<Program>& programs,
                                                      Priority priority) {
  // Shared, since an error may end this call before the last callback.
  const auto results = std::make_shared<std::vector<Result>>(programs.size());
  for (size_t i = 0; i < programs.size(); ++i)
    request(programs[i], priority, [results, i](const Result& result) { (*results)[i] = result; });
  dispatch();
  while (std::ranges::count(*results, nullptr) > 0) loop_.wait();
  return *results;
}

void CompilePool::start_process() {
  Process& process = processes_.emplace_back();
  process.child = std::make_unique<Child>(
      loop_, "autotune-compiler", std::vector<std::string>{},
      Child::Handlers{[this, &process](const std::string& bytes) { on_message(process, bytes); },
                      [this, &process](const Ending& ending) { on_end(process, ending); }});
}

void CompilePool::dispatch() {
  size_t starting = 0;
  for (Process& process : processes_) {
    if (!process.has_started) ++starting;
    if (!process.has_started || !process.batch.empty()) continue;
    process.batch = take_batch();
    if (!process.batch.empty()) send_batch(process);
  }
  update_busy_clock();
  const size_t needed = std::max<size_t>(fixed_batches_.size() + waiting_.size(), nvrtc_ ? 0 : 1);
  for (; starting < needed && processes_.size() < most_processes_; ++starting) start_process();
}

size_t CompilePool::idle_processes() const {
  return most_processes_ -
         std::ranges::count_if(processes_, [](const Process& process) { return !process.batch.empty(); });
}

void CompilePool::update_busy_clock() { busy_.set_busy(most_processes_ - idle_processes()); }

void CompilePool::send_batch(Process& process) {
  const Request& first = requests_.at(process.batch.front());
  Build build{{first.program.unit}, time_limit(process.batch), first.priority == Priority::with_ptx};
  for (const std::string& key : process.batch)
    std::ranges::copy(requests_.at(key).program.kernels, std::back_inserter(build.program.kernels));
  if (build.program.unit.compiler == Compiler::nvcc) {
    build.folder = work_folder();
    if (write_launchers_)
      launcher_folders_ = std::exchange(write_launchers_, {})(work_folder() / "launchers");
    build.launcher_folders = launcher_folders_;
  } else {
    // Precompiling the prelude only saves time if it is used at least twice.
    const std::string& prelude = build.program.unit.prelude;
    const bool will_recur = waiting_.size() >= most_processes_ || prelude == process.last_prelude;
    if (!prelude.empty() && will_recur) build.folder = folder_for_precompiling();
    process.last_prelude = prelude;
  }

  process.sent_at = fs::file_time_type::clock::now();
  process.child->send(encode(build));
  // The compiler limits its own CPU time. This deadline catches one that hangs without using the CPU.
  process.child->expect_message_within(20 * build.processor_seconds);
  process.since_sent.restart();
}

const fs::path& CompilePool::work_folder() {
  if (!work_folder_) work_folder_.emplace();
  return work_folder_->path();
}

/// Empty if there is no temporary folder with enough free space.
std::string CompilePool::folder_for_precompiling() try {
  constexpr uintmax_t bytes_for_each = 256 << 20;
  return fs::space(work_folder()).available > most_processes_ * bytes_for_each ? work_folder() : "";
} catch (const std::exception&) {
  return {};
}

/// Sorts only near the end of a long queue, where a slow program that starts last leaves the other processes
/// idle. A very short queue comes from the model-guided search, which needs its results in order.
void CompilePool::put_slowest_first() {
  if (waiting_.size() <= most_processes_ || waiting_.size() > 4 * most_processes_) return;
  std::map<std::string, double> excess;
  for (const std::string& key : waiting_) excess[key] = costs_.excess(requests_.at(key).program);
  std::ranges::stable_sort(waiting_, std::greater(), [&](const std::string& key) { return excess[key]; });
}

CompilePool::Batch CompilePool::take_batch() {
  Batch batch;
  if (!fixed_batches_.empty()) {
    batch = std::move(fixed_batches_.front());
    fixed_batches_.pop_front();
    return batch;
  }
  if (waiting_.empty()) return batch;
  put_slowest_first();
  const size_t size = sizers_[requests_.at(waiting_.front()).program.unit.compiler].next(
      waiting_.size(), most_processes_, idle_processes());
  // With macros as well as template arguments, programs of one unit need not be neighbours.
  const size_t look_ahead = 16 * size;
  for (size_t at = 0; at < std::min(waiting_.size(), look_ahead) && batch.size() < size;) {
    if (batch.empty() ||
        requests_.at(waiting_[at]).program.unit == requests_.at(batch.front()).program.unit) {
      batch.push_back(waiting_[at]);
      waiting_.erase(waiting_.begin() + static_cast<std::ptrdiff_t>(at));
    } else {
      ++at;
    }
  }
  return batch;
}

double CompilePool::time_limit(const Batch& batch) const {
  if (stated_limit_) return *stated_limit_;
  if (requests_.at(batch.front()).priority != Priority::normal) return 600;
  return std::max(30.0, 50 * slowest_first_seconds_);
}

void CompilePool::on_message(Process& process, const std::string& bytes) {
  CompilerMessage message = decode_compiler_message(bytes);
  const Batch batch = std::exchange(process.batch, {});
  const double seconds = process.since_sent.seconds();
  if (const auto* failure = std::get_if<CompilerFailure>(&message))
    throw Error(failure->exit_status, failure->message);

  if (const auto* toolkit = std::get_if<Toolkit>(&message)) {
    nvrtc_ = *toolkit;
    process.has_started = true;
    failed_starts_ = 0;
    dispatch();
    return;
  }
  seconds_on_programs_ += seconds;
  std::vector<Compiled> results;
  std::optional<OpenedFiles> files;
  if (auto* built = std::get_if<Built>(&message)) {
    files = std::move(built->files);
    results = unpack(batch, std::move(*built), seconds);
  } else if (auto& rejected = std::get<Rejected>(message); batch.size() == 1) {
    files = std::move(rejected.files);
    results.push_back(rejection(rejected.log));
    results.back().may_pass = !files;
    results.back().blames_options |= rejected.blames_options;
  } else {
    // Split the batch to find the program that failed. Giving each idle process a part saves rounds if the
    // source is slow to parse.
    split(batch, std::clamp<size_t>(waiting_.empty() ? idle_processes() : 2, 2, batch.size()));
  }
  const std::shared_ptr<const Inputs> inputs = files ? hasher_.inputs_of(*files, process.sent_at) : nullptr;
  dispatch();
  programs_compiled_ += results.size();
  for (size_t i = 0; i < results.size(); ++i) {
    results[i].inputs = inputs;
    // A failure of the default or the reference is not cached: a broken installation may have caused it, and
    // the key would not change once that is repaired.
    const Priority priority = requests_.at(batch[i]).priority;
    const bool is_cacheable = results[i].is_ok() ? priority != Priority::with_ptx
                                                 : priority == Priority::normal && !results[i].blames_options;
    if (inputs && is_cacheable) cache_.store(batch[i], results[i]);
    finish(batch[i], std::move(results[i]));
  }
}

std::vector<Compiled> CompilePool::unpack(const Batch& batch, Built built, double seconds) {
  const CompileCost cost = estimate_cost(batch.size(), seconds, built.assembler_seconds);
  learn_cost(requests_.at(batch.front()), batch.size(), cost);
  const auto binary = std::make_shared<const Binary>(
      Binary{hash_of(built.cubin), std::move(built.cubin), std::move(built.ptx)});
  std::vector<Compiled> results;
  auto next = built.kernels.begin();
  for (const std::string& key : batch) {
    const Program& program = requests_.at(key).program;
    costs_.observe(program, seconds / static_cast<double>(batch.size()));
    const auto first = std::exchange(next, next + std::ssize(program.kernels));
    results.push_back({.kernels = {first, next}, .binary = binary, .cost = cost});
  }
  return results;
}

void CompilePool::learn_cost(const Request& pending, size_t programs, const CompileCost& cost) {
  if (cost.program_seconds == 0) return;
  if (pending.priority != Priority::normal)
    slowest_first_seconds_ = std::max(slowest_first_seconds_, cost.parse_seconds + cost.program_seconds);
  if (pending.program.is_variant) sizers_[pending.program.unit.compiler].observe(programs, cost);
}

void CompilePool::on_end(Process& process, const Ending& ending) {
  const Batch batch = process.batch;
  const std::string output = process.child->take_output();
  if (!process.has_started && ++failed_starts_ > static_cast<int>(most_processes_) + 2) {
    throw MachineError(fmt::format("the compiler {} at its start; is the CUDA toolkit installed?\n{}",
                                   ending.text(), output));
  }
  processes_.remove_if([&](const Process& other) { return &other == &process; });

  if (batch.size() > 1) {
    split(batch, batch.size());
  } else if (batch.size() == 1 && (ending.timed_out || ending.signal == SIGPROF)) {
    finish(batch[0],
           {.status = Status::timeout,
            .cause = fmt::format("compiling took over {:.0f} s; `measure.compile_timeout` sets the limit",
                                 time_limit(batch))});
  } else if (batch.size() == 1 && ++requests_.at(batch[0]).compiler_deaths < 2) {
    // Try once more, since something else may have killed it, such as a lack of memory.
    fixed_batches_.push_back(batch);
  } else if (batch.size() == 1) {
    finish(batch[0], {.status = Status::compile_error,
                      .cause = "the compiler " + ending.text(),
                      .log = output,
                      .may_pass = ending.signal == SIGKILL});
  }
  dispatch();
}

void CompilePool::split(const Batch& batch, size_t parts) {
  const auto cut = [&](size_t part) {
    return batch.begin() + static_cast<std::ptrdiff_t>(batch.size() * part / parts);
  };
  for (size_t part = 0; part < parts; ++part) fixed_batches_.emplace_back(cut(part), cut(part + 1));
}

void CompilePool::finish(const std::string& key, Compiled compiled) {
  const Result result = std::make_shared<const Compiled>(std::move(compiled));
  recent_[key] = result;
  recent_order_.push_back(key);
  if (recent_order_.size() > programs_kept_in_memory) {
    recent_.erase(recent_order_.front());
    recent_order_.pop_front();
  }
  const auto pending = requests_.extract(key);
  for (const Callback& done : pending.mapped().callbacks) done(result);
}

}  // namespace autotune
