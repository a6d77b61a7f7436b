extern "C" __global__ void scan_rows_reference(const unsigned* in, unsigned* out, int columns) {
  const size_t row = static_cast<size_t>(blockIdx.x) * columns;
  unsigned sum = 0;
  for (int column = 0; column < columns; ++column) out[row + column] = sum += in[row + column];
}
