// Stands in for autotune-worker where there is no GPU. A test's space is its script: the kernel's last two
// arguments say how long a launch takes, in nanoseconds, and how it fails. The environment scripts the
// machine.
#include <unistd.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <random>
#include <thread>

#include "base/files.hpp"
#include "cli/scripted_faults.hpp"
#include "worker/backend.hpp"

namespace autotune::testing {
namespace {

std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

size_t ordinal = 0;

std::vector<std::string> listed(const char* name) {
  std::vector<std::string> items;
  return boost::split(items, setting(name), boost::is_any_of(","));
}

double slowdown() {
  return setting("SCRIPTED_SLOWDOWNS").empty() ? 1 : std::stod(listed("SCRIPTED_SLOWDOWNS").at(ordinal));
}

int64_t scalar_from_end(const Launch& launch, size_t place) {
  const std::vector<KernelArgument>& arguments = launch.calls.front().arguments;
  int64_t value = 0;
  std::memcpy(&value, arguments.at(arguments.size() - place).bytes.data(), sizeof value);
  return value;
}

Fault fault_of(const Launch& launch) { return static_cast<Fault>(scalar_from_end(launch, 1)); }

/// Counts measurements across workers and runs, by a byte each in a file.
int64_t count_measurement() {
  const std::string path = setting("SCRIPTED_COUNT");
  std::ofstream(path, std::ios::app) << '.';
  return static_cast<int64_t>(fs::file_size(path));
}

bool is_within(int64_t number, const char* from, const char* to) {
  return number >= std::stoll(setting(from, "1")) && number <= std::stoll(setting(to, "0"));
}

class ScriptedBackend : public WorkerBackend {
 public:
  void add(AddBinary binary) override { binaries_[binary.id] = std::move(binary.cubin); }
  void add(AddWorkload workload) override { workloads_[workload.id] = std::move(workload.workload); }
  void forget(const std::string& id) override {
    binaries_.erase(id);
    workloads_.erase(id);
  }

