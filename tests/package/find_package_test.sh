#!/usr/bin/env bash
# A project that uses the package, from before its first tuning. The GPU is the scripted one of tests/cli.
source "$(dirname "$0")/common.sh"

unpack "moved prefix"
cp "$build_dir/tests/scripted/autotune-worker" "moved prefix/libexec/autotune"
copy_consumer "my project"
cd "my project"
build() { cmake --build build --verbose "$@"; }

has "has no record" cmake -B build -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
build --target retune
build
has "tile 3" build/app
programs() { grep -c 'extern "C"' build/autotune/app/macro.tuned.cu; }
has 2 programs
lacks ".cu.o" build
has "No change" build --target retune
has "current" "$scratch/moved prefix/bin/autotune" status kernels

# A record that says the same rebuilds nothing, and a generated file that is lost comes back.
touch out/records/*/*.json
lacks ".cu.o" build
rm out/tuned/macro.1.cu
has macro.1.inc build

# Another machine's record arrives, with another winner, and so another source.
mkdir out/records/other_gpu
sed 's/Scripted GPU/Other GPU/; s/"width": 2/"width": 4/' out/records/scripted_gpu/macro.json \
  >out/records/other_gpu/macro.json
build
has 3 programs
rm -r out/records/other_gpu
build
has 2 programs
[[ ! -e out/tuned/macro.3.cu ]]

# A record that another compiler measured.
lacks "measured" cmake build
CUDACXX='' "$scratch/moved prefix/bin/autotune" kernels/macro.yaml --quiet
has "measured" cmake build

build --target retune
cp CMakeLists.txt CMakeLists.before
echo 'target_compile_definitions(app PRIVATE CELLS=100)' >>CMakeLists.txt
has "present options" build
cp CMakeLists.before CMakeLists.txt
lacks "present options" build

lacks "is stale" cmake build
cp build/autotune/app/macro.tuned.cu before.cu
sed -i 's/= TARGET_MACRO/= TARGET_MACRO + 5/' include/of_the_target.h
has "is stale" build
has differ sh -c '! cmp before.cu build/autotune/app/macro.tuned.cu'

echo damaged >out/records/scripted_gpu/macro.json
has "damaged" sh -c '! cmake --build build'

# The example, on a copy so that the checkout stays as it is.
mkdir ../copy
cp -r "$source_dir"/{examples,spaces,templates,out} ../copy
cmake -S ../copy/examples/sum -B ../copy/built -G Ninja -DCMAKE_PREFIX_PATH="$scratch/moved prefix"
cmake --build ../copy/built
