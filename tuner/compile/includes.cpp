#include "compile/includes.hpp"

#include <fmt/core.h>

#include <regex>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/source_text.hpp"
#include "compile/directives.hpp"

namespace autotune {
namespace {

fs::file_time_type time_of(const fs::path& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

}  // namespace

SourceFiles::SourceFiles(const std::vector<fs::path>& sources, std::vector<fs::path> include_dirs,
                         const std::string& mentions, const std::string& preamble)
    : include_dirs_(std::move(include_dirs)) {
  // NVRTC also looks beside the main file, wherever the directive stands.
  for (const fs::path& source : sources) include_dirs_.push_back(fs::absolute(source).parent_path());
  for (const fs::path& source : sources) {
    add(source);
    add_included_by(preamble, fs::absolute(source).parent_path());
  }
  add_mentioned(mentions, fs::current_path());
}

void SourceFiles::add(const fs::path& file) {
  const fs::path folder = fs::canonical(fs::absolute(file).parent_path());
  const fs::path path = folder / file.filename();
  if (!times_.emplace(path, time_of(path)).second) return;
  const std::string text = read_text_file(path);
  hashes_[path] = hash_of(text);
  has_mark_ |= without_byte_order_mark(text) != text;

  add_included_by(text, folder);
}

void SourceFiles::add_included_by(std::string_view text, const fs::path& folder) {
  for (const Directive& directive : directives_in(text)) {
    if (directive.keyword == "define") add_mentioned(directive.rest, folder);
    if (!directive.is_include()) continue;
    if (!directive.name.empty()) {
      if (!add_named(directive.name, folder)) system_includes_.insert(directive.name);
    } else {
      // `#include MACRO` may paste any name together.
      add_mentioned(directive.rest, folder);
      add_headers_in(folder);
      for (const fs::path& include_dir : include_dirs_) add_headers_in(include_dir);
    }
  }
}

std::vector<fs::path> SourceFiles::find(const std::string& name, const fs::path& beside) const {
  std::vector<fs::path> found{beside / name};
  for (const fs::path& folder : include_dirs_) found.push_back(folder / name);
  std::error_code ignored;
  std::erase_if(found, [&](const fs::path& path) { return !fs::is_regular_file(path, ignored); });
  return found;
}

bool SourceFiles::add_named(const std::string& name, const fs::path& beside) {
  const std::vector<fs::path> found = find(name, beside);
  for (const fs::path& path : found) add(path);
  return !found.empty();
}

void SourceFiles::add_mentioned(std::string_view text, const fs::path& beside) {
  static const std::regex file_name(R"re("([^"]+\.[a-zA-Z]+)"|([^\s"<>(),=]+\.[a-zA-Z]+))re");
  using Matches = std::regex_iterator<std::string_view::const_iterator>;
  if (text.find('.') == std::string::npos) return;
  for (Matches match(text.begin(), text.end(), file_name), end; match != end; ++match) {
    add_named((*match)[1].str() + (*match)[2].str(), beside);
  }
}

void SourceFiles::add_headers_in(const fs::path& folder) {
  static const std::set<fs::path> extensions{".h",  ".hh",  ".hpp", ".hxx", ".cuh",
                                             ".cu", ".inc", ".inl", ".def"};
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.is_regular_file(ignored) && extensions.contains(entry.path().extension())) add(entry.path());
  }
}

bool SourceFiles::copy_without_marks(const fs::path& folder) const {
  if (!has_mark_) return false;
  for (const auto& [path, hash] : hashes_) {
    const std::string text = read_file(path);
    write_file(folder / path.relative_path(),
               fmt::format("#line 1 \"{}\"\n{}", path.string(), without_byte_order_mark(text)),
               Durability::cache);
  }
  return true;
}

void SourceFiles::check_unchanged() {
  for (auto& [path, time] : times_) {
    const fs::file_time_type now = time_of(path);
    if (std::exchange(time, now) != now && hash_of(read_text_file(path)) != hashes_.at(path)) {
      throw InputError({path.string()},
                       "was edited while variants were being compiled from it; run the command again");
    }
  }
}

}  // namespace autotune
