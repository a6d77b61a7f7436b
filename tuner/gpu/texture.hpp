#pragma once

#include "gpu/stream.hpp"

namespace autotune {

/// A texture object over a buffer: the buffer itself in one dimension, and in two a CUDA array with a copy of
/// it.
class TextureObject {
 public:
  /// Throws KernelFailure if the GPU has no such texture.
  TextureObject(const Buffer& buffer, Bytes data);
  // NOLINTNEXTLINE(bugprone-exception-escape): only a missing driver throws, and this object came from it
  ~TextureObject() { DRIVER_FUNCTION(cuTexObjectDestroy)(object_); }
  TextureObject(const TextureObject&) = delete;
  TextureObject& operator=(const TextureObject&) = delete;

  CUtexObject handle() const { return object_; }
  /// After the buffer was filled.
  void update(const Stream& stream) const;

 private:
  Bytes data_;
  size_t rows_;
  Owned<CUarray> array_;
  CUtexObject object_ = 0;
};

}  // namespace autotune
