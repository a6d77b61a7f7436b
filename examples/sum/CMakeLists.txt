# With autotune installed: cmake -B build -DCMAKE_CUDA_ARCHITECTURES=90 && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(sum LANGUAGES CUDA)

find_package(autotune REQUIRED)

add_executable(sum main.cu)
autotune_attach(sum SPACES ../../spaces/reduce.yaml OUT ../../out)
