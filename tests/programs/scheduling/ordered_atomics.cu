// nvcc's own atomics, which code takes where CUDA is 12.8 or later.
#include "check.h"

#define RELAXED __NV_ATOMIC_RELAXED
#define DEVICE __NV_THREAD_SCOPE_DEVICE
constexpr int threads = 128;

struct alignas(8) Pair {
  int first, second;
};
struct State {
  int sum, least, lock, guarded, flag, message, received;
  unsigned left, all, any, odd, tickets;
  long long greatest;
  unsigned long long wide;
  float real;
  double fine;
  unsigned short narrow;
  unsigned char byte;
  Pair pair, seen[3];
  bool swapped[2];
};

__global__ void change(State* s) {
  const int me = blockIdx.x * blockDim.x + threadIdx.x;
  __nv_atomic_add(&s->sum, me - 100, RELAXED, DEVICE);
  __nv_atomic_sub(&s->left, 2, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_min(&s->least, 5 - me, RELAXED);
  __nv_atomic_fetch_max(&s->greatest, (me - 3ll) * (1ll << 33), RELAXED, DEVICE);
  __nv_atomic_and(&s->all, ~(1u << me % 8), RELAXED);
  __nv_atomic_fetch_or(&s->any, 1u << me % 9, __NV_ATOMIC_SEQ_CST, DEVICE);
  __nv_atomic_xor(&s->odd, me + 1, RELAXED);
  __nv_atomic_add(&s->tickets, unsigned(__nv_atomic_fetch_add(&s->wide, 1ull << 32, RELAXED) >> 32), RELAXED);
  __nv_atomic_fetch_add(&s->real, 0.5f, RELAXED);
  __nv_atomic_fetch_sub(&s->fine, 0.25, RELAXED, DEVICE);
  unsigned short old = __nv_atomic_load_n(&s->narrow, RELAXED);
  while (!__nv_atomic_compare_exchange_n(&s->narrow, &old, old + 3, true, RELAXED, RELAXED)) {
  }
}

// Lanes of one warp wait for each other.
__global__ void wait(State* s) {
  while (__nv_atomic_exchange_n(&s->lock, 1, __NV_ATOMIC_ACQUIRE, DEVICE)) {
  }
  s->guarded += 1;
  __nv_atomic_store_n(&s->lock, 0, __NV_ATOMIC_RELEASE, DEVICE);
  if (threadIdx.x == 0) {
    while (!__nv_atomic_load_n(&s->flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK)) {
    }
    s->received = s->message;
  } else if (threadIdx.x == 1) {
    s->message = 42;
    __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
    __nv_atomic_store_n(&s->flag, 1, RELAXED, __NV_THREAD_SCOPE_BLOCK);
  }
}

__global__ void behind_pointers(State* s) {
  Pair first{1, 2}, second{3, 4}, third{5, 6}, expected{3, 0};
  __nv_atomic_store(&s->pair, &first, RELAXED);
  __nv_atomic_exchange(&s->pair, &second, &s->seen[0], RELAXED);
  s->swapped[0] = __nv_atomic_compare_exchange(&s->pair, &expected, &third, false, RELAXED, RELAXED);
  s->seen[1] = expected;
  s->swapped[1] = __nv_atomic_compare_exchange(&s->pair, &expected, &third, false, RELAXED, RELAXED);
  __nv_atomic_load(&s->pair, &s->seen[2], RELAXED);
  __nv_atomic_store_n(&s->byte, 200, RELAXED);
}

int main() {
  State* s = shared_array<State>(1);
  s->left = 1000, s->all = 0xfff, s->greatest = -1;
  change<<<2, threads / 2>>>(s);
  wait<<<1, 64>>>(s);
  behind_pointers<<<1, 1>>>(s);
  CHECK_OK(cudaDeviceSynchronize());
  const int sum_of_all = threads * (threads - 1) / 2;
  CHECK_EQ(s->sum, sum_of_all - 100 * threads);
  CHECK_EQ(s->left, 1000u - 2 * threads);
  CHECK_EQ(s->least, 6 - threads);
  CHECK_EQ(s->greatest, (threads - 4ll) << 33);
  CHECK_EQ(s->all, 0xf00u);
  CHECK_EQ(s->any, 0x1ffu);
  CHECK_THAT("1 ^ 2 ^ ... ^ 128", s->odd, threads);
  CHECK_THAT("tickets", s->tickets, sum_of_all);
  CHECK_EQ(s->real, threads / 2.f);
  CHECK_EQ(s->fine, threads / -4.);
  CHECK_EQ(s->narrow, 3 * threads);
  CHECK_EQ(s->guarded, 64);
  CHECK_EQ(s->received, 42);
  for (int i = 0; i < 3; ++i) CHECK(s->seen[i].first == 2 * i + 1 && s->seen[i].second == 2 * i + 2);
  CHECK(!s->swapped[0] && s->swapped[1]);
  CHECK_EQ(s->byte, 200);
  return finish();
}
