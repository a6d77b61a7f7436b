#pragma once

#include <string>

namespace autotune::testing {

struct Ran {
  int status = 0;  ///< 128+N after signal N
  std::string out;
  std::string err;
};

/// Runs a command line with `sh`. Quote its words with shell_quote().
Ran shell(const std::string& command);

}  // namespace autotune::testing
