// Sizes that nobody tuned, but that the header will hand to a winner.
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "selection/target.hpp"
#include "space/shapes.hpp"

namespace autotune {

/// Whether results come from files, which belong to the size that they were made for.
bool has_expected_files(const Space& space);

/// Whether the variant may be run at a size that is not tuned, and its results be judged.
bool can_check(const Target& target, const Config& config, const Size& size);

/// An allowed size near `target`, other than `start`, which must be allowed itself.
std::optional<Size> allowed_size_near(const Size& start, const Size& target, const SizeTest& is_allowed);

/// Allowed sizes just below and above a tuned one that fill no tile evenly, and sizes of a few elements.
std::set<Size> ragged_and_tiny_sizes(const Size& tuned, const SizeTest& is_allowed);

/// Small sizes that reach the fast paths which kernels keep for aligned extents, and still leave a partial
/// tile there. Each extent is in turn an odd multiple of 1, 2, 4, 8, 16 and 32: once with the other extents
/// powers of two, and once with them all so. Each is also 1 alone.
std::set<Size> partly_aligned_sizes(const Size& tuned, const SizeTest& is_allowed);

/// An allowed size with this extent in one dimension, and a little over one warp in the others.
std::optional<Size> thin_size(const Size& tuned, size_t dimension, int64_t extent,
                              const SizeTest& is_allowed);

/// Sizes that are long in one dimension and short in the others. They have every number of tiles, to within a
/// factor of two, up to the tuned extent. Where the constraints bound a dimension, they include that bound.
std::set<Size> graded_sizes(const Size& tuned, const SizeTest& is_allowed);

/// One for each dimension, in which it has enough for several tiles, and next to nothing in the others. They
/// are small enough for a sanitizer.
std::set<Size> narrow_sizes(const Size& tuned, const SizeTest& is_allowed);

/// The partly aligned, the graded and the narrow sizes, the small ones among the ragged and tiny, and the
/// space's `verify.sizes`: smallest first, and without the tuned ones.
std::vector<Size> sizes_for_rows(const Space& space, const Size& tuned, const SizeTest& is_allowed);

}  // namespace autotune
