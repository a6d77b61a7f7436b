#include "support/shell.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/scratch.hpp"

namespace autotune::testing {

Ran shell(const std::string& command) {
  const Scratch scratch;
  const std::string line =
      fmt::format("({}\n) </dev/null >{} 2>{}", command, shell_quote((scratch / "out").string()),
                  shell_quote((scratch / "err").string()));
  // NOLINTNEXTLINE(bugprone-command-processor): a shell is what the tests ask for
  const int status = std::system(line.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch / "out"),
          read_file(scratch / "err")};
}

}  // namespace autotune::testing
