// The kernels as operators of the dispatcher, with their gradients.
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/library.h>

#include "kernels.h"

namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// From PyTorch's generator, so that its seed and its saved state govern these masks too.
uint64_t drawSeed(double dropout) {
  TORCH_CHECK(dropout >= 0 && dropout < 1, "expected a probability below 1");
  return dropout > 0 ? at::empty({}, at::kLong).random_().item<int64_t>() : 0;
}

struct AddDropped : torch::autograd::Function<AddDropped> {
  static Tensor forward(AutogradContext* context, const Tensor& x, const std::optional<Tensor>& onto, double dropout) {
    const int64_t seed = drawSeed(dropout);
    context->saved_data = {{"dropout", dropout}, {"seed", seed}, {"adds", onto.has_value()}};
    return addDropped(onto.value_or(Tensor()), x, dropout, seed);
  }

  static variable_list backward(AutogradContext* context, variable_list gradients) {
    auto& saved = context->saved_data;
    return {addDropped({}, gradients[0], saved["dropout"].toDouble(), saved["seed"].toInt()),
            saved["adds"].toBool() ? gradients[0] : Tensor(), {}};
  }
};

struct SavedPlan : torch::CustomClassHolder {
  AttentionPlan plan;
  explicit SavedPlan(AttentionPlan plan) : plan(std::move(plan)) {}
};

struct Attend : torch::autograd::Function<Attend> {
  static Tensor forward(AutogradContext* context, const Tensor& q, const Tensor& k, const Tensor& v,
                        const std::optional<Tensor>& bias, const AttentionPlan& plan) {
    auto [output, logSums] = attend(plan, {q, k, v, bias.value_or(Tensor())});
    context->save_for_backward({q, k, v, bias.value_or(Tensor()), output, logSums});
    context->saved_data["plan"] = c10::IValue::make_capsule(c10::make_intrusive<SavedPlan>(plan));
    return output;
  }

  static variable_list backward(AutogradContext* context, variable_list gradients) {
    const variable_list saved = context->get_saved_variables();
    const AttentionPlan& plan = static_cast<SavedPlan&>(*context->saved_data["plan"].toCapsule()).plan;
    variable_list results = attendBackward(plan, at::TensorList(saved).slice(0, 4), saved[4], saved[5], gradients[0]);
    results.emplace_back();
    return results;
  }
};

}  // namespace

TORCH_LIBRARY_FRAGMENT(patentlab, library) {
  library.def("dropout(Tensor x, Tensor? onto, float probability) -> Tensor",
              [](const Tensor& x, const std::optional<Tensor>& onto, double probability) {
                return AddDropped::apply(x, onto, probability);
              });
  library.def(
      "attend(Tensor q, Tensor k, Tensor v, Tensor? bias, int[] queryLengths, int[] keyLengths, int before, int after,"
      " int globals, float scale, float dropout) -> Tensor",
      [](const Tensor& q, const Tensor& k, const Tensor& v, const std::optional<Tensor>& bias,
         at::IntArrayRef queryLengths, at::IntArrayRef keyLengths, int64_t before, int64_t after, int64_t globals,
         double scale, double dropout) {
        const AttentionPlan plan{queryLengths.vec(), keyLengths.vec(), before, after, globals, scale, dropout, drawSeed(dropout)};
        return Attend::apply(q, k, v, bias, plan);
      });
}
