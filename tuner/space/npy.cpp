#include "space/npy.hpp"

#include <fmt/core.h>

#include <charconv>
#include <fstream>

#include "expr/lexer.hpp"
#include "expr/names.hpp"

namespace autotune {
namespace {

/// NumPy's code for the type, without the byte order.
std::string dtype_of(const ElementTraits& type) {
  if (type.type == ElementType::boolean) return "b1";
  if (type.type == ElementType::bfloat16) return "u2";
  if (type.is_floating()) return fmt::format("f{}", type.bytes);
  return fmt::format("{}{}", type.is_signed ? 'i' : 'u', type.bytes);
}

/// The Python dictionary at the start of the file, or an empty text. The stream ends up at the data.
std::string read_npy_header(std::istream& stream) {
  std::string start(8, '\0');
  stream.read(start.data(), std::ssize(start));
  if (!start.starts_with("\x93NUMPY") || start[6] < 1 || start[6] > 3) return "";
  uint32_t length = 0;
  stream.read(reinterpret_cast<char*>(&length), start[6] == 1 ? 2 : 4);
  if (length > 1 << 20) return "";
  std::string header(length, '\0');
  return stream.read(header.data(), length) ? header : "";
}

/// The header's tokens from this key's value on, or only the end token if the key is missing.
std::span<const Token> npy_field(const std::vector<Token>& tokens, std::string_view key) {
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    const auto [kind, text] = tokens[i];
    if (kind == Token::Kind::quoted && text.substr(1, text.size() - 2) == key)
      return std::span(tokens).subspan(i + 2);
  }
  return std::span(tokens).last(1);
}

Checked element_count(std::span<const Token> shape) {
  Checked count{1, shape.front().text == "("};
  for (const Token& token : shape.subspan(1)) {
    if (token.text == ")") return count;
    if (token.text == ",") continue;
    Checked extent{};
    extent.ok = std::from_chars(token.text.begin(), token.text.end(), extent.value).ec == std::errc();
    count = count * extent;
  }
  return tuned::detail::failure();
}

}  // namespace

FileData locate_data(const DataFile& file, ElementType type) {
  const auto refusal = [&](std::string_view message) {
    return InputError(file.where, fmt::format("'{}' {}", file.path.string(), message));
  };
  std::ifstream stream(file.path, std::ios::binary);
  if (!stream) throw refusal("cannot be read; check that it exists, and its permissions");
  if (file.is_raw) {
    const int64_t bytes = stream.seekg(0, std::ios::end).tellg();
    if (bytes % traits_of(type).bytes == 0) return {file.path.string(), 0, bytes / traits_of(type).bytes};
    throw refusal(
        fmt::format("has {} bytes, which is not a whole number of {} elements; check the argument's `type`",
                    bytes, traits_of(type).name));
  }
  const std::string header = read_npy_header(stream);
  const std::vector<Token> tokens = tokenize(header);
  const Token descr = npy_field(tokens, "descr").front();
  const std::optional<bool> is_fortran = parse_boolean(npy_field(tokens, "fortran_order").front().text);
  const Checked count = element_count(npy_field(tokens, "shape"));
  if (descr.kind != Token::Kind::quoted || descr.text.size() < 4 || !is_fortran || !count.ok) {
    throw refusal("is not a .npy file of plain numbers; write it with numpy.save");
  }
  if (*is_fortran) throw refusal("is in Fortran order; save numpy.ascontiguousarray(array)");

  const ElementTraits& traits = traits_of(type);
  const std::string wanted = dtype_of(traits);
  const std::string_view dtype = descr.text.substr(2, descr.text.size() - 3);
  if (dtype != wanted && (type != ElementType::bfloat16 || dtype != "V2")) {
    throw refusal(
        fmt::format("holds {}, but the argument is {}; change its `type`, or save the array as '<{}'",
                    excerpt(dtype), traits.name, wanted));
  }
  if (descr.text[1] == '>' && traits.bytes > 1) {
    throw refusal(fmt::format("is big-endian; save array.astype('<{}')", wanted));
  }
  const int64_t offset = stream.tellg();
  const int64_t present = (stream.seekg(0, std::ios::end).tellg() - offset) / traits.bytes;
  if (present < count.value) {
    throw refusal(fmt::format("is truncated, with {} of {} elements; write it again", present, count.value));
  }
  return {file.path.string(), offset, count.value};
}

}  // namespace autotune
