#include "gpu/timer.hpp"

#include <atomic>

#include "base/stopwatch.hpp"
#include "trial/statistics.hpp"

namespace autotune {

Timer::Timer(const Stream& stream, const Device& device)
    : stream_(stream), zeros_(stream.ordinal(), 2 * device.l2_bytes), gate_(1) {
  *gate_.get() = gates_opened_;
  stream.run_over("fill_pattern", zeros_.data(), uint64_t{0});
}

Timer::Gate::Gate(Timer& timer) : timer_(timer) {
  DRIVER(cuStreamWaitValue32, timer.stream_.handle(), timer.gate_.device_address(), timer.gates_opened_ + 1,
         CU_STREAM_WAIT_VALUE_GEQ);
}

Timer::Gate::~Gate() { std::atomic_ref(*timer_.gate_.get()).store(++timer_.gates_opened_); }

void Timer::evict_l2() const { stream_.run_over("evict", zeros_.data()); }

CUevent Timer::next_event() {
  if (events_used_ == events_.size()) {
    CUevent event = nullptr;
    DRIVER(cuEventCreate, &event, CU_EVENT_DEFAULT);
    events_.emplace_back(event, DRIVER_FUNCTION(cuEventDestroy));
  }
  return events_[events_used_++].get();
}

double Timer::time(const std::function<void()>& queue) {
  CUevent start = next_event();
  CUevent stop = next_event();
  const Stopwatch queueing;
  DRIVER(cuEventRecord, start, stream_.handle());
  queue();
  DRIVER(cuEventRecord, stop, stream_.handle());
  return queueing.seconds() * 1e6;
}

std::vector<double> Timer::take_samples() {
  std::vector<double> samples_us;
  for (size_t i = 0; i < events_used_; i += 2) {
    float milliseconds = 0;
    DRIVER(cuEventElapsedTime, &milliseconds, events_[i].get(), events_[i + 1].get());
    samples_us.push_back(milliseconds * 1e3);
  }
  discard_samples();
  return samples_us;
}

std::vector<double> Timer::gated_samples(int samples, const std::function<void()>& queue) {
  queue();
  stream_.synchronize();
  discard_samples();
  {
    const Gate gate(*this);
    for (int i = 0; i < samples; ++i) time(queue);
  }
  stream_.synchronize();
  return take_samples();
}

const Timer::Overhead& Timer::overhead() {
  if (overhead_) return *overhead_;
  const auto do_nothing = [&] { stream_.run("do_nothing", 0); };
  const auto graph_us = [&](int launches) {
    const Owned<CUgraphExec> graph = stream_.graph_of([&] {
      for (int i = 0; i < launches; ++i) do_nothing();
    });
    return estimate(gated_samples(10, [&] { stream_.launch(graph.get()); })).time_us;
  };
  constexpr int few = 4;
  constexpr int many = 16;
  const double few_us = graph_us(few);
  const double launch_us = (graph_us(many) - few_us) / (many - few);
  return overhead_.emplace(Overhead{launch_us, estimate(gated_samples(32, do_nothing)).time_us - launch_us,
                                    few_us - few * launch_us});
}

}  // namespace autotune
