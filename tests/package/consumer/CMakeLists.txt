cmake_minimum_required(VERSION 3.22)
set(CMAKE_CUDA_ARCHITECTURES 90-virtual)
project(consumer LANGUAGES CXX CUDA)
set(CMAKE_CXX_STANDARD 11)  # which autotune_attach must raise
enable_testing()

if(AUTOTUNE_URL)
  include(FetchContent)
  FetchContent_Declare(autotune GIT_REPOSITORY ${AUTOTUNE_URL} GIT_TAG main)
  FetchContent_MakeAvailable(autotune)
else()
  find_package(autotune 0.1 REQUIRED)
endif()

add_executable(app main.cpp launches.cu)
target_compile_definitions(app PRIVATE TARGET_MACRO=1)
target_include_directories(app PRIVATE include)
autotune_attach(app SPACES kernels GPU scripted_gpu RETUNE_OPTIONS --quiet)
