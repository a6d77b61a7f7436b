// Between the coordinator and a GPU worker. The worker says GpuInfo, then takes requests in order. It answers
// each Measure with Running before every stretch of the variant's own launches, and then with Measured. So
// the first unanswered Measure is the one to blame, and whether Running was seen says if its set-up or its
// variant is.
#pragma once

#include <string>
#include <variant>

#include "trial/device.hpp"
#include "trial/outcome.hpp"
#include "trial/workload.hpp"

namespace autotune {

struct AddBinary {
  std::string id;
  std::string cubin;
};

struct AddWorkload {
  std::string id;
  Workload workload;
};

/// Releases a binary or a workload.
struct Forget {
  std::string id;
};

/// A launch that comes first, and leaves its scratch to the one that is measured.
struct Predecessor {
  std::string workload;
  Launch launch;
  std::vector<size_t> scratch;  ///< the buffers that are handed on
};

struct Measure {
  std::string workload;
  Launch launch;
  Sampling sampling;
  std::optional<Predecessor> after{};
};

/// Ends the worker in good order.
struct Quit {};

using WorkerRequest = std::variant<AddBinary, AddWorkload, Forget, Measure, Quit>;

struct GpuInfo {
  Device device;
  std::string card;  ///< the UUID
  std::string driver;
  int device_count = 1;  ///< that the driver shows
  std::string tool{};    ///< the profiler, sanitizer or debugger under which the worker runs, if any
  int64_t memory_bytes = 0;
};

struct Running {
  int launches = 0;
  bool with_reference = false;  ///< it runs again too, to judge a doubtful result
};

struct Measured {
  Outcome outcome;
  bool worker_is_lost = false;  ///< its context is ruined, and it takes no more requests
  double busy_seconds = 0;      ///< on requests, since the last such reply
};

/// The machine cannot do it. No variant is to blame.
struct WorkerFailure {
  std::string message;
};

using WorkerReply = std::variant<GpuInfo, Running, Measured, WorkerFailure>;

// A worker can also replay framed requests from a file, for a tool to watch. It prints this after the last,
// and ends by itself if that takes too long.
inline constexpr std::string_view replay_is_done = "autotune-worker: all requests are done";
inline constexpr unsigned replay_seconds = 15;

std::string encode_request(const WorkerRequest& request);
std::string encode_reply(const WorkerReply& reply);

// These throw std::exception for a damaged message. In one that they return, every enumerator and index that
// the message alone can vouch for is in range.
WorkerRequest decode_request(std::string_view bytes);
WorkerReply decode_reply(std::string_view bytes);

}  // namespace autotune
