#pragma once

#include <utility>

namespace tuned::detail {

/// Arguments reach a kernel as bytes, as they did while it was tuned, so their sizes are all that must agree.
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
