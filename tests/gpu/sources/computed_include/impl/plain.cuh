__device__ inline float f(int i) {
  __nanosleep(2000);
  return i % 100;
}
