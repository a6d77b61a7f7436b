#include "compile/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>
#include <nvrtc.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cstdlib>
#include <optional>
#include <regex>
#include <set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "compile/diagnostics.hpp"
#include "compile/inputs.hpp"
#include "compile/nvrtc_files.hpp"
#include "compile/prelude.hpp"
#include "compile/standard_headers.hpp"
#include "compile/toolkit.hpp"

namespace autotune {
namespace {

// The library is loaded at run time, since the toolkit may be elsewhere than where this program was built.
#define NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_DEFAULT, #function))

/// Loads the first NVRTC of our major version, and returns its folder.
fs::path load_nvrtc() {
  const std::string name = fmt::format("libnvrtc.so.{}", AUTOTUNE_CUDA_MAJOR);
  const std::vector<fs::path> roots = toolkit_roots();
  std::vector<fs::path> candidates;
  for (const fs::path& root : roots)
    candidates.insert(candidates.end(), {root / "lib64" / name, root / "lib" / name});
  candidates.emplace_back(name);  // wherever the system's loader finds it
  for (const fs::path& candidate : candidates) {
    void* library = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    const link_map* loaded = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) continue;
    const fs::path folder = fs::path(loaded->l_name).parent_path();
    // NVRTC loads its builtins library by name without a path, which succeeds once that library is already
    // loaded.
    int major = 0;
    int minor = 0;
    NVRTC(nvrtcVersion)(&major, &minor);
    dlopen((folder / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor)).c_str(), RTLD_LAZY);
    return fs::weakly_canonical(folder);
  }
  throw MachineError(
      fmt::format("cannot load {}; install the CUDA {} toolkit, or set CUDA_HOME to its folder", name,
                  AUTOTUNE_CUDA_MAJOR));
}

/// The headers that came with the library, or else those of the usual places.
std::optional<fs::path> toolkit_headers(const fs::path& library_folder) {
  std::vector<fs::path> roots = toolkit_roots();
  roots.insert(roots.begin(), library_folder.parent_path());
  roots.emplace_back("/usr");
  std::error_code ignored;
  const auto root = std::ranges::find_if(
      roots, [&](const fs::path& r) { return fs::exists(r / "include/cuda_fp16.h", ignored); });
  return root == roots.end() ? std::nullopt : std::optional(*root / "include");
}

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw MachineError(fmt::format("NVRTC failed: {}", NVRTC(nvrtcGetErrorString)(result)));
}

class NvrtcProgram {
 public:
  explicit NvrtcProgram(const Unit& unit) {
    std::vector<const char*> names;
    std::vector<const char*> texts;
    const fs::path home = fs::path(unit.source).parent_path();
    const std::vector<fs::path> folders = folders_of_kind(unit.options, CompilerOption::Kind::folder);
    for (const auto& [name, text] : standard_headers()) {
      // NVRTC would use our substitute for a standard header even if the user has a header of that name.
      if (!unit.source.empty() && !find_header(name, home, folders).empty()) continue;
      names.push_back(name.c_str());
      texts.push_back(text.c_str());
    }
    const std::string text =
        unit.prelude.empty() ? unit.text : unit.prelude + "#pragma nv_hdrstop\n" + unit.text;
    check_nvrtc(NVRTC(nvrtcCreateProgram)(&handle_, text.c_str(), (home / "autotune_program.cu").c_str(),
                                          static_cast<int>(names.size()), texts.data(), names.data()));
  }
  ~NvrtcProgram() { NVRTC(nvrtcDestroyProgram)(&handle_); }
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;

  void instantiate(const std::string& kernel) {
    check_nvrtc(NVRTC(nvrtcAddNameExpression)(handle_, kernel.c_str()));
  }

