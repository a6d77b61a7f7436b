#include "compile/prelude.hpp"

#include <algorithm>
#include <regex>
#include <set>

#include "space/code.hpp"

namespace autotune {
namespace {

/// Removes the three directives of an include guard that encloses all the others. If there are no others,
/// they are kept, since they may give a macro its default value.
void remove_guard(std::vector<Directive>& directives, const std::set<std::string>& defined) {
  if (directives.size() <= 3 || directives[0].keyword != "ifndef" || defined.contains(directives[0].name) ||
      directives[1].keyword != "define" || directives[1].name != directives[0].name)
    return;
  int depth = 1;
  for (size_t i = 1; i + 1 < directives.size(); ++i) {
    if (directives[i].opens_condition()) ++depth;
    if (directives[i].keyword == "endif") --depth;
    if (depth == 0 || (depth == 1 && directives[i].keyword.starts_with("el"))) return;
  }
  directives = {directives.begin() + 2, directives.end() - 1};
}

bool may_be_a_library_setting(const Directive& directive) {
  static const std::regex reserved("(_|CUB_|CCCL_|CUDA_|LIBCUDACXX_|THRUST_).*|NDEBUG");
  const bool is_like_a_function = directive.rest.starts_with('(');
  return (directive.keyword == "define" || directive.keyword == "undef") && !is_like_a_function &&
         std::regex_match(directive.name, reserved);
}

bool is_standard_or_the_toolkits(const std::string& header) {
  static const std::regex names(
      R"(\w+|(assert|float|limits|math|stddef|stdint|stdio|stdlib|string)\.h|)"
      R"((cuda|cub|thrust|cooperative_groups|nv)/.*|(cuda|cublas|curand|cufft|cusparse|cusolver|cuComplex|cooperative_groups|mma|device_|math_|vector_)\w*\.h)");
  return std::regex_match(header, names);
}

class SystemHeaderFinder {
 public:
  SystemHeaderFinder(const std::vector<CompilerOption>& options, Compiler compiler)
      : include_dirs_(folders_of_kind(options, CompilerOption::Kind::folder)),
        library_dirs_(folders_of_kind(options, CompilerOption::Kind::system_folder)),
        compiler_(compiler) {}

  const std::vector<std::string>& headers() const { return headers_; }

  void read(const std::vector<Directive>& directives, const fs::path& folder, int depth) {
    for (const Directive& directive : directives) {
      if (directive.opens_condition()) ++depth;
      if (directive.keyword == "endif") --depth;
      if (directive.keyword == "define") defined_.insert(directive.name);
      if (may_be_a_library_setting(directive)) has_ended_ = true;
      if (directive.is_include() && !has_ended_) include(directive.name, folder, depth);
    }
  }

  void read_header(const fs::path& file, int depth) {
    if (!seen_.insert(fs::canonical(file)).second) return;
    const std::string text = read_text_file(file);
    if (text.starts_with(generated_notice)) return;
    std::vector<Directive> directives = seen_by(compiler_, directives_in(text));
    remove_guard(directives, defined_);
    read(directives, file.parent_path(), depth);
  }

 private:
  void include(const std::string& name, const fs::path& folder, int depth) {
    if (const fs::path found = find_header(name, folder, include_dirs_); !found.empty()) {
      read_header(found, depth);
    } else if (name.empty() || !find_header(name, folder, library_dirs_).empty()) {
      has_ended_ = true;
    } else if (depth == 0 && is_standard_or_the_toolkits(name) && can_be_included(name) &&
               seen_.insert(name).second) {
      headers_.push_back(name);
    }
  }

  std::vector<fs::path> include_dirs_;
  std::vector<fs::path> library_dirs_;
  Compiler compiler_;
  std::set<fs::path> seen_;
  std::set<std::string> defined_;
  std::vector<std::string> headers_;
  bool has_ended_ = false;
};

}  // namespace

fs::path find_header(const std::string& name, const fs::path& beside,
                     const std::vector<fs::path>& include_dirs) {
  std::error_code ignored;
  if (fs::is_regular_file(beside / name, ignored)) return beside / name;
  for (const fs::path& folder : include_dirs) {
    if (fs::is_regular_file(folder / name, ignored)) return folder / name;
  }
  return {};
}

std::vector<fs::path> folders_of_kind(const std::vector<CompilerOption>& options, CompilerOption::Kind kind) {
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const CompilerOption& option : options) {
    const fs::path folder = option.value;
    if (option.kind == kind && !fs::exists(folder / "crt/host_config.h", ignored) &&
        !fs::exists(folder / "../crt/host_config.h", ignored))
      folders.push_back(folder);
  }
  return folders;
}

std::vector<std::string> leading_system_headers(const fs::path& source,
                                                const std::vector<CompilerOption>& options,
                                                const std::string& macro_lines, Compiler compiler) {
  const fs::path file = fs::absolute(source);
  SystemHeaderFinder finder(options, compiler);
  finder.read(directives_in(macro_lines), file.parent_path(), 0);
  finder.read_header(file, 0);
  return finder.headers();
}

}  // namespace autotune
