#pragma once

namespace autotune {

/// Why a winner is as fast as it is.
struct Insight {};

void fields_of(Insight& /*insight*/, const auto& /*field*/) {}

}  // namespace autotune
