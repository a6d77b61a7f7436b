#pragma once

#include "gpu/stream.hpp"

namespace autotune {

/// A texture object for a buffer. A 1D texture reads the buffer itself. A 2D texture reads a copy of it in a
/// CUDA array.
class TextureObject {
 public:
  /// Throws KernelFailure if the GPU has no such texture.
  TextureObject(const Buffer& buffer, Bytes data);
  // NOLINTNEXTLINE(bugprone-exception-escape): only a missing driver throws, and this object came from it
  ~TextureObject() { DRIVER_FUNCTION(cuTexObjectDestroy)(object_); }
  TextureObject(const TextureObject&) = delete;
  TextureObject& operator=(const TextureObject&) = delete;

  CUtexObject handle() const { return object_; }
  /// Copies the buffer into the CUDA array, if there is one. Call it after filling the buffer.
  void update(const Stream& stream) const;

 private:
  Bytes data_;
  size_t rows_;
  Owned<CUarray> array_;
  CUtexObject object_ = 0;
};

}  // namespace autotune
