// A user's project in a temporary folder: spaces, kernels, and the code generated from made-up records.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <sstream>

#include "base/text.hpp"
#include "codegen/header.hpp"
#include "reader/reader.hpp"
#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {

inline Device model_of(const std::string& name, int architecture, int64_t sm_count) {
  Device device = typical_device(architecture);
  device.name = name;
  device.sm_count = sm_count;
  return device;
}

inline Device h100() { return model_of("NVIDIA H100 80GB HBM3", 90, 132); }
inline Device h200() { return model_of("NVIDIA H200", 90, 132); }
inline Device a100() { return model_of("NVIDIA A100", 80, 108); }

/// Reads "block=128 fast=true mode=tiled".
inline Settings settings_from(const std::string& text) {
  Settings settings;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    const size_t equals = word.find('=');
    const std::string value = word.substr(equals + 1);
    Value& held = settings.entries.emplace_back(word.substr(0, equals), value).second;
    if (value == "true" || value == "false") held = value == "true";
    if (value.find_first_not_of("-0123456789") == std::string::npos) held = int64_t{std::stoll(value)};
  }
  return settings;
}

struct RowText {
  std::string parameters;
  std::string size;
  std::string from;
  std::string below;
};

// NOLINTBEGIN(readability-identifier-naming): named like GoogleMock's own matchers
MATCHER(Succeeds, "exits with 0") {
  *result_listener << "status " << arg.status << "\n" << arg.out << arg.err;
  return arg.status == 0;
}

MATCHER_P(FailsSaying, text, "") {
  *result_listener << "status " << arg.status << "\n" << arg.out << arg.err;
  return arg.status != 0 && arg.err.find(text) != std::string::npos;
}
// NOLINTEND(readability-identifier-naming)

class Project {
 public:
  static constexpr std::string_view strict =
      "-std=c++17 -Wall -Wextra -Wshadow -Wpedantic -Wconversion -Werror";

  /// Holds a copy of tests/codegen/programs, and an empty `kernel.cuh`.
  Project() {
    fs::copy("tests/codegen/programs", scratch_.path(), fs::copy_options::recursive);
    fs::copy("tests/codegen/fake_cuda", scratch_ / "fake_cuda");
    write("kernel.cuh", "");
  }

  fs::path out() const { return scratch_ / "out"; }
  void write(const fs::path& name, std::string_view content) const { scratch_.write(name, content); }
  std::string text_of(const fs::path& name) const { return read_file(scratch_ / name); }
  SpaceFile space(std::string_view yaml) const { return read_space(scratch_.write("space.yaml", yaml)); }

  /// The first row's parameters are also the best, and every instance has the same rows.
  Record record(std::string_view yaml, const Device& gpu, const std::vector<RowText>& rows) const {
    const SpaceFile file = space(yaml);
    Record made{.space = file.name,
                .gpu = gpu,
                .space_file = "../space.yaml",
                .definition = file.definition,
                .system_includes = {"cuda_fp16.h", "cstdint"}};
    for (const Space& instance : file.instances) {
      InstanceRecord& tuned = made.instances.emplace_back();
      tuned.instance = instance.instance;
      tuned.best = settings_from(rows.front().parameters);
      tuned.default_parameters =
          instance.stated_default ? instance.describe(*instance.stated_default) : tuned.best;
      for (const RowText& row : rows) {
        tuned.rows.push_back({settings_from(row.size), settings_from(row.parameters), settings_from(row.from),
                              settings_from(row.below)});
      }
    }
    return made;
  }

  /// Returns the warnings.
  std::vector<std::string> emit(const std::vector<Record>& records) const {
    const GeneratedCode code = generate_code(records);
    write_code(out(), code);
    return code.warnings;
  }

  Ran run(const std::string& command) const {
    return shell(fmt::format("cd {} && {}", shell_quote(scratch_.path().string()), command));
  }

  /// Checks a snippet that follows `#include "tuned_params.h"`.
  Ran check(std::string_view code, std::string_view flags = "", std::string_view compiler = "g++") const {
    write("snippet.cpp", fmt::format("#include \"tuned_params.h\"\n{}\n", code));
    return run(fmt::format("{} {} -Iout -fsyntax-only {} snippet.cpp", compiler, strict, flags));
  }

 private:
  Scratch scratch_;
};

}  // namespace autotune::testing
