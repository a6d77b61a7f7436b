// What the parts of the reader share while they read one instance of a space.
#pragma once

#include <map>
#include <set>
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

/// The space being built, and the context in which its expressions are read.
struct Reading {
  Space space;
  std::map<std::string, Value> instance_values{};
  std::map<std::string, std::string> lets{};  ///< the definitions in `let`, with earlier ones substituted
  bool checks_files = true;
  bool has_setup = false;
  size_t values_left = 0;  ///< how many more parameter values fit the file's limit

  Scope scope(Access access) const;
  /// Refuses a name that is no identifier, or that a parameter, a size or an instance's value already has.
  void check_new_name(const SpaceNode& entry, std::string_view what) const;

  /// The text with `sizeof(TYPE)` and the names from `let` substituted.
  std::string expand(const SpaceNode& node) const;
  Expression expression(SpaceNode& node, Access access, bool is_real = false) const;
  /// Reads one of the choices, or a parameter whose words are among them. The expression gives the index in
  /// `choices`.
  Expression choice(const SpaceNode& node, Access access, const std::vector<std::string>& choices) const;
  int64_t integer(SpaceNode& node) const;
  /// Reads a number that must be finite and not negative.
  double magnitude(SpaceNode& node) const;
  /// An integer, a boolean or a word.
  Value value(SpaceNode& node) const;
  /// Relative to the space's file.
  fs::path path(const SpaceNode& node, const std::string& text,
                fs::file_type type = fs::file_type::regular) const;
  /// Reads C++ text, substitutes the instance's values, and splits it at the parameters that it names.
  KernelName cpp_text(SpaceNode& node) const;
};

bool read_boolean(SpaceNode& node);
/// The index of the node's text among the choices.
size_t read_choice(const SpaceNode& node, const std::vector<std::string>& choices);

// variables.cpp
void check_value_count(const SpaceNode& node, size_t count, size_t most);
/// Appends the values of `{from, to}`, with its `step` or `times`.
void append_range(const Reading& reading, SpaceNode& node, size_t most, std::vector<int64_t>& values);
/// The entry's items, of which there must be some.
std::vector<SpaceNode>& listed_values(SpaceNode& entry);
void remove_repeats(std::vector<int64_t>& values);
void read_parameters(Reading& reading, SpaceNode& node);
void read_lets(Reading& reading, SpaceNode& node);
void read_default(Reading& reading, SpaceNode& node);
/// The node's value among those of a parameter.
int64_t read_parameter_value(const Reading& reading, size_t parameter, SpaceNode& node);

// kernels.cpp
void read_compilation(Reading& reading, Fields& fields);

/// The slots that the launches, the loop and the arguments read.
std::set<Slot> launch_slots(const Space& space);

/// Sets Parameter::is_compiled, and refuses a parameter without effect.
void trace_parameters(Space& space);

// steps.cpp
/// Reads the space's `kernel` and `launch`, or its `steps`, and its `loop`.
void read_steps(Reading& reading, Fields& fields);
/// Like read_steps(), for the reference, the checker or a set-up. Also reads its `source` and `arguments`.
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
