// Parses a compiler's log, PTX and cubin.
#pragma once

#include <string>
#include <vector>

#include "compile/protocol.hpp"

namespace autotune {

/// What a compiler produced, before it is parsed.
struct CompilerOutput {
  std::string cubin;
  std::string ptx;
  std::string log;                   ///< with that of `ptxas -v`, and of `nvlink -v` if the code was linked
  std::vector<std::string> symbols;  ///< for each of the program's kernels
  OpenedFiles files;
};

/// Built, with each kernel's signature and resources. Rejected if a name is not that of a kernel.
CompilerMessage describe_output(const Build& build, CompilerOutput output);

/// Whether any code refers to a `__device__` variable. Library headers declare many that nothing uses.
bool uses_device_variables(std::string_view ptx);

/// The text of table_symbols.awk, which the tuner and the generated build both run.
std::string_view table_symbols_script();

/// A failed program, with the log's first error as its cause.
Compiled rejection(const std::string& log);

}  // namespace autotune
