# shellcheck shell=bash
# What the other scripts share: installing whatever is missing, and building. Source it in the project's root.

build_dir=$PWD/build
venv_dir=$build_dir/venv
wheels_dir=$build_dir/cuda
oldest_cuda=$(sed -n 's/^find_package(CUDAToolkit \([0-9.]*\).*/\1/p' cmake/Dependencies.cmake)

say() { printf '%s\n' "$*" >&2; }

as_root() {
  if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# install_packages PACKAGE...: Debian packages. PACKAGE:PROGRAM is not needed if that program is on the PATH.
install_packages() {
  local wanted missing=()
  for wanted; do
    if [[ $wanted == *:* ]]; then
      command -v "${wanted#*:}" >/dev/null || missing+=("${wanted%:*}")
    elif [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$wanted" 2>/dev/null | sort -u) != installed ]]; then
      missing+=("$wanted")
    fi
  done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    say "There is no apt here, so going on as if this system had its equivalents of: ${missing[*]}"
    return
  fi
  say "Installing ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# pip_install ARGUMENT...: with the pip of a virtual environment in the build folder.
pip_install() {
  if [[ ! -x $venv_dir/bin/pip ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv ca-certificates
    python3 -m venv "$venv_dir"
  fi
  "$venv_dir/bin/pip" install --quiet --disable-pip-version-check "$@"
}

# is_toolkit FOLDER: whether it holds nvcc and NVRTC, in a version that is new enough.
is_toolkit() {
  [[ -x $1/bin/nvcc && -f $1/include/nvrtc.h ]] || return 1
  local version
  version=$("$1/bin/nvcc" --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
  printf '%s\n' "$oldest_cuda" "$version" | sort --check=quiet --version-sort
}

install_toolkit_from_wheels() {
  say "Found no CUDA toolkit $oldest_cuda or newer. Installing NVIDIA's CUDA 13.0 wheels into $wheels_dir"
  local staging=$wheels_dir.partial library
  rm -rf "$staging" "$wheels_dir"
  pip_install --no-deps --target "$staging" nvidia-cuda-{nvcc,nvrtc,crt}==13.0.88 nvidia-nvvm==13.0.88 \
    nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
  # The wheels lack the names that nvcc, CMake and the linker look for.
  local toolkit=$staging/nvidia/cu13
  ln -s lib "$toolkit/lib64"
  for library in cudart nvrtc; do ln -sf "lib$library.so.13" "$toolkit/lib/lib$library.so"; done
  mv "$toolkit" "$wheels_dir"
  rm -rf "$staging"
}

find_toolkit() {
  local nvcc folder
  nvcc=$(command -v nvcc) && nvcc=$(realpath "$nvcc")
  for folder in "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda "$wheels_dir"; do
    if [[ $folder ]] && is_toolkit "$folder"; then
      printf '%s\n' "$folder"
      return
    fi
  done
  return 1
}

# Sets CUDA_HOME, and puts that toolkit's nvcc on the PATH.
set_up_toolkit() {
  if ! CUDA_HOME=$(find_toolkit); then
    install_toolkit_from_wheels
    CUDA_HOME=$wheels_dir
  fi
  export CUDA_HOME PATH=$CUDA_HOME/bin:$PATH
}

# set_up [PACKAGE...]: all that the build needs, and these packages.
set_up() {
  install_packages g++:g++ cmake:cmake ninja-build:ninja libboost-dev libboost-program-options-dev \
    libyaml-cpp-dev libsqlite3-dev nlohmann-json3-dev libfmt-dev libxxhash-dev libeigen3-dev zlib1g-dev "$@"
  set_up_toolkit
}

# build [CMAKE_OPTION...]
build() {
  # Unlike -G, the variable leaves an existing build folder's generator alone.
  CMAKE_GENERATOR=Ninja cmake -S . -B "$build_dir" --log-level=WARNING -DCUDAToolkit_ROOT="$CUDA_HOME" "$@"
  cmake --build "$build_dir" --parallel "$(nproc)"
}

# run_checks NAME...: runs the function check_NAME for each, and fails at the end if any did.
run_checks() {
  local check failed=()
  set +e
  for check; do
    say "Checking $check"
    (set -e; "check_$check")
    # shellcheck disable=SC2181 # inside a condition, the check would run without `set -e`
    (($? == 0)) || failed+=("$check")
  done
  ((${#failed[@]} == 0)) || say "Failed: ${failed[*]}"
  ((${#failed[@]} == 0))
}