  /// Whether the code is free of errors.
  bool compile(const std::vector<std::string>& options) {
    // Without --no-cache NVRTC starts the driver, and a hit in its own cache loses the ptxas log.
    std::vector<const char*> words{"--no-cache"};
    for (const std::string& option : options) words.push_back(option.c_str());
    const nvrtcResult result =
        NVRTC(nvrtcCompileProgram)(handle_, static_cast<int>(words.size()), words.data());
    if (result == NVRTC_SUCCESS || result == NVRTC_ERROR_COMPILATION || result == NVRTC_ERROR_INVALID_OPTION)
      return result == NVRTC_SUCCESS;
    throw MachineError(fmt::format("NVRTC failed: {}\n{}", NVRTC(nvrtcGetErrorString)(result), log()));
  }

  bool has_precompiled() const { return NVRTC(nvrtcGetPCHCreateStatus)(handle_) == NVRTC_SUCCESS; }

  std::string symbol(const std::string& kernel) const {
    const char* lowered = nullptr;
    check_nvrtc(NVRTC(nvrtcGetLoweredName)(handle_, kernel.c_str(), &lowered));
    return lowered;
  }

  std::string log() const { return text(NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog)); }
  std::string ptx() const { return text(NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX)); }
  std::string cubin() const { return bytes(NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN)); }

 private:
  using GetSize = nvrtcResult (*)(nvrtcProgram, size_t*);
  using GetBytes = nvrtcResult (*)(nvrtcProgram, char*);

  std::string bytes(GetSize get_size, GetBytes get_bytes) const {
    size_t size = 0;
    check_nvrtc(get_size(handle_, &size));
    std::string result(size, '\0');
    if (size > 0) check_nvrtc(get_bytes(handle_, result.data()));
    return result;
  }

  std::string text(GetSize get_size, GetBytes get_bytes) const {
    std::string result = bytes(get_size, get_bytes);
    if (result.ends_with('\0')) result.pop_back();
    return result;
  }

  nvrtcProgram handle_ = nullptr;
};

/// NVRTC would not notice that a header has been edited since, but the pool does.
Unit prelude_of(Unit unit) {
  unit.text.clear();
  unit.register_cap = 0;
  return unit;
}

bool creates_precompiled_header(const Unit& unit, const std::vector<std::string>& options) try {
  NvrtcProgram handle(unit);
  return handle.compile(options) && handle.has_precompiled();
} catch (const Error&) {
  return false;  // it only saves time
}

Toolkit describe_nvrtc() {
  // nvrtcVersion leaves out the patch level, which changes the code too. PTX names it.
  NvrtcProgram empty({});
  empty.compile({"--minimal"});
  const std::string ptx = empty.ptx();
  std::smatch version;
  if (!std::regex_search(ptx, version, std::regex(R"(, V([\d.]+))")))
    throw MachineError("cannot find NVRTC's version in its output");

  int count = 0;
  check_nvrtc(NVRTC(nvrtcGetNumSupportedArchs)(&count));
  Toolkit toolkit{.version = version[1], .architectures = std::vector<int>(count)};
  check_nvrtc(NVRTC(nvrtcGetSupportedArchs)(toolkit.architectures.data()));
  return toolkit;
}

}  // namespace

Nvrtc::Nvrtc() {
  try {
    if (const auto headers = toolkit_headers(load_nvrtc()))
      toolkit_headers_ = {fs::weakly_canonical(*headers), fs::weakly_canonical(*headers / "cccl")};
    toolkit_ = describe_nvrtc();
  } catch (const MachineError& error) {
    toolkit_.problem = error.what();
  }
}

std::vector<std::string> Nvrtc::options_for(const Unit& unit) const {
  std::vector<std::string> words;
  std::vector<std::string> system_folders;
  for (const CompilerOption& option : unit.options) {
    if (option.kind == CompilerOption::Kind::system_folder) {
      system_folders.push_back("-I" + option.value);
    } else if (option.is_for_nvrtc()) {
      words.push_back(option.text());
    }
  }
  words.insert(words.end(), system_folders.begin(), system_folders.end());
  for (const fs::path& folder : toolkit_headers_) words.push_back("-I" + folder.string());
  words.insert(words.end(), {"-arch=" + unit.architecture, "-Xptxas=-v"});
  if (unit.register_cap > 0) words.push_back(fmt::format("--maxrregcount={}", unit.register_cap));
  return words;
}

