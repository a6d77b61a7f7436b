// Sizes that nobody tuned, but that the header will hand to a winner.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "space/space.hpp"

namespace autotune {

using SizeTest = std::function<bool(const Size&)>;

/// An allowed size near `target`, other than `start`, which must be allowed itself.
std::optional<Size> allowed_size_near(const Size& start, const Size& target, const SizeTest& is_allowed);

/// Allowed sizes just below and above a tuned one that are as ragged as they can be, and tiny ones.
std::set<Size> ragged_and_tiny_sizes(const Size& tuned, const SizeTest& is_allowed);

}  // namespace autotune
