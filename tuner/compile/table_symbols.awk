# Prints the symbol in the device code of each entry of a table of addresses, one to a line.
#
#   awk -v table=NAME -f table_symbols.awk PROGRAM.cudafe1.c PROGRAM.ptx
#
# nvcc keeps both files under --keep. The first spells the table with mangled names, and a kernel as its host stub.

# The kernel's own name within a mangled one: `k` in _Z1kPf and in _ZN2ns1kEPf.
function unqualified(mangled,    is_nested, count, name) {
  is_nested = sub(/^_ZN/, "", mangled)
  sub(/^_Z/, "", mangled)
  while (match(mangled, /^[0-9]+/)) {
    count = substr(mangled, 1, RLENGTH) + 0
    name = substr(mangled, RLENGTH + 1, count)
    mangled = substr(mangled, RLENGTH + 1 + count)
    if (!is_nested) break
  }
  return name
}

# Relocatable code gives a static kernel a prefix, and C linkage leaves a kernel unmangled.
function entry_of(mangled,    entry) {
  if (mangled in entries) return mangled
  for (entry in entries) {
    if (entry ~ ("^__nv_static_.*_" mangled "$")) return entry
  }
  return (unqualified(mangled) in entries) ? unqualified(mangled) : mangled
}

FILENAME ~ /\.ptx$/ {
  if (sub(/^(\.[a-z]+ )?\.entry /, "")) {
    sub(/\(.*/, "")
    entries[$0] = 1
  }
  next
}

!/^#/ && initializer !~ /}/ && (initializer != "" || $0 ~ (table "\\[[0-9]+\\] =")) { initializer = initializer $0 }

END {
  sub(/}.*/, "", initializer)
  count = split(initializer, items, /\(\(const void \*\)/)
  for (i = 2; i <= count; ++i) {
    symbol = items[i]
    sub(/[^A-Za-z0-9_$]+$/, "", symbol)
    sub(/.*[^A-Za-z0-9_$]/, "", symbol)
    if (sub(/^__device_stub_/, "", symbol)) symbol = entry_of(symbol)
    print symbol
  }
}
