autotune_library(gpu autotune_worker CUDA::toolkit ${CMAKE_DL_LIBS})

# Machine code for each generation, and PTX for later ones.
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)
add_custom_command(OUTPUT ${fatbin} VERBATIM
  DEPENDS kernels.cu comparison.hpp kernel_arguments.hpp ../trial/element_type.hpp
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -arch=all-major -std=c++20 --compress-mode=size --threads=0
          $<IF:$<BOOL:${AUTOTUNE_WERROR}>,--Werror=all-warnings,--Wreorder>
          -I${PROJECT_SOURCE_DIR}/tuner -o ${fatbin} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu)
autotune_embed(autotune_gpu helper_kernels ${fatbin})

autotune_program(autotune-worker main.cpp)
target_link_libraries(autotune-worker PRIVATE autotune_gpu)
