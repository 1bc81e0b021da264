// libtorch for Node. `call` reaches every operator: it looks the name up in the dispatcher and converts the arguments
// by the operator's schema. The other functions are what the dispatcher does not hold. Nothing here knows of any
// model, and src/neural/torch/binding.ts gives the types. torch/torch.h is left out because it is slow to compile.
#include <ATen/Context.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/Parallel.h>
#include <ATen/ScalarOps.h>
#include <ATen/core/Tensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <c10/core/GradMode.h>
#include <node_api.h>
#include <torch/version.h>

#include <cmath>
#include <cstring>

#include "arena.h"

namespace {

using c10::IValue;
using c10::TypeKind;

// JavaScript holds a number for each tensor. Numbers are never reused, so use after `free` is an error and no crash.
auto& tensors = *new std::unordered_map<int64_t, at::Tensor>();
int64_t lastHandle = 0;
napi_ref tensorClass = nullptr;

// One call from JavaScript: its arguments, and conversions in both directions.
struct Js {
  napi_env env;
  napi_value args[3];

  void check(napi_status status, const char* expected) const { TORCH_CHECK(status == napi_ok, "expected ", expected); }

  template <typename T>
  T read(napi_status (*get)(napi_env, napi_value, T*), napi_value value, const char* expected) const {
    T result;
    check(get(env, value, &result), expected);
    return result;
  }

  template <typename T, typename U>
  napi_value make(napi_status (*create)(napi_env, T, napi_value*), U value) const {
    napi_value result;
    check(create(env, value, &result), "room for a value");
    return result;
  }

  napi_valuetype typeOf(napi_value value) const { return read(napi_typeof, value, "a value"); }
  double number(napi_value value) const { return read(napi_get_value_double, value, "a number"); }
  int64_t integer(napi_value value) const { return read(napi_get_value_int64, value, "an integer"); }
  bool boolean(napi_value value) const { return read(napi_get_value_bool, value, "a boolean"); }

  std::string string(napi_value value) const {
    size_t length;
    check(napi_get_value_string_utf8(env, value, nullptr, 0, &length), "a string");
    std::string text(length, '\0');
    napi_get_value_string_utf8(env, value, text.data(), length + 1, nullptr);
    return text;
  }

  std::vector<napi_value> array(napi_value value) const {
    std::vector<napi_value> items(read(napi_get_array_length, value, "an array"));
    for (uint32_t i = 0; i < items.size(); i++) napi_get_element(env, value, i, &items[i]);
    return items;
  }

  napi_value property(napi_value object, const char* name) const {
    napi_value value;
    check(napi_get_named_property(env, object, name, &value), "an object");
    return value;
  }

  const at::Tensor& tensor(napi_value value) const {
    TORCH_CHECK(typeOf(value) == napi_object, "expected a tensor");
    auto found = tensors.find(read(napi_get_value_int64, property(value, "handle"), "a tensor"));
    TORCH_CHECK(found != tensors.end(), "the tensor was freed");
    return found->second;
  }

  // Whole numbers stay integers, or `ids + 1` would come back as floats.
  c10::Scalar scalar(napi_value value) const {
    if (typeOf(value) == napi_boolean) return boolean(value);
    double x = number(value);
    return x == std::trunc(x) && std::abs(x) < 0x1p53 ? c10::Scalar(static_cast<int64_t>(x)) : c10::Scalar(x);
  }

  IValue toTorch(napi_value value, const c10::TypePtr& type) const {
    switch (type->kind()) {
      case TypeKind::OptionalType:
        if (typeOf(value) == napi_null || typeOf(value) == napi_undefined) return {};
        return toTorch(value, type->containedType(0));
      case TypeKind::ListType: {
        c10::impl::GenericList list(type->containedType(0));
        for (napi_value item : array(value)) list.push_back(toTorch(item, type->containedType(0)));
        return list;
      }
      case TypeKind::TensorType: {
        if (typeOf(value) != napi_number) return tensor(value);
        at::Tensor wrapped = c10::scalar_to_tensor(scalar(value));
        wrapped.unsafeGetTensorImpl()->set_wrapped_number(true);
        return wrapped;
      }
      case TypeKind::IntType:
      case TypeKind::SymIntType:
        if (typeOf(value) != napi_bigint) return integer(value);
        int64_t wide;
        bool lossless;
        napi_get_value_bigint_int64(env, value, &wide, &lossless);
        return wide;
      case TypeKind::FloatType: return number(value);
      case TypeKind::BoolType: return boolean(value);
      case TypeKind::NumberType: return scalar(value);
      case TypeKind::StringType: return string(value);
      case TypeKind::DeviceObjType: return c10::Device(string(value));
      default: TORCH_CHECK(false, "cannot pass a ", type->str());
    }
  }

