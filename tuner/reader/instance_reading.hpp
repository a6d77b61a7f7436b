// What the parts of the reader share while they read one instance of a space.
#pragma once

#include <map>
#include <string>

#include "expr/scope.hpp"
#include "space/document.hpp"
#include "space/space.hpp"

namespace autotune {

/// What an expression may read, besides an instance's integers.
struct Access {
  bool parameters = false;
  bool sizes = false;
  bool device = false;
  bool index = false;
  bool occupancy = false;
};

inline constexpr Access per_size{.sizes = true, .device = true};
inline constexpr Access per_element = [] {
  Access access = per_size;
  access.index = true;
  return access;
}();
inline constexpr Access per_variant{.parameters = true, .device = true};
inline constexpr Access per_launch{.parameters = true, .sizes = true, .device = true};

struct Reading {
  Space space;
  std::map<std::string, Value> instance_values{};
  std::map<std::string, std::string> lets{};  ///< expanded
  bool checks_files = true;
  bool has_setup = false;
  size_t values_left = 0;  ///< that its parameters may still take

  Scope scope(Access access) const;
  /// Refuses a name that is no identifier, or that a parameter, a size or an instance's value already has.
  void check_new_name(const SpaceNode& entry, std::string_view what) const;

  /// The text with `sizeof(TYPE)` and the names of `let` written out.
  std::string expand(const SpaceNode& node) const;
  Expression expression(SpaceNode& node, Access access, bool is_real = false) const;
  /// One that names one of the choices, or a word parameter that does, and gives its index.
  Expression choice(const SpaceNode& node, Access access, const std::vector<std::string>& choices) const;
  int64_t integer(SpaceNode& node) const;
  /// Finite and not negative.
  double magnitude(SpaceNode& node) const;
  /// An integer, a boolean or a word.
  Value value(SpaceNode& node) const;
  /// Relative to the space's file.
  fs::path path(const SpaceNode& node, const std::string& text,
                fs::file_type type = fs::file_type::regular) const;
  /// C++ text, with the instance's values put in and cut at the parameters.
  KernelName cpp_text(SpaceNode& node) const;
};

bool read_boolean(SpaceNode& node);
/// The index of the node's text among the choices.
size_t read_choice(const SpaceNode& node, const std::vector<std::string>& choices);

// variables.cpp
void read_parameters(Reading& reading, SpaceNode& node);
/// The first call names the sizes.
std::vector<Size> read_sizes(Reading& reading, SpaceNode& node);
void read_lets(Reading& reading, SpaceNode& node);
void read_default(Reading& reading, SpaceNode& node);
/// The node's value among those of a parameter.
int64_t read_parameter_value(const Reading& reading, size_t parameter, SpaceNode& node);

// kernels.cpp
void read_compilation(Reading& reading, Fields& fields);

/// Sets Parameter::is_compiled, and refuses a parameter without effect.
void trace_parameters(Space& space);

// steps.cpp
/// The space's own `kernel` and `launch` or `steps`, and its `loop`.
void read_steps(Reading& reading, Fields& fields);
/// Likewise for the reference or a set-up, with its `source` and `arguments`.
Helper read_helper(Reading& reading, Fields& fields);
void read_setup(Reading& reading, SpaceNode& node);

// buffers.cpp
/// `verify` may be null.
void read_buffer(const Reading& reading, const Fields& fields, const Fields* verify, Argument& buffer);
void refuse_keys(const Fields& fields, std::initializer_list<std::string_view> keys, std::string_view holder);

// arguments.cpp
/// `verify` may be null.
void read_arguments(Reading& reading, SpaceNode& node, const Fields* verify);
/// Takes `x.npy` or `{raw: x.bin}`.
DataFile read_data_file(const Reading& reading, SpaceNode& node, ElementType type);
/// The index of the argument with this name.
size_t find_argument(const Space& space, const std::string& name, const SpaceNode& where);

}  // namespace autotune
