#include <ATen/TensorIterator.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>

#include <atomic>

#include "kernels.h"

namespace {

constexpr int64_t CHUNK = 8192;

VECTORIZED void hashToFactors(float* factors, int count, uint32_t start, uint32_t below, float kept) {
  for (int i = 0; i < count; i++) {
    uint32_t x = start + i * 0x9e3779b9u;  // then the last steps of MurmurHash3
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    factors[i] = (x ^ (x >> 16)) < below ? 0.f : kept;
  }
}

VECTORIZED void multiplyAdd(float* __restrict result, const float* x, const float* onto, int count) {
  for (int i = 0; i < count; i++) result[i] *= x[i];
  for (int i = 0; onto && i < count; i++) result[i] += onto[i];
}

}  // namespace

// at::parallel_for is a template that needs the OpenMP flags that libtorch was built with. An iterator is compiled in.
void inParallel(int64_t count, const std::function<void(int64_t)>& task) {
  std::atomic<int64_t> next = 0;
  auto takeTasks = [&](char**, const int64_t*, int64_t) {
    for (int64_t index; (index = next++) < count;) task(index);
  };
  const at::Tensor places = at::empty({count}, at::kByte);
  at::TensorIteratorConfig().add_const_input(places).build().for_each(takeTasks, /*grain_size=*/2);
}

void drawDropout(float* factors, int64_t count, double probability, uint64_t seed, uint64_t stream) {
  uint64_t x = seed + stream * 0x9e3779b97f4a7c15u;  // SplitMix64
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
  hashToFactors(factors, count, x >> 32, probability * 0x1p32, 1 / (1 - probability));
}

at::Tensor addDropped(const at::Tensor& onto, const at::Tensor& x, double probability, uint64_t seed) {
  TORCH_CHECK(!onto.defined() || onto.sizes() == x.sizes(), "expected tensors of one shape");
  const at::Tensor input = x.contiguous(), base = onto.defined() ? onto.contiguous() : onto;
  at::Tensor result = at::empty_like(input);
  const float *from = input.const_data_ptr<float>(), *added = base.defined() ? base.const_data_ptr<float>() : nullptr;
  float* to = result.data_ptr<float>();
  inParallel((x.numel() + CHUNK - 1) / CHUNK, [&](int64_t chunk) {
    const int64_t start = chunk * CHUNK, count = std::min(CHUNK, x.numel() - start);
    drawDropout(to + start, count, probability, seed, chunk);
    multiplyAdd(to + start, from + start, added ? added + start : nullptr, count);
  });
  return result;
}
