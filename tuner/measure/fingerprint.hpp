#pragma once

#include <map>

#include "compile/inputs.hpp"
#include "measure/compiler_choice.hpp"
#include "records/record.hpp"

namespace autotune {

/// The files that a space's measurements depend on, under the names that records give them. Which files a
/// variant reads may depend on its macros, so each one's are noted as it is compiled.
class SpaceInputs {
 public:
  /// `common` is what the default variant and the reference read.
  SpaceInputs(const Space& space, const Inputs& common, InputHasher& hasher);

  /// With the space's data files.
  const FileHashes& common_files() const { return common_; }
  const std::string& system_hash() const { return system_hash_; }
  /// The common files, and those that only some variants read, as far as they are known.
  FileHashes all_files() const;

  void note_compiled(const Config& config, const Inputs& inputs);
  /// Notes a stored trial's extra files. Returns false instead if one has changed since.
  bool note_stored(const Config& config, const FileHashes& extra_files);
  FileHashes extra_files_of(const Config& config) const;

 private:
  std::string name_of_file(const fs::path& path) const;

  const Space& space_;
  InputHasher& hasher_;
  fs::path home_;
  FileHashes common_;
  std::string system_hash_;
  std::map<std::string, FileHashes> extra_by_inputs_;  ///< by Inputs::hash
  std::map<Config, FileHashes> extra_by_variant_;      ///< only for those that have any
};

/// A hash of all that a trial depends on, but for its extra files. Adding values to a parameter, adding
/// sizes, or moving the checkout leaves it the same.
std::string study_key(const Space& space, const std::string& definition, const Config& default_config,
                      const Device& device, const Fingerprint& fingerprint, const std::string& toolchain);

}  // namespace autotune
