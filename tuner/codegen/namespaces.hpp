// Keeps the code of different output folders apart.
//
// Everything is defined in a namespace whose name ends with a hash of its contents, so the linker can only
// merge definitions that are the same. The list of GPUs has one such namespace, and each space has its own,
// so a new winner changes no other space's files. Include guards carry the same hashes. The names that users
// write, such as `tuned::reduce`, are namespaces that hold only a using-directive.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace autotune::codegen {

/// What one space's code needs to know of its output folder. The namespaces are inside runtime_namespace().
struct Namespaces {
  std::string gpus;   ///< such as "gpus_1a2b3c4d"
  std::string space;  ///< such as "reduce_5e6f7a8b"
  bool has_one_gpu = false;

  /// The namespace of an instance of the space, or of the space itself for "".
  std::string of_instance(const std::string& instance) const {
    return instance.empty() ? space : space + "::" + instance;
  }
};

/// "NAME_1a2b3c4d".
std::string with_hash_of(std::string_view name, std::string_view contents);

/// The code inside an include guard.
std::string guarded(std::string_view name, std::string_view code);

/// Makes the contents of a hashed namespace visible under the name that users write.
struct Export {
  std::string name;  ///< after `tuned::`; empty for `tuned` itself
  std::string from;  ///< in full
};

/// The using-directives, in TUNED_NAMESPACE if that is defined and else in `tuned`.
std::string exported(const std::vector<Export>& exports);

/// The same, but only one output folder may give `tuned` these names: a second, with another `hashed_name`,
/// is a compile error. `macros` have no namespace, so they are defined only along with the names in `tuned`.
std::string exported_once(std::string_view hashed_name, const std::vector<Export>& exports,
                          std::string_view macros);

}  // namespace autotune::codegen
