#include "compile/nvcc.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/temporary_folder.hpp"
#include "base/text.hpp"
#include "compile/diagnostics.hpp"
#include "compile/inputs.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

using Words = std::vector<std::string>;

constexpr const char* table_name = "tuned_addresses";

Words architecture_words(const Unit& unit) {
  if (unit.virtual_architecture == 0) return {"-arch=" + unit.architecture};
  return {fmt::format("-arch=compute_{}", unit.virtual_architecture), "-code=" + unit.architecture};
}

double seconds_used_by_children() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/// Adds to the log, and returns whether nvcc succeeded. If it ran out of time or was killed, this process
/// ends in the same way, so that the pool treats both compilers alike.
bool run_nvcc(const Words& words, const Build& build, std::string& log) {
  const double used_before = seconds_used_by_children();
  Process nvcc(words, build.processor_seconds);
  const int status = nvcc.wait();
  log += nvcc.take_errors() + nvcc.output();
  if (status == 0) return true;
  // Linux enforces the CPU time limit in coarser steps than it reports the time used, so allow a margin.
  if (seconds_used_by_children() - used_before >= 0.95 * build.processor_seconds) std::raise(SIGPROF);
  if (status % 128 == SIGKILL) std::raise(SIGKILL);
  constexpr uintmax_t little_room = 16 << 20;
  if (fs::space(build.folder).available < little_room)
    throw MachineError(
        fmt::format("nvcc has no room for its files in {}; set TMPDIR to another folder", build.folder));
  return false;
}

/// The preprocessor marks each file that it enters with `# LINE "PATH" 1`, and adds a 3 for a system header.
OpenedFiles files_entered(const std::string& preprocessed) {
  std::set<std::string_view> markers;
  for (const std::string_view line : lines_of(preprocessed)) {
    if (line.starts_with("# 1 \"") && line.substr(line.rfind('"')).starts_with("\" 1"))
      markers.insert(line.substr(4));
  }
  OpenedFiles files;
  std::vector<fs::path> toolkit_headers;
  std::vector<fs::path> others;
  for (const std::string_view marker : markers) {
    const Words words = shell_words(marker);
    if (words[0].starts_with('<')) continue;  // such as <command-line>
    const fs::path path = real_path(words[0]);
    if (path.filename() == "cuda_runtime.h" && fs::exists(path.parent_path() / "crt"))
      toolkit_headers.push_back(path.parent_path());
    if (std::ranges::count(words, "3") > 0) {
      files.system_files.push_back(path);
    } else {
      others.push_back(path);
    }
  }
  add_opened_files(files, others, toolkit_headers);
  return files;
}

/// The intermediate file with this ending, whose name also holds the architecture at times. An empty path if
/// there is none.
fs::path kept_file(const fs::path& folder, std::string_view ending) {
  for (const fs::path& file : fs::directory_iterator(folder)) {
    if (file.string().ends_with(ending)) return file;
  }
  return {};
}

Words symbols_in_table(const fs::path& folder, size_t count) {
  Process awk({"awk", "-v", fmt::format("table={}", table_name), std::string(table_symbols_script()),
               kept_file(folder, ".cudafe1.c"), kept_file(folder, ".ptx")});
  awk.wait();
  const Words symbols = shell_words(awk.output());
  if (symbols.size() != count)
    throw MachineError(
        fmt::format("cannot find the kernels' names in nvcc's intermediate files\n{}", awk.take_errors()));
  return symbols;
}

}  // namespace

CompilerMessage Nvcc::compile(const Build& build) {
  const Unit& unit = build.program.unit;
  setenv("TMPDIR", build.folder.c_str(), 1);  // the pool removes it, even if this process is killed
  const TemporaryFolder work;
  const fs::path source = work.path() / "autotune_program.cu";
  const fs::path cubin = work.path() / "autotune_program.cubin";
  write_file(source,
             fmt::format("#line 1 \"autotune_program.cu\"\n{}{}{}", unit.prelude, unit.text,
                         address_table(table_name, build.program.kernels)),
             Durability::cache);

  Words common = architecture_words(unit);
  common.insert(common.begin(), {unit.compiler_path, "-cubin"});
  Words words{"-D" + std::string(kernels_only_macro), "-Xptxas=-v", "--keep", "--keep-dir", work.path(), "-o",
              cubin, source,
              // By default nvcc only warns of these calls to constexpr host functions, and drops the code.
              "--diag-error=20013,20015"};
  for (const std::string& folder : build.launcher_folders) words.push_back("-I" + folder);
  bool is_relocatable = false;
  for (const CompilerOption& option : unit.options) {
    if (!option.is_for_nvcc()) continue;
    const std::optional<std::string> word = option.nvcc_word();
    if (!word)
      return Rejected{fmt::format("nvcc fatal   : '{}' has a character that nvcc would hand to a shell\n",
                                  option.text())};
    (option.kind == CompilerOption::Kind::host_compiler ? common : words).push_back(*word);
    if (option.is("-rdc")) is_relocatable = option.value == "true";
  }
  if (unit.register_cap > 0) words.push_back(fmt::format("-maxrregcount={}", unit.register_cap));
  words.insert(words.begin(), common.begin(), common.end());

  CompilerOutput output;
  const bool has_compiled = run_nvcc(words, build, output.log);
  boost::erase_all(output.log, (work.path() / "").string());
  const fs::path preprocessed = kept_file(work.path(), ".cpp1.ii");
  if (preprocessed.empty()) return Rejected{output.log};
  output.files = files_entered(read_file(preprocessed));

  const fs::path linked = work.path() / "linked.cubin";
  common.insert(common.end(), {"-dlink", "-Xnvlink=-v", cubin, "-o", linked});
  if (!has_compiled || (is_relocatable && !run_nvcc(common, build, output.log)))
    return Rejected{output.log, output.files};
  output.cubin = read_file(is_relocatable ? linked : cubin);
  output.ptx = read_file(kept_file(work.path(), ".ptx"));
  output.symbols = symbols_in_table(work.path(), build.program.kernels.size());
  return describe_output(build, std::move(output));
}

}  // namespace autotune