void Nvrtc::prepare(const Build& build) {
  const Unit prelude = prelude_of(build.program.unit);
  if (build.folder.empty() || prelude == precompiled_) return;
  precompiled_ = prelude;
  precompiled_file_.reset();
  constexpr size_t address_space = 1 << 30;  // the default would be nearly filled by CUB alone
  if (NVRTC(nvrtcSetPCHHeapSize)(address_space) != NVRTC_SUCCESS) return;

  setenv("TMPDIR", build.folder.c_str(), 1);  // or NVRTC opens a file of a guessable name in a shared folder
  const fs::path file = fs::path(build.folder) / fmt::format("{}.pch", getpid());
  std::vector<std::string> options = options_for(prelude);
  options.push_back("--create-pch=" + file.string());
  const FileWatch watch;
  const bool was_created = creates_precompiled_header(prelude, options);
  precompiled_inputs_ = watch.opened;
  if (was_created) precompiled_file_.reset(std::fopen(file.c_str(), "rb"));
  std::error_code ignored;
  fs::remove(file, ignored);
}

CompilerMessage Nvrtc::compile(const Build& build) {
  if (precompiled_file_ && prelude_of(build.program.unit) == precompiled_) {
    CompilerMessage answer = compile_with(build, true);
    // With a precompiled header NVRTC needs a temporary file. Only this word in its log tells a full disk
    // from an error in the code.
    const auto* rejected = std::get_if<Rejected>(&answer);
    if (rejected == nullptr || !boost::icontains(rejected->log, "catastrophic")) return answer;
  }
  return compile_with(build, false);
}

CompilerMessage Nvrtc::compile_with(const Build& build, bool uses_precompiled) const {
  const Unit& unit = build.program.unit;
  std::vector<std::string> options = options_for(unit);
  if (uses_precompiled)
    options.push_back(fmt::format("--use-pch=/proc/self/fd/{}", fileno(precompiled_file_.get())));
  NvrtcProgram handle(unit);
  for (const std::string& kernel : build.program.kernels) handle.instantiate(kernel);
  const FileWatch watch;
  const bool has_compiled = handle.compile(options);
  CompilerOutput output{.log = handle.log()};
  if (!has_compiled && (watch.has_missed_last || (watch.opened.empty() && !uses_precompiled)))
    return Rejected{output.log};

  std::set<fs::path> opened;
  for (const std::string& path : watch.opened) opened.insert(real_path(path));
  if (uses_precompiled) {
    for (const std::string& path : precompiled_inputs_) opened.insert(real_path(path));
  }
  if (has_compiled && !unit.source.empty() && !opened.contains(unit.source))
    throw MachineError("this NVRTC does not show which files it reads; set `compiler: nvcc` in the space");
  std::vector<fs::path> system_folders = toolkit_headers_;
  for (const CompilerOption& option : unit.options) {
    if (option.kind == CompilerOption::Kind::system_folder)
      system_folders.push_back(fs::weakly_canonical(option.value));
  }
  add_opened_files(output.files, {opened.begin(), opened.end()}, system_folders);
  if (!has_compiled) return Rejected{output.log, output.files};

  output.cubin = handle.cubin();
  output.ptx = handle.ptx();
  if (output.cubin.empty())
    return Rejected{"error: an option keeps NVRTC from making a cubin\n", output.files, true};
  if (output.ptx.find("__cudaCDP") != std::string::npos)
    return Rejected{"error: NVRTC cannot link kernels that launch other kernels\n", output.files};
  for (const std::string& kernel : build.program.kernels) output.symbols.push_back(handle.symbol(kernel));
  return describe_output(build, std::move(output));
}

}  // namespace autotune
