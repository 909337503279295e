#pragma once

#include <memory>
#include <vector>

#include "platform/system.h"

namespace splinecast {

template <typename T>
struct LargeAllocator {
  using value_type = T;

  LargeAllocator() = default;
  template <typename U>
  LargeAllocator(const LargeAllocator<U>& /*other*/) {}

  T* allocate(size_t count) {
    T* block = std::allocator<T>().allocate(count);
    prefer_huge_pages(block, count * sizeof(T));
    return block;
  }
  void deallocate(T* block, size_t count) { std::allocator<T>().deallocate(block, count); }
  template <typename U>
  void construct(U* element) {
    ::new (static_cast<void*>(element)) U;
  }
  bool operator==(const LargeAllocator&) const = default;
};

// A vector for whole grids: `resize` leaves new elements unset, so no page is touched before it is filled.
template <typename T>
using LargeVector = std::vector<T, LargeAllocator<T>>;

}  // namespace splinecast
