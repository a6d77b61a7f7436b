# shellcheck shell=bash
# What the tests of this folder share. Each takes the build folder as its argument, and runs in a scratch folder.
set -euo pipefail
source_dir=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build_dir=$(realpath "$1")
packages=$build_dir/tests/packages
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
trap 'echo "Failed in line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$scratch"
export AUTOTUNE_CACHE_DIR=$scratch/cache SCRIPTED_COUNT=$scratch/measurements

# has TEXT COMMAND...: the command succeeds and prints the text. `lacks` is the opposite.
has() { judge "$@" 0; }
lacks() { judge "$@" 1; }
judge() {
  local command=("${@:2:$#-2}") output missing=0
  output=$("${command[@]}" 2>&1) || missing=2
  [[ $missing == 2 || $output == *"$1"* ]] || missing=1
  [[ $missing != "${!#}" ]] || return 0
  printf '%s\n' "$output" "Unexpected output or failure of '${command[*]}', looking for '$1'" >&2
  exit 1
}

# unpack FOLDER: the archive, far from where it was built.
unpack() {
  mkdir "$1"
  tar -xzf "$packages"/autotune-*.tar.gz -C "$1" --strip-components=1
}

copy_consumer() { cp -r "$source_dir/tests/package/consumer" "$1"; }
