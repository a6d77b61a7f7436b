#include <iostream>

#include "cli/commands.hpp"
#include "cli/publisher.hpp"

namespace autotune {

int emit_command(const Arguments& arguments) {
  const bool changed = publisher_for(arguments.out()).update_header();
  if (!arguments.has("quiet")) std::cout << publication_line(arguments.out(), changed);
  return 0;
}

}  // namespace autotune
