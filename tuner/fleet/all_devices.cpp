// This process holds no CUDA context while its child runs do, and a card has one run at a time, so that GPUs
// in exclusive mode work. Cards are numbered as the driver does, so CUDA_VISIBLE_DEVICES and MIG apply.
#include "fleet/all_devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "records/record.hpp"
#include "worker/supervisor.hpp"

namespace autotune {
namespace {

struct GpuModel {
  Device device;
  std::vector<int> cards;
};

/// The usable cards, by model. `failures` gets a line for each of the others.
std::vector<GpuModel> find_cards(EventLoop& loop, std::vector<std::string>& failures) {
  // The number of cards is only known once a worker has started on one, and the first few may be in use.
  int count = 8;
  std::vector<GpuModel> models;
  for (int card = 0; card < count; ++card) {
    try {
      const GpuInfo gpu_info = Supervisor(loop, card).gpu_info();
      count = static_cast<int>(gpu_info.device_count);
      const auto model = std::ranges::find_if(
          models, [&](const GpuModel& known) { return same_model(known.device, gpu_info.device); });
      (model != models.end() ? *model : models.emplace_back(GpuModel{gpu_info.device})).cards.push_back(card);
    } catch (const MachineError& error) {
      failures.push_back(fmt::format("device {}: {}", card, error.what()));
    }
  }
  if (models.empty()) throw MachineError("no GPU can be used: " + failures.front());
  return models;
}

/// One model's runs: a shard on each card, and then the finals on one.
class ModelTuning {
 public:
  ModelTuning(const TuneCommands& commands, const GpuModel& model, fs::path out, size_t jobs_per_card,
              const FleetMessages& messages)
      : commands_(commands),
        model_(model),
        out_(std::move(out)),
        jobs_per_card_(jobs_per_card),
        messages_(messages) {
    const size_t shards = model.cards.size();
    are_shards_running_ = shards > 1;
    if (!are_shards_running_) start(model.cards.front(), commands.whole(), jobs_per_card);
    for (size_t i = 0; are_shards_running_ && i < shards; ++i) {
      Words words = commands.shard(shards);
      words.insert(words.end(), {"--shard", fmt::format("{}/{}", i + 1, shards)});
      start(model.cards[i], words, jobs_per_card);
    }
  }

  /// Forwards the runs' output, and starts the finals once the shards have ended. Returns whether any work is
  /// left.
  bool advance() {
    bool is_running = false;
    for (Run& run : runs_) {
      is_running |= !run.process.status();
      const std::string errors = run.process.take_errors();
      for (const std::string_view line : lines_of(errors))
        messages_.child_errors(fmt::format("[{}] {}\n", run.card, line));
    }
    if (is_running || runs_.empty()) return is_running;

    std::vector<int> healthy;
    for (Run& run : runs_) {
      const int status = run.process.wait();
      if (!are_shards_running_) messages_.child_output(run.process.output());
      if (status < 3) healthy.push_back(run.card);
      if (status != 0)
        messages_.error(
            fmt::format("the run on device {} ({}) exited {}", run.card, model_.device.name, status));
      status_ = std::max(status_, std::min(status, 3));
    }
    runs_.clear();
    if (!std::exchange(are_shards_running_, false) || healthy.empty()) return false;
    start(healthy.front(), commands_.finals(healthy.size() < model_.cards.size()),
          jobs_per_card_ * model_.cards.size());
    return true;
  }

  int status() const { return status_; }

 private:
  struct Run {
    Run(int on_card, const Words& words) : card(on_card), process(words) {}
    int card;
    Process process;
  };

  void start(int card, Words words, size_t jobs) {
    words.insert(words.end(),
                 {"--out", out_.string(), "--device", std::to_string(card), "--jobs", std::to_string(jobs)});
    runs_.emplace_back(card, words);
  }

  const TuneCommands& commands_;
  const GpuModel& model_;
  fs::path out_;
  size_t jobs_per_card_;
  const FleetMessages& messages_;
  bool are_shards_running_ = false;
  std::list<Run> runs_;
  int status_ = 0;
};

}  // namespace

int tune_on_all_devices(const TuneCommands& commands, const fs::path& out, size_t jobs,
                        const FleetMessages& messages) {
  EventLoop loop;
  std::vector<std::string> failures;
  const std::vector<GpuModel> models = find_cards(loop, failures);
  for (const std::string& failure : failures) messages.error("going on without " + failure);

  size_t cards = 0;
  for (const GpuModel& model : models) cards += model.cards.size();
  std::list<ModelTuning> tunings;
  for (const GpuModel& model : models)
    tunings.emplace_back(commands, model, out, std::max<size_t>(1, jobs / cards), messages);
  for (bool is_busy = true; is_busy;) {
    loop.wait(0.02);
    is_busy = false;
    for (ModelTuning& tuning : tunings) is_busy |= tuning.advance();
  }
  loop.wait(0);  // a Ctrl-C may have ended the runs first

  int status = failures.empty() ? 0 : 3;
  for (const ModelTuning& tuning : tunings) status = std::max(status, tuning.status());
  return status;
}

}  // namespace autotune
