#include "codegen/header.hpp"

#include <fmt/format.h>

#include "codegen/catalog.hpp"
#include "codegen/cpp_text.hpp"
#include "codegen/launcher.hpp"
#include "codegen/macro_kernel.hpp"
#include "codegen/make_rules.hpp"
#include "codegen/options.hpp"
#include "codegen/params_header.hpp"
#include "codegen/scratch.hpp"
#include "codegen/spelling.hpp"
#include "compile/diagnostics.hpp"
#include "embedded/runtime_buffer.hpp"
#include "embedded/runtime_devices.hpp"
#include "embedded/runtime_embed_program.hpp"
#include "embedded/runtime_kernel_address.hpp"
#include "embedded/runtime_launch.hpp"
#include "embedded/runtime_loop.hpp"
#include "embedded/runtime_planner.hpp"
#include "embedded/runtime_program.hpp"
#include "embedded/runtime_scratch.hpp"
#include "embedded/runtime_shape.hpp"
#include "embedded/runtime_symbols.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

void add_runtime_file(GeneratedCode& code, std::string_view name, std::string_view text) {
  code.files[fmt::format("tuned/detail/{}.cuh", name)] = fmt::format("{}{}", generated_notice, text);
}

void add_space_files(GeneratedCode& code, const codegen::TunedFile& file) {
  const Space& space = file.tables.front().space;
  code.files[fmt::format("tuned/{}.cuh", file.name)] = codegen::launcher_header(file);
  code.files[fmt::format("tuned/{}.options", file.name)] = codegen::options_file(space);
  if (const std::string warning = codegen::options_warning(space); !warning.empty()) {
    code.warnings.push_back(warning);
  }
  if (space.loop) add_runtime_file(code, "loop", embedded::runtime_loop);
  if (codegen::has_scratch(space)) add_runtime_file(code, "scratch", embedded::runtime_scratch);
  if (!codegen::symbols_of(space).empty()) add_runtime_file(code, "symbols", embedded::runtime_symbols);
  if (!space.has_macros()) return;
  code.files["tuned/detail/table_symbols.awk"] =
      codegen::generated_script_notice() + std::string(table_symbols_script());
  add_runtime_file(code, "program", embedded::runtime_program);
  code.files["tuned/detail/embed_program.sh"] =
      codegen::generated_script_notice() + std::string(embedded::runtime_embed_program);
  for (const codegen::Table& table : file.tables) {
    for (const auto& [name, text] : codegen::macro_kernel_files(table, file.system_includes))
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
  GeneratedCode code{{{"tuned_params.h", codegen::params_header(catalog)}}, catalog.warnings};
  add_runtime_file(code, "buffer", embedded::runtime_buffer);
  add_runtime_file(code, "devices", embedded::runtime_devices);
  add_runtime_file(code, "kernel_address", embedded::runtime_kernel_address);
  add_runtime_file(code, "launch", embedded::runtime_launch);
  add_runtime_file(code, "planner", embedded::runtime_planner);
  add_runtime_file(code, "shape", embedded::runtime_shape);
  for (const codegen::TunedFile& file : catalog.files) add_space_files(code, file);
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
