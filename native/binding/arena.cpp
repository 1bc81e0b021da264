// A training step allocates and frees gigabytes in blocks whose sizes change with every batch. malloc hands such
// blocks back to the system, so each step faults all of its pages in again, and a cache of size classes grows with
// every new size. This is one reservation of addresses, handed out by first fit and merged when freed: the pages of
// the largest step are touched once and serve every later step.
#include "arena.h"

#include <c10/core/CPUAllocator.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>
#include <unordered_map>

namespace {

// Smaller blocks are left to malloc, which reuses them well.
constexpr size_t SMALLEST = 64 * 1024;
constexpr size_t ALIGNMENT = 64;

class Arena final : public c10::Allocator {
 public:
  // Never destroyed, because tensors are still being freed while the process exits.
  static Arena& instance() {
    static Arena* arena = new Arena();
    return *arena;
  }

  c10::DataPtr allocate(size_t size) override {
    void* block = size < SMALLEST ? nullptr : take((size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    if (!block) block = c10::GetDefaultCPUAllocator()->raw_allocate(size);
    return {block, block, &release, c10::Device(c10::kCPU)};
  }

  c10::DeleterFnPtr raw_deleter() const override { return &release; }

  void copy_data(void* to, const void* from, size_t size) const override { default_copy_data(to, from, size); }

 private:
  // Where the system refuses the reservation, or it is used up, blocks come from malloc.
  Arena() {
    size_t size = static_cast<size_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) return;
#ifdef MADV_HUGEPAGE
    madvise(start, size, MADV_HUGEPAGE);
#endif
    gaps_.emplace(static_cast<char*>(start), size);
  }

  void* take(size_t size) {
    std::lock_guard lock(mutex_);
    for (auto [start, room] : gaps_) {
      if (room < size) continue;
      gaps_.erase(start);
      if (room > size) gaps_.emplace(start + size, room - size);
      blocks_.emplace(start, size);
      return start;
    }
    return nullptr;
  }

  bool giveBack(char* start) {
    std::lock_guard lock(mutex_);
    auto block = blocks_.extract(start);
    if (!block) return false;
    auto gap = gaps_.emplace(start, block.mapped()).first;
    mergeWithNext(gap);
    if (gap != gaps_.begin()) mergeWithNext(std::prev(gap));
    return true;
  }

  void mergeWithNext(std::map<char*, size_t>::iterator gap) {
    auto next = std::next(gap);
    if (next == gaps_.end() || gap->first + gap->second != next->first) return;
    gap->second += next->second;
    gaps_.erase(next);
  }

  static void release(void* block) {
    if (!instance().giveBack(static_cast<char*>(block))) c10::GetDefaultCPUAllocator()->raw_deallocate(block);
  }

  std::mutex mutex_;
  std::map<char*, size_t> gaps_;
  std::unordered_map<char*, size_t> blocks_;
};

}  // namespace

void installArena() { c10::SetCPUAllocator(&Arena::instance(), /*priority=*/1); }
