// Attention in the manner of FlashAttention (Dao et al., 2022). A task is one head of one row. It takes a block of
// queries at a time, so the weights stay in the cache, and keeps none of them: memory is linear in the length.
#include <ATen/ops/addmm_cpu_dispatch.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <c10/core/InferenceMode.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "kernels.h"

namespace {

constexpr int64_t BLOCK = 128;

// e^x for x <= 0, as 2^n times a Taylor series, which the compiler can vectorize. NaN stays NaN.
inline float exponential(float x) {
  constexpr float ROUNDER = 0x1.8p23f;
  x = x < -80.f ? -80.f : x;
  const float shifted = x * 1.44269504f + ROUNDER, n = shifted - ROUNDER;
  const float r = (x - n * 0.693359375f) + n * 2.12194440e-4f;
  const float series = 1 + r * (1 + r * (1 / 2.f + r * (1 / 6.f + r * (1 / 24.f + r * (1 / 120.f + r * (1 / 720.f))))));
  const float result = series * std::bit_cast<float>((std::bit_cast<uint32_t>(shifted) + 127) << 23);
  // Tiny weights would make denormal products, which are slow.
  return x < -40.f ? 0.f : result;
}

VECTORIZED float largestOf(const float* x, int count) {
  float most = -INFINITY;
#pragma omp simd reduction(max : most)
  for (int i = 0; i < count; i++) most = x[i] > most ? x[i] : most;
  return most;
}

// x becomes e^(x - shift). Returns its sum.
VECTORIZED float exponentiate(float* x, int count, float shift) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += x[i] = exponential(x[i] - shift);
  return sum;
}

VECTORIZED void addTo(float* __restrict x, const float* other, int count) {
  for (int i = 0; i < count; i++) x[i] += other[i];
}

VECTORIZED void multiply(float* __restrict x, const float* factors, int count) {
  for (int i = 0; i < count; i++) x[i] *= factors[i];
}

// Takes the slopes of the dropped weights back to the scores, and drops the weights.
VECTORIZED void softmaxBackward(float* __restrict slopes, float* __restrict weights, const float* factors, int count,
                                float mean) {
  for (int i = 0; i < count; i++) {
    slopes[i] = weights[i] * (slopes[i] * factors[i] - mean);
    weights[i] *= factors[i];
  }
}

struct Matrix {
  float* data;
  int64_t rows, columns, rowStep, columnStep = 1;

  float* row(int64_t index) const { return data + index * rowStep; }
  Matrix someRows(int64_t first, int64_t count) const { return {row(first), count, columns, rowStep}; }
  Matrix someColumns(int64_t first, int64_t count) const { return {data + first, rows, count, rowStep}; }
  Matrix transposed() const { return {data, columns, rows, columnStep, rowStep}; }
  at::Tensor view() const { return at::from_blob(data, {rows, columns}, {rowStep, columnStep}); }
};

// result = scale a b, or with `adding` result += scale a b.
void product(Matrix result, Matrix a, Matrix b, double scale, bool adding) {
  at::Tensor view = result.view();
  at::cpu::addmm_(view, a.view(), b.view(), adding ? 1 : 0, scale);
}

// Consecutive keys, and the column at which they stand in a block's scores.
struct Run {
  int64_t key, count, column;
};

// One head of one row.
struct Task {
  const AttentionPlan& plan;
  int64_t index, head, firstQuery, queries, firstKey, keys;
  // Points at the bias of offset 0.
  const float* bias;

  Matrix of(const at::Tensor& x, int64_t first, int64_t count) const {
    return {x.data_ptr<float>() + first * x.stride(0) + head * x.stride(1), count, x.size(2), x.stride(0)};
  }
  Matrix byQuery(const at::Tensor& x) const { return of(x, firstQuery, queries); }
  Matrix byKey(const at::Tensor& x) const { return of(x, firstKey, keys); }
};

// Some queries of a task, with the keys that any of them sees.
struct Block {
  const Task& task;
  int64_t first, count, globals;
  Run near;
  std::vector<Run> runs;