  Measured measure(const Measure& request, const Announce& announce) override {
    const KernelRef& kernel = request.launch.calls.front().kernel;
    if (binaries_.at(kernel.binary).find(kernel.symbol) == std::string::npos)
      throw std::runtime_error("no such kernel");
    const Workload& workload = workloads_.at(request.workload);
    if (request.sampling.purpose == Purpose::survey) {
      return {{.ceilings = {.gb_per_s = 1000, .gflop_per_s = 10'000, .launch_us = 2}}};
    }
    if (request.sampling.purpose == Purpose::blind_spots)
      return {{.passes_untouched = setting("SCRIPTED_BLIND") == "1"}};
    const int64_t number = count_measurement();
    const Fault of_reference = workload.reference ? fault_of(*workload.reference) : Fault::none;
    if (of_reference == Fault::as_reference || of_reference == Fault::also_as_reference) {
      return {{.status = Status::out_of_bounds, .cause = "scripted reference", .setup_failed = true}};
    }
    announce({1});
    if (std::to_string(number) == setting("SCRIPTED_SIGNAL_AT")) {
      kill(setting("SCRIPTED_VICTIM") == "worker" ? getpid() : getppid(),
           std::stoi(setting("SCRIPTED_SIGNAL")));
    }

    const bool is_stuck = is_within(number, "SCRIPTED_STUCK_FROM", "SCRIPTED_STUCK_TO");
    if (const auto failed = act_out(is_stuck ? Fault::hang : fault_of(request.launch), request))
      return *failed;
    Outcome outcome =
        success(request, workload, is_within(number, "SCRIPTED_DISTURBED_FROM", "SCRIPTED_DISTURBED_TO"));
    if (is_within(number, "SCRIPTED_STRAY_FROM", "SCRIPTED_STRAY_TO")) {
      for (double& sample_us : outcome.samples_us) sample_us *= 2;
    }
    return {outcome};
  }

 private:
  static Measured failure(Status status) { return {{.status = status, .cause = "scripted"}}; }
  static Measured illegal_access() { return {failure(Status::crash).outcome, true}; }

  std::optional<Measured> act_out(Fault fault, const Measure& request) const {
    const Position& position = request.launch.allocations.front().position;
    switch (fault) {
      case Fault::wrong:
        return failure(Status::wrong_result);
      case Fault::differs:
        if (workloads_.at(request.workload).reference) return failure(Status::wrong_result);
        break;
      case Fault::out_of_bounds:
      case Fault::also_as_reference:
        return failure(Status::out_of_bounds);
      case Fault::refused:
        return failure(Status::over_limit);
      case Fault::illegal_access:
        return illegal_access();
      case Fault::hang:
        std::this_thread::sleep_for(std::chrono::seconds(20));
        break;
      case Fault::kills_worker:
        std::raise(SIGSEGV);
        break;
      case Fault::race:
        if (request.sampling.check_every_launch) return failure(Status::wrong_result);
        break;
      case Fault::wrong_if_marked:
        if (is_marked(request.launch)) return failure(Status::wrong_result);
        break;
      case Fault::refused_under_a_tool:
        if (request.sampling.purpose == Purpose::plain) return failure(Status::over_limit);
        break;
      case Fault::wrong_under_stress:
        if (request.sampling.purpose == Purpose::stress) return failure(Status::wrong_result);
        break;
      case Fault::loads_vectors:
        if (position.alignment % 16 != 0) return illegal_access();
        break;
      case Fault::reads_past_the_end:
        if (position.edge == Position::Edge::end) return illegal_access();
        break;
      case Fault::needs_own_scratch:
        if (request.after && fault_of(request.after->launch) != Fault::needs_own_scratch)
          return failure(Status::wrong_result);
        break;
      case Fault::needs_new_scratch:
        if (request.after) return failure(Status::wrong_result);
        break;
      case Fault::needs_own_variables:
        if (request.after && fault_of(request.after->launch) != fault &&
            request.after->launch.calls.front().kernel.binary == request.launch.calls.front().kernel.binary)
          return failure(Status::wrong_result);
        break;
      case Fault::no_room_to_move:
        if (position != Position{})
          return Measured{{.status = Status::over_limit, .cause = "no room", .out_of_memory = true}};
        break;
      default:
        break;
    }
    return std::nullopt;
  }

  bool is_marked(const Launch& launch) const {
    return binaries_.at(launch.calls.front().kernel.binary).find("scripted_mark") != std::string::npos;
  }

  Outcome success(const Measure& request, const Workload& workload, bool is_disturbed) {
    const Sampling& sampling = request.sampling;
    const bool is_slowed = fault_of(request.launch) == Fault::slow_if_marked && is_marked(request.launch);
    const double time_us =
        static_cast<double>(scalar_from_end(request.launch, 2)) / 1e3 * slowdown() * (is_slowed ? 2 : 1);
    const bool is_dropped = sampling.give_up_us > 0 && time_us > sampling.give_up_us;
    Outcome outcome{.output_hash = request.launch.calls.front().kernel.symbol,
                    .unwritten = std::vector<int64_t>(workload.buffers.size())};
    const double noise = std::stod(setting("SCRIPTED_NOISE", "0"));
    for (int i = 0; i < (is_dropped ? 1 : std::max(1, sampling.samples)); ++i) {
      // A disturbance turns the order upside down.
      outcome.samples_us.push_back((is_disturbed ? 1000 / time_us : time_us) *
                                   (1 + noise * normal_(random_)));
    }
    outcome.run_seconds = time_us / 1e6;
    if (is_disturbed && sampling.timed) outcome.disturbance = "another process is using the GPU";
    return outcome;
  }

  std::map<std::string, std::string> binaries_;
  std::map<std::string, Workload> workloads_;
  std::mt19937_64 random_{std::stoull(setting("SCRIPTED_SEED", "1"))};
  std::normal_distribution<double> normal_;
};

GpuInfo scripted_gpu_info() {
  GpuInfo gpu_info{typical_device(90), setting("SCRIPTED_CARD", "GPU-scripted"),
                   setting("SCRIPTED_DRIVER", "1.0")};
  gpu_info.device.name = setting("SCRIPTED_GPU", "Scripted GPU");
  gpu_info.memory_bytes = std::stoll(setting("SCRIPTED_MEMORY", "0"));
  if (setting("SCRIPTED_DEVICES").empty()) return gpu_info;
  const std::vector<std::string> names = listed("SCRIPTED_DEVICES");
  if (ordinal >= names.size()) throw std::runtime_error("there is no such device");
  gpu_info.device.name = names[ordinal];
  gpu_info.card += std::to_string(ordinal);
  gpu_info.device_count = static_cast<int>(names.size());
  return gpu_info;
}

}  // namespace
}  // namespace autotune::testing

int main(int count, char** words) {
  using namespace autotune::testing;
  ordinal = count > 1 ? std::stoi(words[1]) : 0;
  const auto open = [] { return std::make_unique<ScriptedBackend>(); };
  return count > 2 ? autotune::run_saved_requests(words[2], open) : autotune::serve(scripted_gpu_info, open);
}
