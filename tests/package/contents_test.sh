#!/usr/bin/env bash
# What the packages hold, and that it works from anywhere.
source "$(dirname "$0")/common.sh"

unpack prefix
dpkg-deb --extract "$packages"/autotune_*.deb deb
diff <(cd prefix && find . | sort) <(cd deb/usr && find . | sort)
has libstdc++ dpkg-deb --field "$packages"/autotune_*.deb Depends
lacks cuda dpkg-deb --field "$packages"/autotune_*.deb Depends
ln -s "$scratch/deb/usr/bin/autotune" link
has "the default compiles" ./link check deb/usr/share/autotune/spaces/reduce.yaml

# The man page has every command and option of --help.
autotune=prefix/bin/autotune
page=$(sed 's/\\&//g; s/\\-/-/g' prefix/share/man/man1/autotune.1)
for command in tune $($autotune --help | awk '$1 == "autotune" && $2 ~ /^[a-z]+$/ { print $2 }'); do
  [[ $command == tune ]] || has ".SS autotune $command" echo "$page"
  for option in $($autotune "$command" --help | awk '$1 ~ /^--/ { print $1 }'); do has "$option" echo "$page"; done
done

# A toolkit in an odd place, known by a header that only it has.
toolkit=$(dirname "$(dirname "$(realpath "$CUDACXX")")")
mkdir -p elsewhere/{bin,include,lib}
ln -s "$toolkit"/lib64/libnvrtc* elsewhere/lib
touch elsewhere/include/{cuda_fp16.h,only_elsewhere.h}
install /dev/null elsewhere/bin/nvcc
printf '#include <only_elsewhere.h>\n__global__ void one(float* y, int n) { y[0] = n; }\n' >one.cu
$autotune init one.cu
has "the default compiles" env CUDA_HOME=elsewhere $autotune check one.yaml --fresh
has "the default compiles" env CUDA_HOME=/none CUDA_PATH="$PWD/elsewhere" $autotune check one.yaml --fresh
has "the default compiles" env -u CUDA_HOME -u CUDA_PATH PATH="$PWD/elsewhere/bin" $autotune check one.yaml --fresh
has only_elsewhere.h sh -c "! $autotune check one.yaml --fresh"
cmp "$(sed -n '1s/^# yaml-language-server: .schema=//p' one.yaml)" "$source_dir/schema/space.schema.json"

# The guide, as far as it goes without a GPU.
status=0
CUDA_VISIBLE_DEVICES='' "$source_dir/tests/package/installed" "$packages"/autotune-*.tar.gz >guide.log 2>&1 || status=$?
has "smooth: 24 valid of 24 combinations; the default compiles" cat guide.log
((status == 3))
