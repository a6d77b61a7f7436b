// Times a variant as a program launches it: in a run of launches, back to back.
#pragma once

#include <memory>

#include "gpu/buffer_copies.hpp"
#include "gpu/problem.hpp"
#include "worker/protocol.hpp"

namespace autotune {

/// A variant's launches for one sample. An untimed one leads in, which brings the code into the caches, and
/// leaves L2 as a launch would. The last one is on the problem's own buffers, where it can be checked.
class Run {
 public:
  Run(Problem& problem, const Launch& launch, const BufferCopies& copies, int length);

  /// How many launches are timed.
  int length() const { return length_; }
  bool is_graph() const { return graph_ != nullptr; }
  /// Call it after Problem::prepare().
  void restore_inouts() const { copies_.restore_inouts(buffers_, length_); }
  void queue_lead_in() const { queue(launches_.front()); }
  void queue_timed_launches() const;

 private:
  void queue(const std::vector<BoundCall>& calls) const;

  const Stream& stream_;
  const Buffers& buffers_;
  const BufferCopies& copies_;
  int length_;
  std::vector<std::vector<BoundCall>> launches_;
  Owned<CUgraphExec> graph_{nullptr, nullptr};
};

/// Makes Runs. To bound the memory, it keeps the copies of only one workload at a time.
class RunMaker {
 public:
  /// Frees the memory of all workloads but this one, and returns whether they had any.
  using MakeRoom = std::function<bool(const Problem&)>;

  RunMaker(const Device& device, MakeRoom make_room)
      : l2_bytes_(device.l2_bytes), make_room_(std::move(make_room)) {}

  /// A run of the request's variant, which must be bound to the problem and took `launch_us` alone. Returns
  /// null if its launches must be timed singly. Unless they are simply long enough, `obstacle` then says why.
  std::unique_ptr<Run> make(Problem& problem, const Measure& request, double launch_us,
                            std::string& obstacle);
  /// Frees the copies, and makes none until another workload comes. Returns whether there were any.
  bool release_copies() { return std::exchange(copies_, nullptr) != nullptr; }
  /// Has the copies made anew when they are next needed, as after a faulty kernel that may have damaged them.
  void forget_copies() { copied_for_ = {}; }

 private:
  void make_copies(Problem& problem, const Launch& launch, const std::vector<size_t>& copied, int count);

  int64_t l2_bytes_;
  MakeRoom make_room_;
  /// The workload, and the allocations of its copied buffers, for which copies were last wanted.
  std::pair<std::string, std::vector<Allocation>> copied_for_;
  std::unique_ptr<BufferCopies> copies_;
};

}  // namespace autotune
