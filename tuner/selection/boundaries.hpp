#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "space/space.hpp"

namespace autotune {

/// The sizes that one row serves: `from` <= size < `below` in each dimension, where given.
struct Box {
  std::vector<std::optional<int64_t>> from;
  std::vector<std::optional<int64_t>> below;
};

/// Which of two rows was faster at a size between theirs.
struct Comparison {
  Size size;        ///< where it took place
  bool lower_wins;  ///< the row of the smaller tuned size
};

/// Compares the rows of two tuned sizes at or near a size between them. Nothing for a tie, or if it cannot be
/// done.
using CompareAtSize =
    std::function<std::optional<Comparison>(size_t lower, size_t upper, const Size& between)>;

/// A box around each tuned size. Together they cover all sizes once. Where neighbours have different rows,
/// `compare` is called until the size at which one overtakes the other is known well enough. `earlier` may
/// have the box that a size had with the same row: a boundary between two such stays where it was. Sizes are
/// split by `first_axis` where they differ in it, and else by the dimension with the most values.
std::vector<Box> place_boundaries(const std::vector<Size>& sizes, const std::vector<Config>& rows,
                                  const CompareAtSize& compare,
                                  const std::vector<std::optional<Box>>& earlier = {},
                                  std::optional<size_t> first_axis = {});

}  // namespace autotune
