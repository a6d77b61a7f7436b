#!/usr/bin/env bash
# lint_examples.sh BUILD_DIR: checks examples/nightly with systemd's linter and with actionlint, which is
# installed into the build folder if it is missing. Exits 77 if either cannot be had.
set -euo pipefail
tools=$1/actionlint
cd "$(dirname "$0")/../../examples/nightly"
PATH=$PATH:$tools/bin

if ! command -v actionlint >/dev/null; then
  version=1.7
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools" --channel conda-forge "actionlint=$version" || true
  elif command -v go >/dev/null; then
    GOBIN=$tools/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$version" || true
  fi
fi

missing=()
if command -v systemd-analyze >/dev/null; then
  # It only warns of a misspelt key, so any word about these files fails.
  said=$(systemd-analyze verify --man=no ./autotune.service ./autotune.timer 2>&1) || { echo "$said"; exit 1; }
  if grep autotune <<<"$said"; then exit 1; fi
else
  missing+=(systemd-analyze)
fi
if command -v actionlint >/dev/null; then
  actionlint -config-file actionlint.yaml retune.yml
else
  missing+=(actionlint)
fi

((${#missing[@]} == 0)) || { echo "Skipped: found no ${missing[*]}"; exit 77; }
