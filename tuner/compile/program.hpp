#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "trial/outcome.hpp"

namespace autotune {

/// A translation unit. Programs that share one are compiled together.
struct Unit {
  std::string name;     ///< a path, whose folder is searched for quoted includes
  std::string prelude;  ///< stands before `text`, is the same for all variants, and is worth precompiling
  std::string text;
  std::vector<std::string> options;
  std::map<std::string, std::string> headers;  ///< texts by name, found before any file
  std::string includes_hash;                   ///< of every user's file that `text` may include

  bool operator==(const Unit&) const = default;
};

struct Program {
  Unit unit;
  std::vector<std::string> kernels;  ///< C++ names, such as `reduce<float, 256>`, or `&filter` for a variable
};

struct KernelParameter {
  int bytes = 0;
  char kind = 'b';  ///< as in PTX: 'f' floating, 'u' or 's' integer or pointer, 'b' unknown
};

struct CompiledKernel {
  std::string symbol;
  std::vector<KernelParameter> parameters;
  int registers = 0;
  int spill_bytes = 0;
  int shared_bytes = 0;  ///< static
};

struct Binary {
  std::string hash;
  std::string cubin;
};

/// A compiled program, or why there is none.
struct Compiled {
  Status status = Status::ok;  ///< or compile_error, or timeout
  std::string cause;           ///< one line
  std::string log;             ///< of a failure
  std::vector<CompiledKernel> kernels;
  bool may_pass = false;                 ///< the failure may have been the machine's
  std::shared_ptr<const Binary> binary;  ///< shared with its batch-mates
};

struct Toolkit {
  std::string version;  ///< NVRTC's, such as "13.0.88"
  std::vector<int> architectures;
};

}  // namespace autotune
