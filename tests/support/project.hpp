#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/scratch.hpp"
#include "support/shell.hpp"

namespace autotune::testing {

using CsvRow = std::map<std::string, std::string>;

/// A user's folder, with a cache of its own, in which the built program is run.
class Project : public Scratch {
 public:
  /// `programs` is the folder that holds `autotune`, from that of the test program.
  explicit Project(const std::string& programs = "..");

  /// The shell's words for running autotune here. `environment` is as in a shell: "A=1 B=2".
  std::string command(const std::string& arguments, const std::string& environment = "") const;
  Ran autotune(const std::string& arguments, const std::string& environment = "") const;
  /// Runs with --json, expects success, and returns the first object.
  nlohmann::json json(const std::string& arguments, const std::string& environment = "") const;
  /// The trials of space.yaml, by `export`.
  std::vector<CsvRow> trials() const;
  /// For each value of the parameter, the last trial that is not ok, or else the last.
  std::map<std::string, CsvRow> trials_by(const std::string& parameter) const;
  std::string read(const std::string& name) const;

  /// For every run here.
  std::string standing_environment;

 private:
  std::filesystem::path program_;
};

/// An environment in which NVRTC is the only compiler, and crashes on kernels with this in their names.
std::string crash_compiler_on(const std::string& name);

/// One in which it adds each program's log to this file.
std::string log_compiler_to(const std::string& file);

/// One in which no NVRTC can be loaded.
std::string hide_nvrtc();

/// One in which there is no nvcc.
inline std::string without_nvcc() { return "CUDACXX="; }

bool has_gpu();

}  // namespace autotune::testing
