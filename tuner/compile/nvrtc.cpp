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

#include "base/environment.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "compile/diagnostics.hpp"

namespace autotune {
namespace {

// The library is loaded at run time, since the toolkit may be elsewhere than where this program was built.
#define NVRTC(function) reinterpret_cast<decltype(&(function))>(dlsym(RTLD_DEFAULT, #function))

std::vector<fs::path> places_of_toolkits() {
  std::vector<fs::path> roots = toolkit_roots();
  roots.emplace_back(AUTOTUNE_BUILD_TOOLKIT);
  return roots;
}

/// Loads the first NVRTC of our major version, and returns its folder.
fs::path load_nvrtc() {
  const std::string name = fmt::format("libnvrtc.so.{}", AUTOTUNE_CUDA_MAJOR);
  const std::vector<fs::path> roots = places_of_toolkits();
  std::vector<fs::path> candidates;
  for (const fs::path& root : roots)
    candidates.insert(candidates.end(), {root / "lib64" / name, root / "lib" / name});
  candidates.emplace_back(name);  // wherever the system's loader finds it
  for (const fs::path& candidate : candidates) {
    void* library = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_GLOBAL);
    const link_map* loaded = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) continue;
    const fs::path folder = fs::path(loaded->l_name).parent_path();
    // NVRTC asks for its builtins by name alone, which finds these once they are loaded.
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
  std::vector<fs::path> roots = places_of_toolkits();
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
    for (const auto& [name, text] : unit.headers) {
      names.push_back(name.c_str());
      texts.push_back(text.c_str());
    }
    const std::string text =
        unit.prelude.empty() ? unit.text : unit.prelude + "#pragma nv_hdrstop\n" + unit.text;
    check_nvrtc(NVRTC(nvrtcCreateProgram)(&handle_, text.c_str(), unit.name.c_str(),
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

/// NVRTC itself would not notice that a header has been edited, but `includes_hash` does.
Unit prelude_of(Unit unit) {
  unit.text.clear();
  return unit;
}

bool creates_precompiled_header(const Unit& unit, const std::vector<std::string>& options) try {
  NvrtcProgram handle(unit);
  return handle.compile(options) && handle.has_precompiled();
} catch (const Error&) {
  return false;  // it only saves time
}

CompilerMessage compile_with(const std::vector<std::string>& options, const Program& program,
                             bool wants_ptx) {
  NvrtcProgram handle(program.unit);
  for (const std::string& kernel : program.kernels) handle.instantiate(kernel);
  if (!handle.compile(options)) return Rejected{handle.log()};

  Built built{.cubin = handle.cubin()};
  if (built.cubin.empty()) return Rejected{"nvrtc: error: an option keeps it from making a cubin\n"};
  const std::string ptx = handle.ptx();
  const std::string log = handle.log();
  for (const std::string& kernel : program.kernels) {
    const std::string symbol = handle.symbol(kernel);
    if (!kernel.starts_with('&') && ptx.find(".entry " + symbol + "(") == std::string::npos) {
      return Rejected{fmt::format("error: {} is not a __global__ function with a body", kernel)};
    }
    built.kernels.push_back(describe_kernel(symbol, ptx, log));
  }
  if (wants_ptx) built.ptx = ptx;
  return built;
}

}  // namespace

Nvrtc::Nvrtc() {
  if (const auto headers = toolkit_headers(load_nvrtc())) {
    toolkit_options_ = {"-I" + headers->string(), "-I" + (*headers / "cccl").string()};
  }
  toolkit_options_.emplace_back("-Xptxas=-v");
}

Toolkit Nvrtc::toolkit() {
  // nvrtcVersion leaves out the patch level, which changes the code too. PTX names it.
  NvrtcProgram empty({.name = "empty.cu"});
  empty.compile({"--minimal"});
  const std::string ptx = empty.ptx();
  std::smatch version;
  if (!std::regex_search(ptx, version, std::regex(R"(, V([\d.]+))")))
    throw MachineError("NVRTC names no version");

  int count = 0;
  check_nvrtc(NVRTC(nvrtcGetNumSupportedArchs)(&count));
  Toolkit toolkit{version[1], std::vector<int>(count)};
  check_nvrtc(NVRTC(nvrtcGetSupportedArchs)(toolkit.architectures.data()));
  return toolkit;
}

std::vector<std::string> Nvrtc::options_for(const Unit& unit) const {
  std::vector<std::string> options = unit.options;
  options.insert(options.end(), toolkit_options_.begin(), toolkit_options_.end());
  return options;
}

void Nvrtc::precompile(const Unit& unit, const fs::path& folder) {
  if (prelude_of(unit) == precompiled_) return;
  precompiled_ = prelude_of(unit);
  precompiled_file_.reset();
  constexpr size_t address_space = 1 << 30;  // the default would be nearly filled by CUB alone
  if (NVRTC(nvrtcSetPCHHeapSize)(address_space) != NVRTC_SUCCESS) return;

  setenv("TMPDIR", folder.c_str(), 1);  // or NVRTC opens a file of a guessable name in a shared folder
  const fs::path file = folder / fmt::format("{}.pch", getpid());
  std::vector<std::string> options = options_for(unit);
  options.push_back("--create-pch=" + file.string());
  if (creates_precompiled_header(precompiled_, options))
    precompiled_file_.reset(std::fopen(file.c_str(), "rb"));
  std::error_code ignored;
  fs::remove(file, ignored);
}

CompilerMessage Nvrtc::compile(const Program& program, bool wants_ptx) const {
  if (precompiled_file_ && prelude_of(program.unit) == precompiled_) {
    std::vector<std::string> options = options_for(program.unit);
    options.push_back(fmt::format("--use-pch=/proc/self/fd/{}", fileno(precompiled_file_.get())));
    CompilerMessage answer = compile_with(options, program, wants_ptx);
    // NVRTC then needs a temporary file, and only this word tells a full disk from an error in the code.
    const auto* rejected = std::get_if<Rejected>(&answer);
    if (rejected == nullptr || !boost::icontains(rejected->log, "catastrophic")) return answer;
  }
  return compile_with(options_for(program.unit), program, wants_ptx);
}

}  // namespace autotune