  Block(const Task& task, int64_t first) : task(task), first(first), count(std::min(BLOCK, task.queries - first)) {
    globals = std::min(task.plan.globals, task.keys);
    const int64_t start = lowest(0);
    near = {start, end(count - 1) - start, globals};
    for (Run run : {Run{0, globals, 0}, near}) {
      if (run.count > 0) runs.push_back(run);
    }
  }

  int64_t lowest(int64_t i) const { return std::clamp(first + i - task.plan.before, globals, task.keys); }
  int64_t end(int64_t i) const { return std::clamp(first + i + task.plan.after + 1, globals, task.keys); }
  int64_t columns() const { return globals + near.count; }
  Matrix rowsOf(Matrix byQuery) const { return byQuery.someRows(first, count); }

  // Rows a power of two apart would share their lines of the cache.
  Matrix scratch(std::vector<float>& memory) const {
    const int64_t step = (columns() + 15) / 32 * 32 + 16;
    if (std::ssize(memory) < count * step) memory.resize(count * step);
    return {memory.data(), count, columns(), step};
  }

  // result = scale a keysᵀ
  void against(Matrix result, Matrix a, Matrix keys, double scale) const {
    for (Run run : runs) {
      product(result.someColumns(run.column, run.count), a, keys.someRows(run.key, run.count).transposed(), scale, false);
    }
  }

  // result = scale weights keys
  void mix(Matrix result, Matrix weights, Matrix keys, double scale) const {
    for (Run run : runs) {
      product(result, weights.someColumns(run.column, run.count), keys.someRows(run.key, run.count), scale, run.column > 0);
    }
  }

  // keys += scale weightsᵀ a
  void spread(Matrix keys, Matrix weights, Matrix a, double scale) const {
    for (Run run : runs) {
      product(keys.someRows(run.key, run.count), weights.someColumns(run.column, run.count).transposed(), a, scale, true);
    }
  }

  // Adds the bias to query i's scores, and shuts out the keys that only its neighbours see.
  void adjust(float* scores, int64_t i) const {
    for (Run run : runs) {
      if (task.bias) addTo(scores + run.column, task.bias + run.key - first - i, run.count);
    }
    float* own = scores + globals;
    std::fill(own, own + (lowest(i) - near.key), -INFINITY);
    std::fill(own + (end(i) - near.key), own + near.count, -INFINITY);
  }

  const float* dropoutFactors(int64_t i) const {
    thread_local std::vector<float> factors;
    factors.resize(columns());
    drawDropout(factors.data(), columns(), task.plan.dropout, task.plan.seed, (task.index << 24) + first + i);
    return factors.data();
  }
};

std::vector<int64_t> startsOf(const std::vector<int64_t>& lengths, int64_t total) {
  std::vector<int64_t> starts(lengths.size() + 1);
  std::partial_sum(lengths.begin(), lengths.end(), starts.begin() + 1);
  TORCH_CHECK(starts.back() == total, "the lengths add up to ", starts.back(), ", not ", total);
  return starts;
}

void forEachBlock(const AttentionPlan& plan, at::TensorList inputs, const std::function<void(const Block&)>& work) {
  const at::Tensor &q = inputs[0], &k = inputs[1], &v = inputs[2], &bias = inputs[3];
  const int64_t rows = plan.queryLengths.size();
  TORCH_CHECK(std::ssize(plan.keyLengths) == rows && k.sizes() == v.sizes() && q.sizes().slice(1) == k.sizes().slice(1));
  TORCH_CHECK(q.stride(2) == 1 && k.stride(2) == 1 && v.stride(2) == 1, "expected each head's elements side by side");
  TORCH_CHECK(!bias.defined() || (bias.is_contiguous() && bias.size(0) == q.size(1)), "expected a bias for each head");
  const auto queryStarts = startsOf(plan.queryLengths, q.size(0)), keyStarts = startsOf(plan.keyLengths, k.size(0));
  inParallel(rows * q.size(1), [&](int64_t index) {
    c10::InferenceMode withoutAutograd;
    const int64_t head = index / rows, row = index % rows, queries = plan.queryLengths[row], keys = plan.keyLengths[row];
    TORCH_CHECK(keys > 0 && (!bias.defined() || bias.size(1) >= 2 * std::max(queries, keys) - 1));
    const float* line = bias.defined() ? bias.data_ptr<float>() + head * bias.size(1) + bias.size(1) / 2 : nullptr;
    const Task task{plan, index, head, queryStarts[row], queries, keyStarts[row], keys, line};
    for (int64_t first = 0; first < queries; first += BLOCK) work(Block(task, first));
  });
}

