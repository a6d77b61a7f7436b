#!/usr/bin/env bash
# A project that fetches autotune from git and has only records, as after a fresh clone.
source "$(dirname "$0")/common.sh"

# From the working tree, so that uncommitted edits count and no checkout is needed.
mkdir repository
cp -r "$source_dir"/{CMakeLists.txt,cmake,docs,examples,schema,spaces,templates,tuner} repository
git -C repository init --quiet --initial-branch=main
git -C repository add .
git -C repository -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false commit --quiet -m Test

copy_consumer project
cd project
echo '[{"directory": ".", "file": "launches.cu", "command": "nvcc -Iinclude -DTARGET_MACRO=1"}]' >commands.json
"$build_dir/tests/scripted/autotune" kernels --compile-commands commands.json
rm -r out/tuned out/tuned_params.h out/trials

cmake -B build -G "Unix Makefiles" -DAUTOTUNE_URL="file://$scratch/repository"
cmake --build build
has "tile 3" build/app
lacks ".cu.o" cmake --build build
has retune cmake --build build --target help

# The parent is as it was.
has "Total Tests: 0" ctest --test-dir build -N
cmake --install build --prefix installed
[[ ! -e installed && ! -e build/CPackConfig.cmake ]]
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
has "" sh -c '! grep -E "^(CMAKE_PROJECT_VERSION|Boost|fmt|CUDAToolkit|CPACK)" build/CMakeCache.txt'
