// A small T1 file of each dialect.
#pragma once

#include <nlohmann/json.hpp>

#include "support/scratch.hpp"

namespace autotune::testing {

/// 13 valid variants. It adds to its output, and its GlobalSize is wrong.
inline nlohmann::json kernel_tuner_sample() {
  return nlohmann::json::parse(R"json({
  "ConfigurationSpace": {
    "TuningParameters": [
      {"Name": "block_size_x", "Type": "int", "Values": "[2**i for i in range(5, 8)]", "Default": 64},
      {"Name": "tile", "Type": "int", "Values": "[1] + list(range(2, 5, 2))", "Default": 2},
      {"Name": "loop_unroll_factor_t", "Type": "int", "Values": "[0, 2]", "Default": [7]},
      {"Name": "gain", "Type": "float", "Values": "[0.5]", "Default": 0.5}],
    "Conditions": [
      {"Parameters": [], "Expression": "32 <= block_size_x * tile < 512"},
      {"Parameters": [], "Expression": "loop_unroll_factor_t == 0 or tile / loop_unroll_factor_t >= 1"}]},
  "Budget": [{"Type": "ConfigurationCount", "BudgetValue": 50}],
  "KernelSpecification": {
    "Language": "CUDA", "KernelName": "blend", "KernelFile": "blend.cu", "CompilerOptions": ["-std=c++11"],
    "LocalSize": {"X": "block_size_x"}, "GlobalSize": {"X": "1"}, "GlobalSizeType": "CUDA",
    "ProblemSize": [100003], "GridDivX": ["block_size_x", "tile"],
    "Arguments": [
      {"Name": "y", "Type": "float", "MemoryType": "Vector", "AccessType": "WriteOnly", "Size": "ProblemSize[0]",
       "FillType": "Constant", "FillValue": 0.0, "Output": 1},
      {"Name": "x", "Type": "float", "MemoryType": "Vector", "AccessType": "ReadOnly",
       "Size": "ProblemSize[0] + max(tile)", "FillType": "Random", "FillValue": 1.0},
      {"Name": "n", "Type": "int32", "MemoryType": "Scalar", "FillValue": 100003}]}})json");
}

/// 6 valid variants, of which the 3 with FAULT are wrong by its reference.
inline nlohmann::json ktt_sample() {
  return nlohmann::json::parse(R"json({
  "ConfigurationSpace": {
    "TuningParameters": [
      {"Name": "THREADS", "Type": "uint", "Values": "[32, 64, 128, 256]"},
      {"Name": "FAULT", "Type": "bool", "Values": "[False, True]"},
      {"Name": "REAL", "Type": "string", "Values": "['float']"}],
    "Conditions": [{"Parameters": ["THREADS"], "Expression": "THREADS != 64 if REAL == 'float' else False"}]},
  "Search": {"Name": "Deterministic"},
  "KernelSpecification": {
    "Language": "CUDA", "KernelName": "add", "KernelFile": "add.cu", "CompilerOptions": [""],
    "LocalSize": {"X": "THREADS"}, "GlobalSize": {"X": "4096"}, "GlobalSizeType": "OpenCL",
    "Arguments": [
      {"Name": "first term", "Type": "float", "MemoryType": "Vector", "AccessType": "ReadOnly", "Size": 4096,
       "FillType": "Generator", "DataSource": "i / 4"},
      {"Type": "float2", "MemoryType": "Vector", "AccessType": "ReadOnly", "Size": 2048,
       "FillType": "Random", "FillValue": 40.0},
      {"Type": "float", "MemoryType": "Scalar", "FillValue": 1.5},
      {"Name": "sum", "Type": "float", "MemoryType": "Vector", "AccessType": "WriteOnly", "Size": 4096}],
    "ReferenceArguments": [
      {"Name": "expected", "TargetName": "sum", "FillType": "Generator", "DataSource": "i / 4 + 1.5",
       "ValidationMethod": "SideBySideComparison", "ValidationThreshold": 0.001}]}})json");
}

inline void write_t1_samples(const Scratch& folder) {
  folder.write("blend.json", kernel_tuner_sample().dump());
  folder.write("blend.cu", R"(
static_assert(kernel_tuner == 1 && block_size_y == 1 && gain == 0.5, "");
extern "C" __global__ void blend(float* y, const float* x, int n) {
#pragma unroll loop_unroll_factor_t
  for (int t = 0; t < tile; ++t) {
    const int i = (blockIdx.x * tile + t) * block_size_x + threadIdx.x;
    if (i < n) y[i] += gain * (x[i] + x[i + 4]);
  }
})");
  folder.write("add.json", ktt_sample().dump());
  folder.write("add.cu", R"(
extern "C" __global__ void add(const REAL* x, const REAL* noise, REAL offset, REAL* sum) {
  const int i = blockIdx.x * THREADS + threadIdx.x;
  sum[i] = x[i] + (noise[i] >= 0 && noise[i] <= 40 && !FAULT ? offset : 0);
})");
}

}  // namespace autotune::testing
