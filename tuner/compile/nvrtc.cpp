#include "compile/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <nvrtc.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <regex>

#include "base/error.hpp"
#include "base/files.hpp"
#include "compile/diagnostics.hpp"

namespace autotune {
namespace {

void check_nvrtc(nvrtcResult result) {
  if (result != NVRTC_SUCCESS)
    throw MachineError(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
}

class NvrtcProgram {
 public:
  explicit NvrtcProgram(const Unit& unit) {
    check_nvrtc(nvrtcCreateProgram(&handle_, unit.text.c_str(), unit.name.c_str(), 0, nullptr, nullptr));
  }
  ~NvrtcProgram() { nvrtcDestroyProgram(&handle_); }
  NvrtcProgram(const NvrtcProgram&) = delete;
  NvrtcProgram& operator=(const NvrtcProgram&) = delete;

  void instantiate(const std::string& kernel) {
    check_nvrtc(nvrtcAddNameExpression(handle_, kernel.c_str()));
  }

  /// Whether the code is free of errors.
  bool compile(const std::vector<std::string>& options) {
    // Without --no-cache NVRTC starts the driver, and a hit in its own cache loses the ptxas log.
    std::vector<const char*> words{"--no-cache"};
    for (const std::string& option : options) words.push_back(option.c_str());
    const nvrtcResult result = nvrtcCompileProgram(handle_, static_cast<int>(words.size()), words.data());
    if (result == NVRTC_SUCCESS || result == NVRTC_ERROR_COMPILATION) return result == NVRTC_SUCCESS;
    if (result == NVRTC_ERROR_INVALID_OPTION) {
      throw InputError(rejection(log()).cause + "; correct the space's `options`, which must be NVRTC's");
    }
    throw MachineError(fmt::format("NVRTC failed: {}\n{}", nvrtcGetErrorString(result), log()));
  }

  std::string symbol(const std::string& kernel) const {
    const char* lowered = nullptr;
    check_nvrtc(nvrtcGetLoweredName(handle_, kernel.c_str(), &lowered));
    return lowered;
  }

  std::string log() const { return text(nvrtcGetProgramLogSize, nvrtcGetProgramLog); }
  std::string ptx() const { return text(nvrtcGetPTXSize, nvrtcGetPTX); }
  std::string cubin() const { return bytes(nvrtcGetCUBINSize, nvrtcGetCUBIN); }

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

/// The headers that came with the loaded library, or else those of the usual places.
std::optional<fs::path> toolkit_headers() {
  std::vector<fs::path> roots;
  if (Dl_info library{}; dladdr(reinterpret_cast<void*>(&nvrtcVersion), &library) != 0) {
    roots.push_back(fs::weakly_canonical(library.dli_fname).parent_path().parent_path());
  }
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"}) {
    if (const char* root = std::getenv(variable)) roots.emplace_back(root);
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/usr"});
  const auto root =
      std::ranges::find_if(roots, [](const fs::path& r) { return fs::exists(r / "include/cuda_fp16.h"); });
  return root == roots.end() ? std::nullopt : std::optional(*root / "include");
}

}  // namespace

Nvrtc::Nvrtc() {
  if (const auto headers = toolkit_headers()) {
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
  check_nvrtc(nvrtcGetNumSupportedArchs(&count));
  Toolkit toolkit{version[1], std::vector<int>(count)};
  check_nvrtc(nvrtcGetSupportedArchs(toolkit.architectures.data()));
  return toolkit;
}

CompilerMessage Nvrtc::compile(const Program& program) const {
  NvrtcProgram handle(program.unit);
  for (const std::string& kernel : program.kernels) handle.instantiate(kernel);
  std::vector<std::string> options = program.unit.options;
  options.insert(options.end(), toolkit_options_.begin(), toolkit_options_.end());
  if (!handle.compile(options)) return Rejected{handle.log()};

  Built built{.cubin = handle.cubin()};
  if (built.cubin.empty())
    throw InputError("the space's `options` keep NVRTC from making a cubin; remove that option");
  const std::string ptx = handle.ptx();
  const std::string log = handle.log();
  for (const std::string& kernel : program.kernels) {
    const std::string symbol = handle.symbol(kernel);
    if (ptx.find(".entry " + symbol + "(") == std::string::npos) {
      return Rejected{fmt::format("error: {} is not a __global__ function with a body", kernel)};
    }
    built.kernels.push_back(describe_kernel(symbol, ptx, log));
  }
  return built;
}

}  // namespace autotune
