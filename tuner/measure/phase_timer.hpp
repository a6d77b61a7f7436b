#pragma once

#include <string>
#include <vector>

#include "base/stopwatch.hpp"
#include "compile/pool.hpp"
#include "worker/supervisor.hpp"

namespace autotune {

/// The time of a phase, and how much of it the compilers and the GPU were busy.
struct TimeSpent {
  double seconds = 0;
  double compilers_seconds = 0;  ///< in which a compiler had work, on average over the pool
  double gpu_seconds = 0;        ///< in which the GPU worker was at work

  TimeSpent& operator+=(const TimeSpent& other);
};

struct Phase {
  std::string name;
  TimeSpent spent;
};

/// Divides all of a command's time among its phases, beginning with "start".
class PhaseTimer {
 public:
  PhaseTimer(const CompilePool& compilers, const Supervisor& gpu) : compilers_(compilers), gpu_(gpu) {}

  /// A phase that comes again adds to its earlier time.
  void enter(const std::string& phase);
  /// The phases since the last call, in the order that they first began.
  std::vector<Phase> take_phases();

 private:
  const CompilePool& compilers_;
  const Supervisor& gpu_;
  Stopwatch stopwatch_;
  TimeSpent counted_;
  std::string current_ = "start";
  std::vector<Phase> phases_;
};

}  // namespace autotune
