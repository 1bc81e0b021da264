// CPU kernels for what PyTorch does slowly there: it draws dropout masks on one thread, and has no fused attention with
// dropout. Here a mask is a hash of a seed and a place, so it is never stored and does not depend on the threads.
#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

// Compiles a loop for each vector width, and picks one when the binding loads.
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORIZED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORIZED
#endif

// Runs task(0) to task(count - 1) on libtorch's threads, each of which takes the next when it is free.
void inParallel(int64_t count, const std::function<void(int64_t)>& task);

// For i below `count`, factors[i] becomes 0 with this probability and otherwise 1 / (1 - probability).
void drawDropout(float* factors, int64_t count, double probability, uint64_t seed, uint64_t stream);

// x with dropout, plus `onto` if that is defined. All are float32.
at::Tensor addDropped(const at::Tensor& onto, const at::Tensor& x, double probability, uint64_t seed);

// Which keys each query sees in a packed batch, whose rows lie end to end.
struct AttentionPlan {
  std::vector<int64_t> queryLengths, keyLengths;
  // A query sees its row's first `globals` keys, and those from `before` places before its own to `after` after it.
  int64_t before, after, globals;
  double scale, dropout;
  uint64_t seed;
};

// q, k and v are [tokens, heads, width]. `bias` is undefined, or [heads, 2n - 1] by the key's place less the query's,
// from 1 - n. Returns the output, and the log of each softmax's denominator.
std::pair<at::Tensor, at::Tensor> attend(const AttentionPlan& plan, at::TensorList qkvBias);

// The gradients of q, k, v and the bias. The attention weights are computed again.
std::vector<at::Tensor> attendBackward(const AttentionPlan& plan, at::TensorList qkvBias, const at::Tensor& output,
                                       const at::Tensor& logSums, const at::Tensor& gradient);
