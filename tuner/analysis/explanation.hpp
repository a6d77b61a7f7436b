#pragma once

#include <string>
#include <vector>

#include "trial/insight.hpp"

namespace autotune {

/// An Insight in words, the same for the terminal and the report.
struct Explanation {
  struct Metric {
    std::string name;
    std::string text;  ///< "-" if it is not known
  };
  std::vector<Metric> figures;     ///< the same names for every winner
  std::string verdict;             ///< one sentence: what bounds it, and what is left to do
  std::string edges;               ///< a sentence on the ranges that end at the winner's value, if any
  std::vector<std::string> notes;  ///< the ceilings, and what was assumed or is missing
};

Explanation explain(const Insight& insight, double time_us);

}  // namespace autotune
