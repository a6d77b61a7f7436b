// How messages travel between a parent and its child: a length, then that many bytes, on a socket.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace autotune {

inline constexpr int child_socket_descriptor = 3;

std::string frame(std::string_view message);

/// Cuts a stream of bytes into messages.
class FrameReader {
 public:
  void append(std::string_view bytes);
  std::optional<std::string> next();

 private:
  std::string pending_;
  size_t start_ = 0;
};

/// A child's end of the socket. The process dies with its parent, however that ends.
class Parent {
 public:
  Parent();

  /// Waits for a message. Nothing once the parent has closed the socket.
  std::optional<std::string> receive();
  static void send(std::string_view message);

 private:
  FrameReader reader_;
};

}  // namespace autotune
