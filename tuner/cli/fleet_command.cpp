#include "base/error.hpp"
#include "cli/commands.hpp"

namespace autotune {

int fleet_command(const Arguments& arguments) { throw InputError(arguments.command + " is not built yet"); }

}  // namespace autotune
