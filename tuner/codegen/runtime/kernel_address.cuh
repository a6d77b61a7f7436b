#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace tuned::detail {

/// Stops the build unless the kernel's parameters have these sizes. Arguments are passed as raw bytes, as in
/// tuning, so their types may differ.
template <std::size_t... argument_bytes, class... Arguments>
auto kernel_address(void (*kernel)(Arguments...)) {
  static_assert(
      std::is_same_v<std::index_sequence<argument_bytes...>, std::index_sequence<sizeof(Arguments)...>>,
      "this kernel's parameters are not the arguments that it was tuned with; retune it");
  return reinterpret_cast<const void*>(kernel);
}

/// The addresses of one program's kernels and symbols, by index.
template <class... Pointees>
const void* pick_address(int index, const Pointees*... addresses) {
  const void* const all[] = {addresses...};
  return all[index];
}

}  // namespace tuned::detail
