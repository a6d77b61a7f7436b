// How the parts of a space are spelled in generated code.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "codegen/catalog.hpp"
#include "space/space.hpp"

namespace autotune::codegen {

/// "TUNED_REDUCE_F32_BLOCK_SIZE".
std::string parameter_macro(const Space& space, const Parameter& parameter);

/// The macro by which generated code knows that it is built with the space's options.
std::string options_marker(const std::string& space_name);

/// "reduce", or "reduce.f32": how the names of an instance's own files begin.
std::string file_stem(const Space& space);

/// A word's name in its parameter's enum.
std::string enumerator_of(const Space& space, int64_t word);

/// `int`, `long long`, `bool` or the parameter's enum.
std::string parameter_type(const Parameter& parameter);

/// An initializer of the space's `Parameters`.
/// `scope`, such as "reduce::", stands before the name of each enum.
std::string parameters_literal(const Space& space, const Config& config, const std::string& scope = "");

std::vector<const Argument*> symbols_of(const Space& space);
/// The name as the tuner compiled it, qualified so that it means the same in any scope.
std::string global_name(const Space& space, const KernelName& name, const Config& config);
/// Code for the address of a step's kernel, which stops the build if the kernel's parameters have changed.
std::string checked_kernel_address(const Space& space, size_t step, const Config& config);
/// Code for the address of a row's kernel or symbol number `tuned_index`.
std::string addresses_code(const Space& space, const Config& config);

/// Gives unique names to the parameters of one generated function. They are the space's names where C++
/// allows.
class LocalNames {
 public:
  explicit LocalNames(const Space& space);
  std::string add(const std::string& wanted);
  std::vector<std::string> add_all(const std::vector<std::string>& wanted);

 private:
  std::set<std::string> taken_;
};

/// "long long n" for each name.
std::vector<std::string> size_declarations(const std::vector<std::string>& names);
/// An initializer of the space's `Size`.
std::string sizes_literal(const std::vector<std::string>& values);

/// The names in the space's generated code that its kernel may have made into macros.
std::set<std::string> possible_macros(const TunedFile& file);

}  // namespace autotune::codegen
