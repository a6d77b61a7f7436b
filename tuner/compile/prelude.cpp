#include "compile/prelude.hpp"

#include <algorithm>
#include <regex>

#include "compile/directives.hpp"
#include "space/code.hpp"

namespace autotune {
namespace {

/// Leaves out the three directives of an include guard, if there is one around all the others. With no others
/// it may be a setting's default.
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

class PreludeWriter {
 public:
  explicit PreludeWriter(const SourceFiles& files) : files_(files) {}

  const std::string& prelude() const { return prelude_; }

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
    std::vector<Directive> directives = directives_in(read_file(file));
    remove_guard(directives, defined_);
    read(directives, file.parent_path(), depth);
  }

 private:
  void include(const std::string& name, const fs::path& folder, int depth) {
    if (name.empty()) {
      has_ended_ = true;
    } else if (const std::vector<fs::path> found = files_.find(name, folder); !found.empty()) {
      read_header(found.front(), depth);
    } else if (depth == 0 && seen_.insert(name).second) {
      prelude_ += include_if_found(name);
    }
  }

  const SourceFiles& files_;
  std::set<fs::path> seen_;
  std::set<std::string> defined_;
  std::string prelude_;
  bool has_ended_ = false;
};

}  // namespace

std::string system_prelude(const SourceFiles& files, const std::string& macro_lines, const fs::path& source) {
  const fs::path file = fs::absolute(source);
  PreludeWriter writer(files);
  writer.read(directives_in(macro_lines), file.parent_path(), 0);
  writer.read_header(file, 0);
  return writer.prelude();
}

}  // namespace autotune
