#include "base/frame.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/error.hpp"

namespace autotune {

using FrameLength = uint32_t;

std::string frame(std::string_view message) {
  const auto length = static_cast<FrameLength>(message.size());
  std::string framed(sizeof length, '\0');
  std::memcpy(framed.data(), &length, sizeof length);
  return framed.append(message);
}

void FrameReader::append(std::string_view bytes) {
  pending_.erase(0, start_);
  start_ = 0;
  pending_.append(bytes);
}

std::optional<std::string> FrameReader::next() {
  FrameLength length = 0;
  const size_t available = pending_.size() - start_;
  if (available < sizeof length) return std::nullopt;
  std::memcpy(&length, pending_.data() + start_, sizeof length);
  if (available - sizeof length < length) return std::nullopt;
  start_ += sizeof length + length;
  return pending_.substr(start_ - length, length);
}

Parent::Parent() {
  ucred creator{};
  socklen_t size = sizeof creator;
  if (getsockopt(child_socket_descriptor, SOL_SOCKET, SO_PEERCRED, &creator, &size) != 0) {
    throw InputError("this program is a part of autotune; run autotune itself");
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A program that this one starts must not keep the socket open, or the parent would miss this one's end.
  fcntl(child_socket_descriptor, F_SETFD, FD_CLOEXEC);
  // Crashes are expected here, and a core file for each would fill the disk.
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  // If the parent died before the prctl call, no signal will come. Sending on its socket detects that.
  if (::send(child_socket_descriptor, "", 0, MSG_NOSIGNAL) < 0) std::_Exit(EXIT_FAILURE);
}

std::optional<std::string> Parent::receive() {
  std::array<char, 1 << 16> chunk;
  while (true) {
    if (auto message = reader_.next()) return message;
    const ssize_t count = read(child_socket_descriptor, chunk.data(), chunk.size());
    if (count > 0) {
      reader_.append({chunk.data(), static_cast<size_t>(count)});
    } else if (count == 0 || errno != EINTR) {
      return std::nullopt;
    }
  }
}

void Parent::send(std::string_view message) {
  const std::string framed = frame(message);
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t count = ::send(child_socket_descriptor, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) std::_Exit(EXIT_FAILURE);
    if (count > 0) rest.remove_prefix(count);
  }
}

}  // namespace autotune
