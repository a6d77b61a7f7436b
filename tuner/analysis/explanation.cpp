#include "analysis/explanation.hpp"

#include <fmt/core.h>

namespace autotune {
namespace {

enum class Bound : uint8_t { unknown, launch, bandwidth, arithmetic, latency };

/// A winner's shares of the GPU's peak bandwidth and arithmetic rate, and the share of its time that an empty
/// launch takes. They say what limits it.
struct Shares {
  Shares(const Insight& insight, double time_us)
      : bandwidth(share(insight.bytes, insight.ceilings.gb_per_s, time_us)),
        arithmetic(share(insight.flops, insight.ceilings.gflop_per_s, time_us)),
        launch(insight.ceilings.launch_us / time_us) {}

  static double share(double work, double giga_per_second, double time_us) {
    return giga_per_second > 0 ? work / time_us / 1e3 / giga_per_second : 0;
  }

  Bound bound() const {
    // Real kernels also issue loads and compute addresses, so they stop further below the arithmetic ceiling.
    constexpr double near_bandwidth = 0.75;
    constexpr double near_arithmetic = 0.6;
    if (launch >= 0.5) return Bound::launch;
    // No kernel can use the time that its launch takes.
    const double usable = 1 - launch;
    if (bandwidth >= near_bandwidth * usable && bandwidth >= arithmetic) return Bound::bandwidth;
    if (arithmetic >= near_arithmetic * usable) return Bound::arithmetic;
    if (launch >= 1.0 / 3) return Bound::launch;
    return bandwidth > 0 ? Bound::latency : Bound::unknown;
  }

  double bandwidth;
  double arithmetic;
  double launch;
};

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string verdict_on(const Shares& shares) {
  constexpr double beyond_doubt = 1.05;
  const std::string launch =
      shares.launch >= 0.1 ? fmt::format(", and the launch takes {} of the time", percent(shares.launch))
                           : "";
  const auto outlook = [&](double share, const char* if_above, const char* if_at) {
    if (share > beyond_doubt) return if_above;
    return share + shares.launch >= 0.9 ? if_at : "tuning can win the rest at most";
  };
  switch (shares.bound()) {
    case Bound::launch:
      return "Bound by launch overhead: give each launch more work, fuse kernels, or use a graph.";
    case Bound::bandwidth:
      return fmt::format("Bound by bandwidth, at {} of the ceiling{}: {}.", percent(shares.bandwidth), launch,
                         outlook(shares.bandwidth, "a cache serves some of the bytes, or they are overstated",
                                 "only moving fewer bytes will gain much"));
    case Bound::arithmetic:
      return fmt::format("Bound by arithmetic, at {} of the FP32 ceiling{}: {}.", percent(shares.arithmetic),
                         launch,
                         outlook(shares.arithmetic, "it uses faster units, or its operations are overstated",
                                 "only fewer or cheaper operations will gain much"));
    case Bound::latency:
      return fmt::format(
          "Bound by latency, at {} of the bandwidth{}{}: try more prefetch depth or more warps.",
          percent(shares.bandwidth),
          shares.arithmetic > 0 ? fmt::format(" and {} of the arithmetic", percent(shares.arithmetic)) : "",
          launch);
    default:
      return "What bounds it is not known.";
  }
}

std::vector<std::string> notes_on(const Insight& insight, Bound bound) {
  const Ceilings& ceilings = insight.ceilings;
  std::vector<std::string> notes;
  if (ceilings.launch_us > 0) {
    notes.push_back(
        fmt::format("Measured on this GPU: {}, {:.0f} FP32 GFLOP/s, and {:.1f} us for an empty launch.",
                    ceilings.gb_per_s > 0 ? fmt::format("{:.0f} GB/s", ceilings.gb_per_s)
                                          : "no bandwidth (too little memory was free)",
                    ceilings.gflop_per_s, ceilings.launch_us));
  } else {
    notes.emplace_back("The GPU's ceilings were not measured, since it was disturbed.");
  }
  if (insight.bytes_are_assumed) {
    notes.emplace_back(
        "Without `measure.bytes`, each input is taken to be read once and each output written once.");
  } else if (insight.bytes == 0) {
    notes.emplace_back("The traffic is not known; state it in `measure.bytes`.");
  }
  if (insight.flops == 0 && bound == Bound::latency)
    notes.emplace_back("Without `measure.flops`, what looks like latency may be arithmetic.");
  if (insight.flops > 0 && !insight.is_fp32)
    notes.emplace_back("The arithmetic ceiling is that of FP32, which may not be this kernel's.");
  return notes;
}

std::vector<Explanation::Metric> figures_of(const Insight& insight, const Shares& shares, double time_us) {
  const auto rate = [&](double work, double share) -> std::string {
    if (work == 0) return "-";
    return fmt::format("{:.0f}{}", work / time_us / 1e3,
                       share > 0 ? fmt::format(" ({})", percent(share)) : "");
  };
  const std::string gain = insight.calculator_time_us > 0
                               ? fmt::format("{:.2f}x", insight.calculator_time_us / time_us)
                               : "no variant";
  return {
      {"GB/s (of ceiling)", rate(insight.bytes, shares.bandwidth)},
      {"GFLOP/s (of ceiling)", rate(insight.flops, shares.arithmetic)},
      {"FLOP/byte",
       insight.flops > 0 && insight.bytes > 0 ? fmt::format("{:.2f}", insight.flops / insight.bytes) : "-"},
      {"occupancy", percent(insight.occupancy)},
      {"limited by", insight.occupancy_limit},
      {"registers", std::to_string(insight.registers)},
      {"spills (B)", std::to_string(insight.spill_bytes)},
      {"vs calculator's block",
       insight.calculator_block > 0 ? fmt::format("{} ({})", gain, insight.calculator_block) : "-"}};
}

}  // namespace

Explanation explain(const Insight& insight, double time_us) {
  const Shares shares(insight, time_us);
  Explanation explanation{.figures = figures_of(insight, shares, time_us),
                          .verdict = verdict_on(shares),
                          .notes = notes_on(insight, shares.bound())};
  if (!insight.beyond_edges.entries.empty() && shares.bound() != Bound::launch)
    explanation.edges = fmt::format("At the edge of a range: try adding {}.", to_text(insight.beyond_edges));
  return explanation;
}

}  // namespace autotune
