#include "gpu/cuda_backend.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "gpu/blind_spots.hpp"
#include "gpu/ceilings.hpp"
#include "gpu/plain_launch.hpp"
#include "gpu/sampler.hpp"
#include "gpu/stress.hpp"

namespace autotune {
namespace {

std::string out_of_memory(const Workload& workload, const Launch& launch) {
  const auto mebibytes = [](double bytes) { return fmt::format("{:.0f} MiB", std::ceil(bytes / (1 << 20))); };
  std::string sizes;
  double total = 0;
  for (size_t i = 0; i < workload.buffers.size(); ++i) {
    const Buffer& buffer = workload.buffers[i];
    const double bytes = static_cast<double>(launch.allocations.at(i).count) * traits_of(buffer.type).bytes;
    total += bytes * (workload.is_uncompared() ? 1 : copies_to_compare(buffer.role));
    sizes += fmt::format("{}'{}' {}", sizes.empty() ? "" : ", ", buffer.name, mebibytes(bytes));
  }
  size_t free = 0;
  size_t capacity = 0;
  DRIVER(cuMemGetInfo, &free, &capacity);
  return fmt::format(
      "the buffers do not fit the GPU: {}; with the copies for checking they need {}, "
      "and {} of the GPU's {} are free",
      sizes, mebibytes(total), mebibytes(static_cast<double>(free)),
      mebibytes(static_cast<double>(capacity)));
}

}  // namespace

CudaBackend::CudaBackend(int ordinal, const GpuInfo& gpu)
    : device_(gpu.device),
      stream_(ordinal, gpu.device),
      timer_(stream_, gpu.device),
      runs_(gpu.device, [this](const Problem& kept) { return release_problems_but(&kept); }),
      watch_(stream_, gpu.card) {}

void CudaBackend::add(AddBinary binary) { modules_.add(binary.id, std::move(binary.cubin)); }

void CudaBackend::add(AddWorkload workload) { entries_[workload.id] = {std::move(workload.workload)}; }

void CudaBackend::forget(const std::string& id) {
  entries_.erase(id);
  modules_.forget(id);
}

Measured CudaBackend::measure(const Measure& request, const Announce& announce) {
  Entry& entry = entries_.at(request.workload);
  Progress progress;
  while (true) {
    progress.is_set_up = false;
    const auto failure = [&](Status status, const std::string& cause) {
      return Outcome{.status = status, .cause = cause, .setup_failed = !progress.is_set_up};
    };
    try {
      try {
        return {measure_on(entry, request, announce, progress)};
      } catch (const KernelFailure& error) {
        recover(entry, request.launch);
        return {failure(error.status(), error.what())};
      }
    } catch (const DriverError& error) {
      if (error.is_kernel_fault()) {
        return {failure(error.code() == CUDA_ERROR_LAUNCH_TIMEOUT ? Status::timeout : Status::crash,
                        error.cause()),
                true};
      }
      if (!error.is_out_of_memory()) throw;
      entry.problem = nullptr;
      if (release_problems_but(nullptr) || runs_.release_copies()) continue;
      runs_.forget_copies();  // so that the next variant gets some again
      Outcome outcome = failure(Status::over_limit, out_of_memory(entry.workload, request.launch));
      outcome.out_of_memory = true;
      return {outcome};
    }
  }
}

Problem& CudaBackend::problem_of(Entry& entry) {
  if (!entry.problem) {
    const Stopwatch setting_up;
    entry.problem = std::make_unique<Problem>(stream_, modules_, entry.workload);
    entry.setup_seconds = setting_up.seconds();
    // Copies may hold addresses that a `setup` stored in the buffers that these replace.
    if (!entry.workload.setup.empty()) runs_.forget_copies();
  }
  return *entry.problem;
}

ScratchCopy CudaBackend::run_predecessor(const Predecessor& predecessor) {
  Problem& problem = problem_of(entries_.at(predecessor.workload));
  const auto reset_variables = [&] {
    stream_.synchronize();
    modules_.unload(predecessor.launch);
  };
  reset_variables();
  problem.run(problem.bind_launch(predecessor.launch), poisons[0]);
  if (!predecessor.leaves_variables) reset_variables();
  return problem.buffers().copy_scratch(predecessor.scratch);
}

Outcome CudaBackend::measure_on(Entry& entry, const Measure& request, const Announce& announce,
                                Progress& progress) {
  const Purpose purpose = request.sampling.purpose;
  if (purpose == Purpose::survey) {
    progress.is_set_up = true;
    return survey(entry.workload);
  }
  if (purpose == Purpose::plain) {
    launch_plainly(stream_, modules_, entry.workload, request.launch, [&](const Running& running) {
      progress.is_set_up = true;
      announce(running);
    });
    return {};
  }
  if (!progress.scratch) progress.scratch = request.after ? run_predecessor(*request.after) : ScratchCopy();
  Problem& problem = problem_of(entry);
  if (purpose != Purpose::measure) problem.prepare_other_draws();
  // This comes before `is_set_up` is set: only the checker runs here, on unwritten outputs, so a crash must
  // not be attributed to the variant.
  if (purpose == Purpose::blind_spots) return find_blind_spots(problem, request.launch);
  progress.is_set_up = true;
  if (purpose == Purpose::stress) {
    stress_variant(problem, request.launch, announce);
    return {};
  }
  const Stopwatch running;
  bool is_repeated = false;
  const auto starting_state = [&]() -> const ScratchCopy& {
    // The attempt before has overwritten what the predecessor left in `__device__` variables.
    if (std::exchange(is_repeated, true) && request.after && request.after->leaves_variables)
      progress.scratch = run_predecessor(*request.after);
    return *progress.scratch;
  };
  Outcome outcome = sample_variant(timer_, runs_, problem, request, starting_state, announce);
  outcome.run_seconds = running.seconds();
  if (request.sampling.timed) outcome.disturbance = disturbance(request.sampling.probe);
  outcome.setup_seconds = entry.setup_seconds;
  for (const Expectation& expected : problem.draw().results) {
    outcome.unwritten.push_back(expected.unwritten);
    outcome.scales.push_back(std::min(expected.summary.working_scale(),
                                      expected.rule.is_update ? expected.summary.change_rms : HUGE_VAL));
  }
  return outcome;
}

std::string CudaBackend::disturbance(bool looks_now) {
  std::string found = watch_.current(looks_now);
  if (!found.empty()) timer_.forget_overhead();
  return found;
}

Outcome CudaBackend::survey(const Workload& workload) {
  if (!ceilings_) {
    const Ceilings measured = measure_ceilings(stream_, timer_, device_);
    if (disturbance(true).empty()) ceilings_ = measured;
  }
  Outcome outcome{.ceilings = ceilings_.value_or(Ceilings{})};
  if (ceilings_ && workload.back_to_back) outcome.ceilings.launch_us = timer_.overhead().launch_us;
  return outcome;
}

bool CudaBackend::release_problems_but(const Problem* kept) {
  bool released = false;
  for (auto& [id, entry] : entries_) {
    if (entry.problem.get() != kept && std::exchange(entry.problem, nullptr)) released = true;
  }
  return released;
}

/// Resets the buffers and `__device__` variables after a failure, so that the next variant does not fail
/// because of this one.
void CudaBackend::recover(Entry& entry, const Launch& launch) {
  stream_.synchronize();
  modules_.unload(launch);
  runs_.forget_copies();
  if (entry.problem) {
    entry.problem->restore();
  } else if (entry.workload.reference) {
    modules_.unload(*entry.workload.reference);
  }
}

}  // namespace autotune
