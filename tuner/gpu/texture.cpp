#include "gpu/texture.hpp"

#include <fmt/core.h>

#include "gpu/modules.hpp"

namespace autotune {
namespace {

CUarray_format array_format(const ElementTraits& type) {
  if (type.is_floating()) return type.bytes == 2 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  constexpr std::array signed_formats{CU_AD_FORMAT_SIGNED_INT8, CU_AD_FORMAT_SIGNED_INT16,
                                      CU_AD_FORMAT_SIGNED_INT32};
  constexpr std::array unsigned_formats{CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_UNSIGNED_INT16,
                                        CU_AD_FORMAT_UNSIGNED_INT32};
  return (type.is_signed ? signed_formats : unsigned_formats).at(type.bytes / 2);
}

}  // namespace

TextureObject::TextureObject(const Buffer& buffer, Bytes data) try
    : data_(data), rows_(buffer.texture->height), array_(nullptr, DRIVER_FUNCTION(cuArrayDestroy)) {
  const Texture& texture = *buffer.texture;
  const CUarray_format format = array_format(traits_of(buffer.type));
  const auto lanes = static_cast<unsigned>(texture.lanes);
  CUDA_RESOURCE_DESC resource{.resType = texture.is_2d ? CU_RESOURCE_TYPE_ARRAY : CU_RESOURCE_TYPE_LINEAR};
  if (texture.is_2d) {
    const CUDA_ARRAY_DESCRIPTOR shape{static_cast<size_t>(texture.width), rows_, format, lanes};
    DRIVER(cuArrayCreate, &resource.res.array.hArray, &shape);
    array_.reset(resource.res.array.hArray);
  } else {
    resource.res.linear = {data.address, format, lanes, data.size};
  }
  const CUaddress_mode outside = texture.has_border ? CU_TR_ADDRESS_MODE_BORDER : CU_TR_ADDRESS_MODE_CLAMP;
  const CUDA_TEXTURE_DESC reading{
      .addressMode = {outside, outside, outside},
      .filterMode = texture.interpolates ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT,
      .flags = traits_of(buffer.type).is_floating() ? 0U : CU_TRSF_READ_AS_INTEGER};
  DRIVER(cuTexObjectCreate, &object_, &resource, &reading, nullptr);
} catch (const DriverError& error) {
  if (error.code() != CUDA_ERROR_INVALID_VALUE) throw;
  throw KernelFailure(Status::over_limit,
                      fmt::format("the texture '{}', of {} elements, is beyond this GPU's limits",
                                  buffer.name, buffer.count));
}

void TextureObject::update(const Stream& stream) const {
  if (!array_) return;
  const size_t row_bytes = data_.size / rows_;
  const CUDA_MEMCPY2D copy{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = data_.address,
                           .srcPitch = row_bytes,
                           .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                           .dstArray = array_.get(),
                           .WidthInBytes = row_bytes,
                           .Height = rows_};
  // Only cuMemcpy2DUnaligned accepts any pitch, and it takes no stream, so the stream must finish first.
  stream.synchronize();
  DRIVER(cuMemcpy2DUnaligned, &copy);
  DRIVER(cuStreamSynchronize, nullptr);
}

}  // namespace autotune
