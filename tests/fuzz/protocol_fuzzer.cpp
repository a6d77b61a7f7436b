// Feeds bytes to both ends of the worker protocol. They may be refused, but what is accepted must survive
// being sent again.
#include <cstdlib>

#include "base/frame.hpp"
#include "worker/protocol.hpp"

namespace {

template <class Decode, class Encode>
void round_trip(std::string_view bytes, Decode decode, Encode encode) {
  std::string encoded;
  try {
    encoded = encode(decode(bytes));
  } catch (const std::exception&) {
    return;
  }
  if (encode(decode(encoded)) != encoded) std::abort();
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace autotune;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  round_trip(bytes, decode_request, encode_request);
  round_trip(bytes, decode_reply, encode_reply);

  FrameReader raw;
  raw.append(bytes);
  while (raw.next()) continue;
  FrameReader in_pieces;
  const std::string framed = frame(bytes);
  in_pieces.append(framed.substr(0, size / 2));
  if (in_pieces.next()) std::abort();
  in_pieces.append(framed.substr(size / 2));
  if (in_pieces.next() != bytes) std::abort();
  return 0;
}
