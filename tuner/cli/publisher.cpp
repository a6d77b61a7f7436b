#include "cli/publisher.hpp"

#include "cli/console.hpp"
#include "codegen/check.hpp"
#include "codegen/header.hpp"

namespace autotune {

Publisher publisher_for(const fs::path& out) {
  const auto generate = [out](const std::vector<Record>& records) -> CodeWriter {
    return [out, code = generate_code(records)] {
      for (const std::string& warning : code.warnings) print_warning(warning);
      return write_code(out, code);
    };
  };
  return {out, generate};
}

void check_publishable(const fs::path& out, const std::vector<SpaceFile>& files) {
  check_emittable(spaces_after_tuning(out, files));
}

std::string header_line(const fs::path& out, std::optional<bool> changed) {
  return changed ? publication_line(out, *changed) : "No record yet, so no header\n";
}

}  // namespace autotune
