// Messages between `autotune` and a GPU worker. The worker first sends GpuInfo, and then handles
// requests in order. For each Measure it sends Running before each group of the variant's launches, and
// Measured at the end. If the worker dies, the first unanswered Measure caused it: its variant if Running was
// sent, and otherwise its set-up.
#pragma once

#include <string>
#include <variant>

#include "trial/device.hpp"
#include "trial/outcome.hpp"
#include "trial/workload.hpp"

namespace autotune {

/// Gives the worker machine code, which later requests name by `id`.
struct AddBinary {
  std::string id;
  std::string cubin;
};

/// Gives the worker a workload, which later requests name by `id`.
struct AddWorkload {
  std::string id;
  Workload workload;
};

/// Releases a binary or a workload.
struct Forget {
  std::string id;
};

/// A launch that runs before the measured one, and leaves it the scratch buffers.
struct Predecessor {
  std::string workload;
  Launch launch;
  std::vector<size_t> scratch;  ///< the buffers that are handed on
  bool leaves_variables =
      false;  ///< it also hands on the `__device__` variables of the binary that both are in
};

/// Asks the worker to check and time one variant on a workload.
struct Measure {
  std::string workload;
  Launch launch;
  Sampling sampling;
  std::optional<Predecessor> after{};
};

/// Asks the worker to exit normally.
struct Quit {};

using WorkerRequest = std::variant<AddBinary, AddWorkload, Forget, Measure, Quit>;

/// The worker's first message: the GPU that it has found.
struct GpuInfo {
  Device device;
  std::string card;  ///< the UUID
  std::string driver;
  int device_count = 1;  ///< that the driver shows
  std::string tool{};    ///< the profiler, sanitizer or debugger under which the worker runs, if any
  int64_t memory_bytes = 0;
};

/// Tells how many launches are about to start, so that the supervisor can set their deadline.
struct Running {
  int launches = 0;
  bool with_reference = false;  ///< it runs again too, to judge a doubtful result
};

/// The worker's reply to Measure.
struct Measured {
  Outcome outcome;
  bool worker_is_lost = false;  ///< its context is ruined, and it takes no more requests
  double busy_seconds = 0;      ///< on requests, since the last such reply
};

/// An error of the machine, not of a variant.
struct WorkerFailure {
  std::string message;
};

using WorkerReply = std::variant<GpuInfo, Running, Measured, WorkerFailure>;

// A worker can also take its requests from a file, to run under a tool such as compute-sanitizer. It prints
// this line after the last request, and exits by itself if the replay takes too long.
inline constexpr std::string_view saved_requests_are_done = "autotune-worker: all requests are done";
inline constexpr unsigned saved_requests_seconds = 15;

std::string encode_request(const WorkerRequest& request);
std::string encode_reply(const WorkerReply& reply);

// These throw std::exception for a damaged message. They check the range of every enumerator, and of every
// index into the same message.
WorkerRequest decode_request(std::string_view bytes);
WorkerReply decode_reply(std::string_view bytes);

}  // namespace autotune
