#pragma once

#include <vector>

#include "compile/pool.hpp"
#include "compile/sources.hpp"

namespace autotune {

/// Gets one space's code compiled. It has the pool to itself for as long as it lives.
class Workshop {
 public:
  /// Starts on what the whole space rests on: the default variant, the reference, the set-ups and the
  /// generated fills.
  Workshop(EventLoop& loop, CompilePool& pool, const Space& space, const Device& device,
           const Config& default_config);
  ~Workshop() { pool_.reset(); }
  Workshop(const Workshop&) = delete;
  Workshop& operator=(const Workshop&) = delete;

  /// Waits for that. Throws InputError if it does not compile, or cannot take the space's arguments.
  void require_foundations();
  /// Gives the workload its kernels, and returns the code that they are in.
  std::vector<CompilePool::Result> link(Workload& workload);

  /// A variant that cannot take the space's arguments comes back as a compile error. Call dispatch()
  /// afterwards.
  void request(const Config& config, const CompilePool::Callback& done);
  void dispatch() { pool_.dispatch(); }

  Sources& sources() { return sources_; }

 private:
  EventLoop& loop_;
  CompilePool& pool_;
  const Space& space_;
  Sources sources_;
  size_t foundations_awaited_ = 0;
  CompilePool::Result default_;
  CompilePool::Result reference_;
  std::vector<CompilePool::Result> setups_;
  std::vector<CompilePool::Result> fills_;  ///< by argument
};

/// Names the compiled kernels in the launch's calls.
void link_launch(Launch& launch, const Compiled& compiled);

}  // namespace autotune
