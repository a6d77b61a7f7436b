#include "base/error.hpp"
#include "cli/commands.hpp"

namespace autotune {

int tune_on_all_devices(const Arguments& arguments) {
  throw InputError(arguments.command + " is not built yet");
}

}  // namespace autotune
