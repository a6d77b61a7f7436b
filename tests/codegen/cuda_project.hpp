#pragma once

#include "codegen/project.hpp"

namespace autotune::testing {

/// A template kernel and a macro kernel, tuned on an H100, and the program of `on_gpu.cu` that launches them.
class CudaProject : public Project {
 public:
  CudaProject() {
    const std::vector<RowText> stamp_rows{{"block=128 kib=1 cache=l1", "n=1024", "", "n=4096"},
                                          {"block=128 kib=1 cache=shared", "n=8192", "n=4096", "n=65536"},
                                          {"block=256 kib=60 cache=none", "n=1048576", "n=65536", ""}};
    const std::vector<RowText> mark_rows{{"BLOCK=32", "n=1024", "", "n=65536"},
                                         {"BLOCK=256", "n=1048576", "n=65536", ""}};
    emit(
        {record(text_of("stamp.yaml"), h100(), stamp_rows), record(text_of("mark.yaml"), h100(), mark_rows)});
  }

  Ran build(std::string_view flags) const {
    return run(fmt::format(
        "make -s -f out/tuned/rules.mk mark.tuned.cpp NVCCFLAGS='-Werror all-warnings {0}' && "
        "nvcc -std=c++17 -Werror all-warnings -Xcompiler -Wall,-Wextra,-Wshadow,-Werror -Iout {0} "
        "--options-file out/tuned/stamp.options on_gpu.cu on_gpu_other_unit.cu mark.tuned.cpp -o on_gpu",
        flags));
  }
};

}  // namespace autotune::testing
