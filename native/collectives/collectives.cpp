// PyTorch's process groups as operators of the dispatcher. Gloo carries CPU tensors. NCCL carries those on a GPU where
// it was compiled in, and Gloo otherwise. This is an addon of its own, compiled when ranks are first used.
#define USE_C10D_GLOO
#include <node_api.h>
#include <torch/library.h>

#include <torch/csrc/distributed/c10d/FileStore.hpp>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

namespace {

using c10d::ProcessGroupGloo;

// Never destroyed, because a group's destructor may wait for ranks that are gone.
struct Groups {
  c10::intrusive_ptr<c10d::Store> store;
  c10::intrusive_ptr<c10d::Backend> gloo, nccl;
  std::chrono::milliseconds timeout;
}& groups = *new Groups();

// With a port of 0, `address` is a file, and the ranks talk on loopback alone.
void join(std::string address, int64_t port, bool hosts, int64_t rank, int64_t size, double seconds) {
  groups.timeout = std::chrono::milliseconds(static_cast<int64_t>(1000 * seconds));
  c10::intrusive_ptr<c10d::Store> store;
  if (port == 0) {
    store = c10::make_intrusive<c10d::FileStore>(address, size);
    store->setTimeout(groups.timeout);
  } else {
    c10d::TCPStoreOptions options;
    options.port = port;
    options.isServer = hosts;
    options.timeout = groups.timeout;
    store = c10::make_intrusive<c10d::TCPStore>(address, options);
  }
  // torchrun's store outlives a restart, with the addresses of ranks that are gone.
  const std::string attempt = std::to_string((store->add("patentlab/joined", 1) - 1) / size);
  groups.store = c10::make_intrusive<c10d::PrefixStore>("patentlab" + attempt, store);
  auto options = ProcessGroupGloo::Options::create(groups.timeout);
  const char* interface = std::getenv("GLOO_SOCKET_IFNAME");
  options->devices.push_back(port == 0   ? ProcessGroupGloo::createDeviceForHostname("127.0.0.1")
                             : interface ? ProcessGroupGloo::createDeviceForInterface(interface)
                                         : ProcessGroupGloo::createDefaultDevice());
  auto own = c10::make_intrusive<c10d::PrefixStore>("gloo", groups.store);
  groups.gloo = c10::make_intrusive<ProcessGroupGloo>(own, rank, size, options);
}

c10d::Backend& groupFor([[maybe_unused]] const at::Tensor& tensor) {
  TORCH_CHECK(groups.gloo, "this process has joined no group");
#ifdef USE_C10D_NCCL
  if (tensor.is_cuda()) {
    if (!groups.nccl) {
      // NCCL would wait without end for a rank that has failed by now.
      groups.gloo->barrier()->wait();
      auto options = c10d::ProcessGroupNCCL::Options::create();
      options->timeout = groups.timeout;
      auto own = c10::make_intrusive<c10d::PrefixStore>("nccl", groups.store);
      groups.nccl = c10::make_intrusive<c10d::ProcessGroupNCCL>(own, groups.gloo->getRank(), groups.gloo->getSize(), options);
    }
    return *groups.nccl;
  }
#endif
  return *groups.gloo;
}

// Starts a collective for each tensor, then waits for all. For NCCL it is the device's stream that waits, not the host.
template <typename Start>
void forEach(at::TensorList tensors, Start start) {
  std::vector<c10::intrusive_ptr<c10d::Work>> works;
  for (const at::Tensor& tensor : tensors) {
    std::vector<at::Tensor> one{tensor.detach()};
    works.push_back(start(groupFor(tensor), one));
  }
  for (auto& work : works) work->wait();
}

void sum(at::TensorList tensors) {
  forEach(tensors, [](c10d::Backend& group, auto& one) { return group.allreduce(one); });
}

void broadcast(at::TensorList tensors, int64_t root) {
  c10d::BroadcastOptions options;
  options.rootRank = root;
  forEach(tensors, [&](c10d::Backend& group, auto& one) { return group.broadcast(one, options); });
}

}  // namespace

TORCH_LIBRARY_FRAGMENT(patentlab, library) {
  library.def("join", join);
  library.def("sum", sum);
  library.def("broadcast", broadcast);
}

NAPI_MODULE_INIT() { return exports; }
