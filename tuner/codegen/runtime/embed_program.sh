# shellcheck shell=sh
# Compiles the device code of one program of a kernel that takes macros, and writes it as C++ data for the
# launcher to load. OUTPUT.d lists the files that went into it, for Make or Ninja.
#
#   sh embed_program.sh OUTPUT PROGRAM.cu NVCC [OPTION...]
set -eu
output=$1
program=$2
shift 2
set -- "$@" "-I$(dirname "$program")/.." --options-file "${program%.cu}.options"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$(dirname "$output")"

code=$work/compiled.fatbin
# By default nvcc only warns of a call to a constexpr host function, and leaves it out of the kernel.
"$@" -DTUNED_KERNELS_ONLY --diag-error=20013,20015 -fatbin --keep --keep-dir "$work" -o "$code" "$program" \
  -MD -MP -MF "$output.d" -MT "$(printf '%s' "$output" | sed 's/ /\\ /g')"
if grep -qs tuned_code_is_relocatable "$work"/*.cpp1.ii; then
  code=$work/linked.fatbin
  "$@" -dlink -fatbin -o "$code" "$work/compiled.fatbin"
fi

# The program ends with a table of its kernels and variables.
name=$(sed -n 's/^const void\* \(tuned_[A-Za-z0-9_]*\)\[\].*/\1/p' "$program")
symbols=$(awk -v table="$name" -f "$(dirname "$0")/table_symbols.awk" "$work"/*.cudafe1.c "$work"/*.ptx | sed 's/.*/"&",/')
[ -n "$symbols" ] || { echo "$program: cannot find the kernels' names in nvcc's intermediate files" >&2; exit 1; }

# An initializer of zeros leaves no trace in the PTX, so the preprocessed source is searched for each.
initialized=' '
inputs=$(sed -n 's|^// Input symbols:||p' "$program")
for input in $inputs; do
  # With one statement to a line, @ for a memory space and no other attributes, a variable has no parenthesis before it.
  if sed '/^#/d' "$work"/*.cpp1.ii | tr '\n;' ' \n' |
    sed -E 's/__attribute__\(\((constant|device|managed)\)\)/@/g; s/(__attribute__ *\(\(([^()]|\([^()]*\))*\)|alignas *\([^()]*)\)//g' |
    grep -Eq "@[^{}()]*\<$input *(\[[^]]*\] *)*[={]"; then
    initialized="$initialized$input "
  fi
done

{
  echo "alignas(16) static const unsigned long long ${name}_code[] = {"
  od -A n -v -t x8 "$code" | sed 's/[0-9a-f]\{16\}/0x&,/g'
  echo "};"
  echo "extern \"C\" const char* const ${name}[] = {"
  echo "    reinterpret_cast<const char*>(${name}_code), \"$initialized\","
  echo "$symbols"
  echo "};"
} >"$output.partial"
mv "$output.partial" "$output"
