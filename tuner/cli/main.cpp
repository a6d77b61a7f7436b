#include <csignal>
#include <iostream>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"

int main(int count, char** words) {
  using namespace autotune;
  // Exceeding a limit on file sizes then fails the write, like a full disk, instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const Arguments arguments = parse_arguments({words + 1, words + count});
    int status = 0;
    if (arguments.has("version")) {
      std::cout << "autotune " AUTOTUNE_VERSION "\n";
    } else if (arguments.has("help")) {
      std::cout << help_text(arguments.command);
    } else {
      status = find_command(arguments.command)->run(arguments);
    }
    if (!std::cout.flush()) throw MachineError("cannot write to standard output");
    return status;
  } catch (const Error& error) {
    print_error(error.what());
    return error.exit_status();
  } catch (const std::exception& error) {
    print_error(error.what());
    return 3;
  }
}
