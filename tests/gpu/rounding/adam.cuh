#pragma once

#include "common.cuh"

enum class Form { textbook, folded };

// The tenth step of AdamW, computed in Real.
template <class Real, Form form, class T>
__device__ void update(T& weight, T& mean, T& square, Real g, Real rate) {
  const Real beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, decay = 0.01;
  const Real correction1 = 0.6513215599, correction2 = 0.009955119790251790;
  Real w = wide(weight), m = wide(mean), v = wide(square);
  if constexpr (form == Form::textbook) {
    m = beta1 * m + (1 - beta1) * g;
    v = beta2 * v + (1 - beta2) * g * g;
    w -= rate * (m / correction1 / (sqrt(v / correction2) + epsilon) + decay * w);
  } else {
    // The decay comes first, the averages are interpolations, and the corrections are folded into constants.
    w *= 1 - rate * decay;
    m += (1 - beta1) * (g - m);
    v += (1 - beta2) * (g * g - v);
    w -= rate / correction1 * (m / (sqrt(v) * rsqrt(correction2) + epsilon));
  }
  weight = T(w);
  mean = T(m);
  square = T(v);
}

template <class T, Form form>
__global__ void adam(T* w, T* m, T* v, const T* g, float rate, Index n) {
  const Index i = thread_index();
  if (i < n) update<Wide<T>, form>(w[i], m[i], v[i], wide(g[i]), rate);
}

template <class T>
__global__ void adam_reference(T* w, T* m, T* v, const T* g, float rate, Index n) {
  const Index i = thread_index();
  if (i < n) update<double, Form::textbook>(w[i], m[i], v[i], exact(g[i]), rate);
}
