#include "measure/phase_timer.hpp"

#include <algorithm>
#include <utility>

namespace autotune {

TimeSpent& TimeSpent::operator+=(const TimeSpent& other) {
  seconds += other.seconds;
  compilers_seconds += other.compilers_seconds;
  gpu_seconds += other.gpu_seconds;
  return *this;
}

void PhaseTimer::enter(const std::string& phase) {
  const TimeSpent fresh{stopwatch_.seconds() - counted_.seconds,
                        compilers_.average_busy_seconds() - counted_.compilers_seconds,
                        gpu_.busy_seconds() - counted_.gpu_seconds};
  counted_ += fresh;
  const auto known = std::ranges::find(phases_, current_, &Phase::name);
  (known != phases_.end() ? *known : phases_.emplace_back(Phase{current_})).spent += fresh;
  current_ = phase;
}

std::vector<Phase> PhaseTimer::take_phases() {
  enter("start");
  return std::exchange(phases_, {});
}

}  // namespace autotune
