#pragma once

#include <string>

#include "trial/outcome.hpp"
#include "trial/settings.hpp"

namespace autotune {

/// Why a winner takes the time that it does. A 0 stands for what is not known.
struct Insight {
  Ceilings ceilings;
  double bytes = 0;
  bool bytes_are_assumed = false;  ///< from the buffers' sizes, as the space states none
  double flops = 0;
  bool is_fp32 = true;  ///< false where the buffers' types suggest that another arithmetic ceiling applies

  // Of several kernels, these are of the one with the most threads.
  double occupancy = 0;  ///< the share of the GPU's warp slots that the launch fills
  std::string occupancy_limit;
  int registers = 0;
  int spill_bytes = 0;
  int calculator_block = 0;       ///< the threads per block that CUDA's occupancy calculator suggests
  double calculator_time_us = 0;  ///< of the nearest valid variant with such a block

  Settings beyond_edges;  ///< the next values past those ranges at whose edge the winner sits

  /// False if the GPU could not be surveyed.
  bool is_known() const { return !occupancy_limit.empty(); }
};

void fields_of(Insight& insight, const auto& field) {
  field("peak_gb_per_s", insight.ceilings.gb_per_s);
  field("peak_gflop_per_s", insight.ceilings.gflop_per_s);
  field("launch_us", insight.ceilings.launch_us);
  field("bytes", insight.bytes);
  field("bytes_are_assumed", insight.bytes_are_assumed);
  field("flops", insight.flops);
  field("is_fp32", insight.is_fp32);
  field("occupancy", insight.occupancy);
  field("occupancy_limit", insight.occupancy_limit);
  field("registers", insight.registers);
  field("spill_bytes", insight.spill_bytes);
  field("calculator_block", insight.calculator_block);
  field("calculator_time_us", insight.calculator_time_us);
  field("beyond_edges", insight.beyond_edges);
}

}  // namespace autotune
