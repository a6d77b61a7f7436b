#pragma once

#include <algorithm>
#include <string>

namespace autotune {

/// An option cut at its value, however that was attached: `-DX=1`, `--fmad=false`, `-Xptxas -O2`.
struct CompilerOption {
  std::string name;
  std::string value;

  bool names_architecture() const { return name == "-arch" || name == "--gpu-architecture"; }
  bool names_include_folder() const { return name == "-I" || name == "--include-path"; }
};

inline CompilerOption cut_option(const std::string& text) {
  const bool is_glued = text.starts_with("-D") || text.starts_with("-U") || text.starts_with("-I");
  const size_t end = is_glued ? 2 : std::min(text.find_first_of("= "), text.size());
  return {text.substr(0, end), text.substr(std::min(text.find_first_not_of("= ", end), text.size()))};
}

}  // namespace autotune
