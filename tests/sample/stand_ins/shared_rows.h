// ldmatrix takes addresses of 32 bits, which the model's shared memory lacks. So each row is copied to low memory.
#pragma once
#include <sys/mman.h>

#include <cstring>

inline size_t __cvta_generic_to_shared(const void* row) {
  constexpr size_t row_bytes = 16, rows = 1 << 16;  // far more than a block has in flight
  static void* const ring = mmap(0, rows * row_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  static size_t next;
  return reinterpret_cast<size_t>(memcpy(static_cast<char*>(ring) + next++ % rows * row_bytes, row, row_bytes));
}
