#include <iostream>

#include "cli/commands.hpp"
#include "reader/reader.hpp"

namespace autotune {

int import_command(const Arguments& arguments) {
  std::cout << import_t1(arguments.operands.front());
  return 0;
}

}  // namespace autotune
