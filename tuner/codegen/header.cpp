#include "codegen/header.hpp"

#include <fmt/format.h>

#include "codegen/catalog.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/launcher.hpp"
#include "codegen/macro_kernel.hpp"
#include "codegen/make_rules.hpp"
#include "codegen/options.hpp"
#include "codegen/params_header.hpp"
#include "codegen/runtime_files.hpp"
#include "codegen/scratch.hpp"
#include "codegen/spelling.hpp"
#include "compile/diagnostics.hpp"
#include "embedded/runtime_embed_program.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

void add_runtime_files(GeneratedCode& code, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    code.files[fmt::format("tuned/detail/{}", name)] =
        fmt::format("{}{}", generated_notice, codegen::runtime_file(name));
}

/// One for each of the catalog's files. A space's hash covers its two headers, as generated without a hash.
std::vector<codegen::Namespaces> namespaces_of(const codegen::Catalog& catalog) {
  std::vector<codegen::Namespaces> all;
  for (const codegen::TunedFile& file : catalog.files) {
    codegen::Namespaces own{codegen::gpus_namespace(catalog.gpus), codegen::with_hash_of(file.name, ""),
                            catalog.gpus.size() == 1};
    own.space = codegen::with_hash_of(file.name,
                                      codegen::space_header(file, own) + codegen::launcher_header(file, own));
    all.push_back(own);
  }
  return all;
}

void add_space_files(GeneratedCode& code, const codegen::TunedFile& file,
                     const codegen::Namespaces& namespaces) {
  const Space& space = file.tables.front().space;
  code.files[fmt::format("tuned/{}.h", file.name)] = codegen::space_header(file, namespaces);
  code.files[fmt::format("tuned/{}.cuh", file.name)] = codegen::launcher_header(file, namespaces);
  code.files[fmt::format("tuned/{}.options", file.name)] = codegen::options_file(space);
  if (const std::string warning = codegen::options_warning(space); !warning.empty()) {
    code.warnings.push_back(warning);
  }
  if (space.loop) add_runtime_files(code, {"context.cuh", "graph_cache.cuh", "loop.cuh"});
  if (codegen::has_scratch(space)) add_runtime_files(code, {"scratch.cuh"});
  if (!codegen::symbols_of(space).empty()) add_runtime_files(code, {"context.cuh", "symbols.cuh"});
  if (!space.has_macros()) return;
  code.files[fmt::format("tuned/{}.rules.mk", file.name)] = codegen::make_rules_of_space(file);
  code.files["tuned/detail/table_symbols.awk"] =
      codegen::generated_script_notice() + std::string(table_symbols_script());
  add_runtime_files(code, {"program.cuh"});
  code.files["tuned/detail/embed_program.sh"] =
      codegen::generated_script_notice() + std::string(embedded::runtime_embed_program);
  for (const codegen::Table& table : file.tables) {
    for (const auto& [name, text] : codegen::macro_kernel_files(table, namespaces, file.system_includes))
      code.files["tuned/" + name] = text;
  }
}

bool was_generated(const fs::path& path) {
  const std::string text = read_file(path);
  // An options file can hold no comment.
  if (path.extension() == ".options") return text.find(codegen::options_marker("")) != std::string::npos;
  const auto has_notice = [&](std::string_view notice) {
    return text.starts_with(notice.substr(0, notice.find('\n')));
  };
  return has_notice(generated_notice) || has_notice(codegen::generated_script_notice());
}

}  // namespace

GeneratedCode generate_code(const std::vector<Record>& records) {
  return code_of_catalog(codegen::make_catalog(records));
}

GeneratedCode code_of_catalog(const codegen::Catalog& catalog) {
  const std::vector<codegen::Namespaces> namespaces = namespaces_of(catalog);
  GeneratedCode code{{{"tuned_params.h", codegen::params_header(catalog, namespaces)},
                      {"tuned/detail/gpus.hpp", codegen::gpus_header(catalog.gpus)}},
                     catalog.warnings};
  add_runtime_files(code, {"buffer.cuh", "checked_arithmetic.hpp", "cost_rules.hpp", "devices.cuh",
                           "kernel_address.cuh", "launch.cuh", "launch_rules.hpp", "planner.cuh",
                           "selection.hpp", "shape.cuh", "small_map.hpp", "types.hpp"});
  for (size_t i = 0; i < catalog.files.size(); ++i) add_space_files(code, catalog.files[i], namespaces[i]);
  if (code.files.contains("tuned/detail/embed_program.sh"))
    code.files["tuned/rules.mk"] = codegen::make_rules(catalog);
  return code;
}

bool write_code(const fs::path& out, const GeneratedCode& code) {
  bool changed = false;
  for (const auto& [name, text] : code.files) changed |= write_file(out / name, text, Durability::cache);

  std::vector<fs::path> stale;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(out / "tuned", error)) {
    const bool is_wanted = code.files.contains(entry.path().lexically_relative(out).generic_string());
    if (!is_wanted && entry.is_regular_file() && was_generated(entry.path())) stale.push_back(entry.path());
  }
  for (const fs::path& path : stale) {
    fs::remove(path, error);
    if (error) throw MachineError(fmt::format("cannot remove {}: {}", path.string(), error.message()));
  }
  return changed || !stale.empty();
}

}  // namespace autotune
