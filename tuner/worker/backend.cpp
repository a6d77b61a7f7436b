#include "worker/backend.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/busy_clock.hpp"
#include "base/files.hpp"
#include "base/frame.hpp"
#include "base/overloaded.hpp"
#include "worker/watcher.hpp"

namespace autotune {

namespace {

/// Returns false if the request is to quit.
bool handle_request(WorkerBackend& backend, const std::string& message,
                    const std::function<void(const Measure&)>& measure) {
  bool goes_on = true;
  std::visit(
      Overloaded{[&](AddBinary binary) { backend.add(std::move(binary)); },
                 [&](AddWorkload workload) { backend.add(std::move(workload)); },
                 [&](const Forget& request) { backend.forget(request.id); },
                 [&](const Measure& request) { measure(request); }, [&](Quit /*quit*/) { goes_on = false; }},
      decode_request(message));
  return goes_on;
}

}  // namespace

int run_saved_requests(const std::string& file,
                       const std::function<std::unique_ptr<WorkerBackend>()>& open) try {
  alarm(saved_requests_seconds);
  FrameReader requests;
  requests.append(read_file(file));
  const std::unique_ptr<WorkerBackend> backend = open();
  bool has_run_all = true;
  while (const std::optional<std::string> message = requests.next()) {
    handle_request(*backend, *message, [&](const Measure& request) {
      const Measured measured = backend->measure(request, [](const Running& /*running*/) {});
      if (measured.worker_is_lost) std::_Exit(EXIT_FAILURE);
      has_run_all &= measured.outcome.status == Status::ok;
    });
  }
  // A sanitizer finds no fault in a kernel that was never launched, as when the GPU was out of memory.
  if (!has_run_all) return EXIT_FAILURE;
  std::puts(std::string(saved_requests_are_done).c_str());
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

int serve(const std::function<GpuInfo()>& describe_gpu,
          const std::function<std::unique_ptr<WorkerBackend>()>& open) try {
  Parent parent;
  const auto reply = [](const WorkerReply& message) { Parent::send(encode_reply(message)); };
  try {
    GpuInfo gpu_info = describe_gpu();
    gpu_info.tool = watching_tool();
    reply(gpu_info);
    const std::unique_ptr<WorkerBackend> backend = open();
    BusyClock busy;
    const auto measure = [&](const Measure& request) {
      Measured measured = backend->measure(request, reply);
      measured.busy_seconds = std::exchange(busy, {}).seconds();
      std::fflush(nullptr);  // what the kernel printed
      reply(measured);
      if (measured.worker_is_lost) std::_Exit(EXIT_FAILURE);
    };
    bool is_wanted = true;
    while (const auto message = is_wanted ? parent.receive() : std::nullopt) {
      busy.set_busy(1);
      is_wanted = handle_request(*backend, *message, measure);
      busy.set_busy(0);
    }
  } catch (const std::exception& error) {
    reply(WorkerFailure{error.what()});
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

}  // namespace autotune
