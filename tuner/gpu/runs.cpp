#include "gpu/runs.hpp"

#include <fmt/core.h>

#include "trial/run_length.hpp"

namespace autotune {
namespace {

/// Scratch is shared, as a caller's is. A variable of the kernel's cannot be copied.
bool needs_copies(const Workload& workload, const Launch& launch, size_t buffer) {
  const Role role = workload.buffers[buffer].role;
  const bool is_variable = std::ranges::count(launch.symbols, std::optional(buffer), &Symbol::buffer) > 0;
  return role == Role::inout || (workload.cold_l2 && role != Role::scratch && !is_variable);
}

/// Why a launch might not use the copy of the buffer that it is given. Empty if it would.
std::string obstacle_to_copies(const Workload& workload, const Launch& launch, size_t buffer) {
  const auto points_to_it = [&](const KernelArgument& argument) {
    return std::ranges::count(argument.pointers, buffer, &Pointer::buffer) > 0;
  };
  const Buffer& description = workload.buffers[buffer];
  for (const Symbol& symbol : launch.symbols) {
    if (symbol.buffer == buffer || points_to_it(symbol.value))
      return fmt::format("the kernel reaches '{}' through a `symbol`, of which there is only one",
                         description.name);
  }
  for (const KernelCall& call : workload.setup) {
    if (description.role == Role::inout && std::ranges::any_of(call.arguments, points_to_it))
      return fmt::format("a `setup` kernel may have stored the address of '{}', which is updated in place",
                         description.name);
  }
  return {};
}

}  // namespace

Run::Run(Problem& problem, const Launch& launch, const BufferCopies& copies, int length)
    : stream_(problem.stream()), buffers_(problem.buffers()), copies_(copies), length_(length) {
  for (int number = 0; number <= length; ++number) {
    const std::vector<uint64_t> handles =
        number < length ? copies.handles(buffers_, number) : buffers_.handles();
    std::vector<BoundCall>& calls = launches_.emplace_back();
    for (const KernelCall& call : launch.calls) calls.push_back(problem.modules().bind(call, handles));
  }
  if (length > 1) graph_ = stream_.graph_of([&] { queue_timed_launches(); });
}

void Run::queue(const std::vector<BoundCall>& calls) const {
  for (const BoundCall& call : calls) call.queue(stream_);
}

void Run::queue_timed_launches() const {
  if (graph_) {
    stream_.launch(graph_.get());
  } else {
    for (int number = 1; number <= length_; ++number) queue(launches_[number]);
  }
}

std::unique_ptr<Run> RunMaker::make(Problem& problem, const Measure& request, double launch_us,
                                    std::string& obstacle) {
  if (longest_run_in_time(launch_us) == 0) return nullptr;
  const Workload& workload = problem.workload();
  std::vector<size_t> copied;
  std::pair wanted(request.workload, std::vector<Allocation>());
  int64_t bytes = 0;
  for (size_t buffer = 0; buffer < workload.buffers.size(); ++buffer) {
    if (!needs_copies(workload, request.launch, buffer)) continue;
    obstacle = obstacle_to_copies(workload, request.launch, buffer);
    if (!obstacle.empty()) return nullptr;
    copied.push_back(buffer);
    wanted.second.push_back(request.launch.allocations[buffer]);
    bytes += workload.buffers[buffer].bytes();
  }
  const int most = longest_run_with_copies(bytes, l2_bytes_, workload.cold_l2);
  if (std::exchange(copied_for_, wanted) != wanted) make_copies(problem, request.launch, copied, most);
  if (!copies_) {
    obstacle = "the buffers are too large to copy for each launch";
    return nullptr;
  }
  const auto refused = [&](const std::string& cause) {
    obstacle = fmt::format("the kernel cannot be put in a graph ({})", cause);
    return nullptr;
  };
  try {
    return std::make_unique<Run>(problem, request.launch, *copies_,
                                 std::min(most, longest_run_in_time(launch_us)));
  } catch (const KernelFailure& failure) {
    return refused(failure.what());
  } catch (const DriverError& error) {
    if (error.is_kernel_fault()) throw;
    return refused(error.cause());
  }
}

void RunMaker::make_copies(Problem& problem, const Launch& launch, const std::vector<size_t>& copied,
                           int count) {
  release_copies();
  while (count > 0 && !copies_) {
    try {
      copies_ = std::make_unique<BufferCopies>(problem.stream(), problem.buffers(), copied,
                                               launch.allocations, count);
    } catch (const DriverError& error) {
      if (!error.is_out_of_memory()) throw;
      if (!make_room_(problem)) return;
    }
  }
}

}  // namespace autotune
