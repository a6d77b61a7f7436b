// Finds the files that a source may include, without a compiler: NVRTC cannot list them, and they may differ
// from variant to variant. Most conditions are ignored, so the answer errs on the side of too many.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace autotune {

/// The user's files that some code depends on, as they were when scanned. The toolkit's own are left out.
class SourceFiles {
 public:
  /// `mentions` is other text that may name a file, such as options. `preamble` is code that stands before
  /// each source.
  SourceFiles(const std::vector<fs::path>& sources, std::vector<fs::path> include_dirs,
              const std::string& mentions, const std::string& preamble);

  /// Hashes by absolute path. Line ends do not count.
  const std::map<fs::path, std::string>& hashes() const { return hashes_; }
  /// The names that the files include and that are none of the user's.
  const std::set<std::string>& system_includes() const { return system_includes_; }
  /// The user's files that a directive in the folder `beside` may mean, the likeliest first.
  std::vector<fs::path> find(const std::string& name, const fs::path& beside) const;
  /// NVRTC cannot read a byte-order mark. If any file has one, writes all of them under `folder` without it,
  /// at their own paths from there, and returns true.
  bool copy_without_marks(const fs::path& folder) const;
  /// Throws InputError if a file has been edited since.
  void check_unchanged();

 private:
  void add(const fs::path& file);
  void add_included_by(std::string_view text, const fs::path& folder);
  bool add_named(const std::string& name, const fs::path& beside);
  void add_mentioned(std::string_view text, const fs::path& beside);
  void add_headers_in(const fs::path& folder);

  std::vector<fs::path> include_dirs_;
  std::map<fs::path, std::string> hashes_;
  std::map<fs::path, fs::file_time_type> times_;
  std::set<std::string> system_includes_;
  bool has_mark_ = false;
};

}  // namespace autotune
