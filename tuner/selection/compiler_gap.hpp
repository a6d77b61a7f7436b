// NVRTC's and nvcc's code for one variant can differ in time: that is its gap. The gaps of the variants that
// were measured with both say which of the others could win once nvcc compiles them.
#pragma once

#include <set>
#include <vector>

#include "selection/result_table.hpp"

namespace autotune {

/// Verdict::compiler_gap, for one variant at one size.
float gap_between(const Verdict& by_nvrtc, const Verdict& by_nvcc);

/// How far NVRTC's and nvcc's code have been seen to differ.
struct CompilerGaps {
  std::vector<double> by_size;          ///< the widest in time
  bool has_nvrtc_only_failure = false;  ///< a variant that failed under NVRTC works under nvcc
};

CompilerGaps gaps_on(const ResultTable& result_table, size_t sizes);

/// Whether any of the variant's verdicts is NVRTC's, unless nvcc's code has failed already.
bool awaits_nvcc(const ResultTable::VariantResults& measured);

/// Variants that show the gap outside the leaders: a few of the right ones, the same in every run, and one
/// for each kind of failure.
std::set<Config> sample_for_nvcc(const ResultTable& result_table);

/// The variants that nvcc has yet to compile, and that could be the fastest at some size if their gap were
/// the widest seen there. If any variant has failed only under NVRTC, they include all that failed.
std::set<Config> contenders_for_nvcc(const ResultTable& result_table, size_t sizes);

}  // namespace autotune