thread_local std::vector<float> weightMemory, slopeMemory;

}  // namespace

std::pair<at::Tensor, at::Tensor> attend(const AttentionPlan& plan, at::TensorList inputs) {
  const at::Tensor &q = inputs[0], &k = inputs[1], &v = inputs[2];
  const at::Tensor output = at::empty(q.sizes()), logSums = at::empty({q.size(0), q.size(1), 1});
  forEachBlock(plan, inputs, [&](const Block& block) {
    const Task& task = block.task;
    const Matrix weights = block.scratch(weightMemory), mixed = block.rowsOf(task.byQuery(output));
    block.against(weights, block.rowsOf(task.byQuery(q)), task.byKey(k), plan.scale);
    const Matrix logs = block.rowsOf(task.byQuery(logSums));
    float sums[BLOCK];
    for (int64_t i = 0; i < block.count; i++) {
      float* own = weights.row(i);
      block.adjust(own, i);
      const float most = largestOf(own, weights.columns);
      sums[i] = exponentiate(own, weights.columns, most);
      *logs.row(i) = most + std::log(sums[i]);
      if (plan.dropout > 0) multiply(own, block.dropoutFactors(i), weights.columns);
    }
    block.mix(mixed, weights, task.byKey(v), 1);
    for (int64_t i = 0; i < block.count; i++) {
      for (float *x = mixed.row(i), *end = x + mixed.columns, share = 1 / sums[i]; x < end; x++) *x *= share;
    }
  });
  return {output, logSums};
}

std::vector<at::Tensor> attendBackward(const AttentionPlan& plan, at::TensorList inputs, const at::Tensor& output,
                                       const at::Tensor& logSums, const at::Tensor& gradient) {
  const at::Tensor &q = inputs[0], &k = inputs[1], &v = inputs[2], &bias = inputs[3];
  const at::Tensor given = gradient.contiguous(), dq = at::empty(q.sizes());
  const at::Tensor dk = at::zeros(k.sizes()), dv = at::zeros(v.sizes());
  // A line for each task, so that no two threads add to one number.
  const at::Tensor lines = bias.defined() ? at::zeros({q.size(1), std::ssize(plan.keyLengths), bias.size(1)}) : bias;
  forEachBlock(plan, inputs, [&](const Block& block) {
    const Task& task = block.task;
    const Matrix weights = block.scratch(weightMemory), slopes = block.scratch(slopeMemory);
    const Matrix queries = block.rowsOf(task.byQuery(q)), pull = block.rowsOf(task.byQuery(given));
    const Matrix mixed = block.rowsOf(task.byQuery(output)), logs = block.rowsOf(task.byQuery(logSums));
    block.against(weights, queries, task.byKey(k), plan.scale);
    block.against(slopes, pull, task.byKey(v), 1);
    float* line = task.bias ? lines.data_ptr<float>() + task.index * bias.size(1) + bias.size(1) / 2 : nullptr;
    for (int64_t i = 0; i < block.count; i++) {
      block.adjust(weights.row(i), i);
      exponentiate(weights.row(i), weights.columns, *logs.row(i));
      const float mean = std::transform_reduce(pull.row(i), pull.row(i) + pull.columns, mixed.row(i), 0.f);
      softmaxBackward(slopes.row(i), weights.row(i), block.dropoutFactors(i), weights.columns, mean);
      for (Run run : block.runs) {
        if (line) addTo(line + run.key - block.first - i, slopes.row(i) + run.column, run.count);
      }
    }
    block.mix(block.rowsOf(task.byQuery(dq)), slopes, task.byKey(k), plan.scale);
    block.spread(task.byKey(dk), slopes, queries, plan.scale);
    block.spread(task.byKey(dv), weights, pull, 1);
  });
  return {dq, dk, dv, bias.defined() ? lines.sum(1) : bias};
}
