#include "codegen/namespaces.hpp"

#include <fmt/format.h>

#include "base/hash.hpp"
#include "space/code.hpp"

namespace autotune::codegen {
namespace {

constexpr size_t hash_digits = 8;

std::string using_directives(std::string_view root, const std::vector<Export>& exports) {
  std::string lines;
  for (const auto& [name, from] : exports)
    lines += fmt::format("namespace {}{}{} {{ using namespace ::{}; }}\n", root,
                         name.empty() ? "" : "::", name, from);
  return lines;
}

}  // namespace

std::string with_hash_of(std::string_view name, std::string_view contents) {
  return fmt::format("{}_{}", name, hash_of(contents).substr(0, hash_digits));
}

std::string guarded(std::string_view name, std::string_view code) {
  return fmt::format("#ifndef TUNED_{0}\n#define TUNED_{0}\n\n{1}\n#endif\n", name, code);
}

std::string exported(const std::vector<Export>& exports) {
  return fmt::format("#ifdef TUNED_NAMESPACE\n{}#else\n{}#endif\n",
                     using_directives("TUNED_NAMESPACE", exports), using_directives("tuned", exports));
}

std::string exported_once(std::string_view hashed_name, const std::vector<Export>& exports,
                          std::string_view macros) {
  const std::string_view name = hashed_name.substr(0, hashed_name.size() - hash_digits - 1);
  // The tuner includes placeholder headers before a source's own. There the first copy wins, with no error.
  return fmt::format(
      R"(#ifdef TUNED_NAMESPACE
{chosen}#elif !defined(TUNED_{marker})
#define TUNED_{marker} 0x{hash}
{usual}{macros}#elif TUNED_{marker} != 0x{hash} && !defined({kernels_only})
#error "Two output folders differ in '{name}'. Define TUNED_NAMESPACE while you include one of them."
#endif
)",
      fmt::arg("chosen", using_directives("TUNED_NAMESPACE", exports)),
      fmt::arg("usual", using_directives("tuned", exports)), fmt::arg("macros", macros),
      fmt::arg("marker", exports.front().name.empty() ? "gpu_list" : fmt::format("space_{}", name)),
      fmt::arg("name", name), fmt::arg("hash", hashed_name.substr(name.size() + 1)),
      fmt::arg("kernels_only", kernels_only_macro));
}

}  // namespace autotune::codegen