  napi_value toJs(const IValue& value) const {
    napi_value result;
    if (value.isTensor() && value.toTensor().defined()) {
      tensors.emplace(++lastHandle, value.toTensor());
      napi_value constructor, handle = make(napi_create_int64, lastHandle);
      check(napi_get_reference_value(env, tensorClass, &constructor), "a call of setTensorClass");
      check(napi_new_instance(env, constructor, 1, &handle, &result), "a new tensor");
    } else if (value.isNone() || value.isTensor()) {
      napi_get_null(env, &result);
    } else if (value.isBool()) {
      result = make(napi_get_boolean, value.toBool());
    } else if (value.isScalar()) {
      result = make(napi_create_double, value.toScalar().toDouble());
    } else if (value.isString()) {
      napi_create_string_utf8(env, value.toStringRef().c_str(), NAPI_AUTO_LENGTH, &result);
    } else {
      c10::ArrayRef<IValue> items = value.isTuple() ? value.toTupleRef().elements().asArrayRef() : value.toListRef();
      result = make(napi_create_array_with_length, items.size());
      for (uint32_t i = 0; i < items.size(); i++) napi_set_element(env, result, i, toJs(items[i]));
    }
    return result;
  }

  // The memory of a contiguous CPU tensor and of a Uint8Array of the same size.
  std::tuple<void*, void*, size_t> memories() const {
    const at::Tensor& own = tensor(args[0]);
    void* bytes;
    size_t size;
    check(napi_get_typedarray_info(env, args[1], nullptr, &size, &bytes, nullptr, nullptr), "a Uint8Array");
    TORCH_CHECK(own.is_cpu() && own.is_contiguous(), "expected a contiguous tensor on the CPU");
    TORCH_CHECK(own.nbytes() == size, "the tensor has ", own.nbytes(), " bytes and the array ", size);
    return {own.data_ptr(), bytes, size};
  }
};

const c10::OperatorHandle& findOperator(const std::string& name) {
  static auto& known = *new std::unordered_map<std::string, c10::OperatorHandle>();
  if (auto found = known.find(name); found != known.end()) return found->second;
  size_t dot = name.find('.');
  std::string base = (name.find("::") == std::string::npos ? "aten::" : "") + name.substr(0, dot);
  auto handle = c10::Dispatcher::singleton().findSchema({base, dot == std::string::npos ? "" : name.substr(dot + 1)});
  TORCH_CHECK(handle, "there is no operator called ", name);
  return known.emplace(name, *handle).first->second;
}

IValue call(const Js& js) {
  const c10::OperatorHandle& op = findOperator(js.string(js.args[0]));
  const std::vector<napi_value> positional = js.array(js.args[1]);
  const bool hasNamed = js.typeOf(js.args[2]) == napi_object;
  TORCH_CHECK(positional.size() <= op.schema().arguments().size(), "too many arguments for ", op.schema());
  std::vector<IValue> stack;
  for (const c10::Argument& argument : op.schema().arguments()) {
    napi_value value = stack.size() < positional.size() ? positional[stack.size()]
                       : hasNamed                       ? js.property(js.args[2], argument.name().c_str())
                                                        : nullptr;
    try {
      const bool given = value && js.typeOf(value) != napi_undefined;
      TORCH_CHECK(given || argument.default_value(), "no value");
      stack.push_back(given ? js.toTorch(value, argument.type()) : *argument.default_value());
    } catch (const c10::Error& error) {
      TORCH_CHECK(false, error.what_without_backtrace(), " for `", argument.name(), "` of ", op.schema());
    }
  }
  op.callBoxed(stack);
  if (stack.size() > 1) return c10::ivalue::Tuple::create(std::move(stack));
  return stack.empty() ? IValue() : stack[0];
}

at::Generator generatorOf(const Js& js) {
  return at::globalContext().defaultGenerator(c10::Device(js.string(js.args[0])));
}

using Function = IValue (*)(const Js&);

// clang-format off
const std::pair<const char*, Function> FUNCTIONS[] = {
  {"call", call},
  {"setTensorClass", [](const Js& js) { napi_create_reference(js.env, js.args[0], 1, &tensorClass); return IValue(); }},
  {"free", [](const Js& js) { tensors.erase(js.integer(js.args[0])); return IValue(); }},
  {"liveTensors", [](const Js&) { return IValue(static_cast<int64_t>(tensors.size())); }},
  {"shape", [](const Js& js) { return IValue(js.tensor(js.args[0]).sizes().vec()); }},
  {"dtype", [](const Js& js) { return IValue(js.tensor(js.args[0]).scalar_type()); }},
  {"device", [](const Js& js) { return IValue(js.tensor(js.args[0]).device().str()); }},
  {"write", [](const Js& js) {
    if (auto [own, bytes, size] = js.memories(); size > 0) std::memcpy(own, bytes, size);
    return IValue();
  }},
  {"read", [](const Js& js) {
    if (auto [own, bytes, size] = js.memories(); size > 0) std::memcpy(bytes, own, size);
    return IValue();
  }},

  {"isGradEnabled", [](const Js&) { return IValue(c10::GradMode::is_enabled()); }},
  {"setGradEnabled", [](const Js& js) { c10::GradMode::set_enabled(js.boolean(js.args[0])); return IValue(); }},
  {"requiresGrad", [](const Js& js) { return IValue(js.tensor(js.args[0]).requires_grad()); }},
  {"setRequiresGrad", [](const Js& js) {
    js.tensor(js.args[0]).set_requires_grad(js.boolean(js.args[1]));
    return IValue();
  }},
  {"grad", [](const Js& js) { return IValue(js.tensor(js.args[0]).grad()); }},
  {"clearGrad", [](const Js& js) { js.tensor(js.args[0]).mutable_grad().reset(); return IValue(); }},
  {"backward", [](const Js& js) {
    js.tensor(js.args[0]).backward(js.typeOf(js.args[1]) == napi_object ? js.tensor(js.args[1]) : at::Tensor());
    return IValue();
  }},

  {"seed", [](const Js& js) { generatorOf(js).set_current_seed(js.integer(js.args[1])); return IValue(); }},
  {"randomState", [](const Js& js) { return IValue(generatorOf(js).get_state()); }},
  {"setRandomState", [](const Js& js) { generatorOf(js).set_state(js.tensor(js.args[1])); return IValue(); }},

  {"version", [](const Js&) { return IValue(TORCH_VERSION); }},
  {"threads", [](const Js&) { return IValue(at::get_num_threads()); }},
  {"setThreads", [](const Js& js) { at::set_num_threads(js.integer(js.args[0])); return IValue(); }},
  {"cudaDevices", [](const Js&) { return IValue(at::hasCUDA() ? at::detail::getCUDAHooks().deviceCount() : 0); }},
  {"useAccelerator", [](const Js& js) { at::accelerator::setDeviceIndex(js.integer(js.args[0])); return IValue(); }},
  {"hasMps", [](const Js&) { return IValue(at::hasMPS()); }},
  {"acceleratorMemory", [](const Js& js) {
    auto [free, total] = at::accelerator::getMemoryInfo(js.integer(js.args[0]));
    return IValue(std::vector<int64_t>{static_cast<int64_t>(free), static_cast<int64_t>(total)});
  }},
};
// clang-format on

napi_value enter(napi_env env, napi_callback_info info) {
  Js js{env, {}};
  size_t count = std::size(js.args);
  void* function;
  napi_get_cb_info(env, info, &count, js.args, nullptr, &function);
  try {
    return js.toJs(reinterpret_cast<Function>(function)(js));
  } catch (const c10::Error& error) {
    napi_throw_error(env, nullptr, error.what_without_backtrace());
  } catch (const std::exception& error) {
    napi_throw_error(env, nullptr, error.what());
  }
  return nullptr;
}

}  // namespace

NAPI_MODULE_INIT() {
  installArena();
  // cuDNN's attention builds a graph for each new shape, and batches of texts seldom repeat one.
  at::globalContext().setSDPUseCuDNN(false);
  for (auto [name, function] : FUNCTIONS) {
    napi_value value;
    napi_create_function(env, name, NAPI_AUTO_LENGTH, enter, reinterpret_cast<void*>(function), &value);
    napi_set_named_property(env, exports, name, value);
  }
  return exports;
}
