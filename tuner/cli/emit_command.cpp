#include <iostream>

#include "cli/commands.hpp"
#include "cli/publish.hpp"

namespace autotune {

int emit_command(const Arguments& arguments) {
  const bool changed = publish(arguments.out(), nullptr);
  if (!arguments.has("quiet")) std::cout << publication_line(arguments.out(), changed);
  return 0;
}

}  // namespace autotune
