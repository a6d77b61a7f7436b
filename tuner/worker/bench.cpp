#include "worker/bench.hpp"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/busy_clock.hpp"
#include "base/frame.hpp"
#include "base/overloaded.hpp"
#include "worker/watcher.hpp"

namespace autotune {

int serve(const std::function<Hello()>& greet, const std::function<std::unique_ptr<Bench>()>& open) try {
  Parent parent;
  const auto reply = [](const WorkerReply& message) { Parent::send(encode_reply(message)); };
  try {
    Hello hello = greet();
    hello.tool = watching_tool();
    reply(hello);
    const std::unique_ptr<Bench> bench = open();
    BusyClock busy;
    const auto measure = [&](const Measure& request) {
      Measured measured = bench->measure(request, reply);
      measured.busy_seconds = std::exchange(busy, {}).seconds();
      std::fflush(nullptr);  // what the kernel printed
      reply(measured);
      if (measured.worker_is_lost) std::_Exit(EXIT_FAILURE);
    };
    bool is_wanted = true;
    while (const auto message = is_wanted ? parent.receive() : std::nullopt) {
      busy.set_busy(1);
      std::visit(Overloaded{[&](AddBinary binary) { bench->add(std::move(binary)); },
                            [&](AddWorkload workload) { bench->add(std::move(workload)); },
                            [&](const Forget& request) { bench->forget(request.id); }, measure,
                            [&](Quit /*quit*/) { is_wanted = false; }},
                 decode_request(*message));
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
