#pragma once

#include <set>

#include "cli/scripted_project.hpp"

namespace autotune::testing {

/// 48 variants of 16 programs. Fastest with tile 11 and 64 threads, and wrong with tile 5.
inline const Script wide{.parameters = "{tile: {from: 1, to: 16}, threads: [32, 64, 128]}",
                         .time_ns = "10000 + 700 * (tile - 11) * (tile - 11) + (threads == 64 ? 0 : 500)",
                         .fault = "tile == 5 ? 1 : 0"};

/// The rows of `export`, sorted, for any output folder.
inline std::multiset<std::string> exported(const Project& project, const std::string& out) {
  std::istringstream csv(project.autotune("export space.yaml --out " + out).out);
  std::multiset<std::string> rows;
  for (std::string row; std::getline(csv, row);) rows.insert(row);
  return rows;
}

/// Every file's bytes, by its path.
inline std::map<fs::path, std::string> files_in(const fs::path& folder) {
  std::map<fs::path, std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files[entry.path().lexically_relative(folder)] = read_file(entry.path());
  }
  return files;
}

inline nlohmann::json recorded_winner(const Project& project, const std::string& gpu,
                                      const std::string& out = "out") {
  return nlohmann::json::parse(
      project.read(out + "/records/" + gpu + "/space.json"))["instances"][0]["winners"][0];
}

}  // namespace autotune::testing
