// CUB's warp reductions and scans, in logical warps of each kind, and with the lanes of one warp in two arms of a branch.
// needs: hipcub/hipcub.hpp
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "check.h"

constexpr int threads = 96;

// x becomes x * scale + shift. One map after another is associative, and does not commute.
struct Map {
  unsigned scale, shift;
  __host__ __device__ Map operator+(const Map& next) const { return {scale * next.scale, shift * next.scale + next.shift}; }
  __host__ __device__ unsigned digest() const { return scale * 31 + shift; }
};
struct Then {
  __device__ Map operator()(const Map& first, const Map& second) const { return first + second; }
};
__host__ __device__ Map map_of(unsigned thread) { return {2 * thread + 3, thread * thread + 1}; }
__host__ __device__ bool is_marked(int thread) { return thread % 5 == 2; }

struct Results {
  Map all, valid, from_head, to_tail, inclusive, exclusive, total, seeded, seeded_before, seeded_total, shifted, second;
  int before, sum;
};

template <int Lanes>
__global__ void every_call(Results* results) {
  using Reduce = cub::WarpReduce<Map, Lanes>;
  using Scan = cub::WarpScan<Map, Lanes>;
  __shared__ typename Reduce::TempStorage reducing[threads];
  __shared__ typename Scan::TempStorage scanning[threads];
  __shared__ typename cub::WarpScan<int, Lanes>::TempStorage summing[threads];
  constexpr int stride = Lanes & (Lanes - 1) ? 32 : Lanes;
  const int t = threadIdx.x, warp = t / stride;
  if (t % stride >= Lanes) return;
  const Map own = map_of(t), seed = map_of(100);
  Results& out = results[t];
  out.all = Reduce(reducing[warp]).Reduce(own, Then());
  out.valid = Reduce(reducing[warp]).Sum(own, Lanes - 2);
  out.from_head = Reduce(reducing[warp]).HeadSegmentedSum(own, is_marked(t));
  out.to_tail = Reduce(reducing[warp]).TailSegmentedReduce(own, is_marked(t), Then());
  Scan(scanning[warp]).Scan(own, out.inclusive, out.exclusive, Then());
  Scan(scanning[warp]).ExclusiveScan(own, out.shifted, Then(), out.total);
  Scan(scanning[warp]).InclusiveScan(own, out.seeded, seed, Then());
  Scan(scanning[warp]).ExclusiveScan(own, out.seeded_before, seed, Then(), out.seeded_total);
  out.second = Scan(scanning[warp]).Broadcast(own, 1);
  cub::WarpScan<int, Lanes>(summing[warp]).ExclusiveSum(t, out.before, out.sum);
}

unsigned of_threads(int first, int last, Map so_far = {1, 0}) {
  for (int thread = first; thread <= last; ++thread) so_far = so_far + map_of(thread);
  return so_far.digest();
}

void check_thread(const Results& got, int t, int first, int last) {
  int next_head = t + 1, tail = t;
  while (next_head <= last && !is_marked(next_head)) ++next_head;
  while (tail < last && !is_marked(tail)) ++tail;
  if (t == first) CHECK_EQ(got.all.digest(), of_threads(first, last));
  if (t == first) CHECK_EQ(got.valid.digest(), of_threads(first, last - 2));
  if (t == first || is_marked(t)) CHECK_EQ(got.from_head.digest(), of_threads(t, next_head - 1));
  if (t == first || is_marked(t - 1)) CHECK_EQ(got.to_tail.digest(), of_threads(t, tail));
  CHECK_EQ(got.inclusive.digest(), of_threads(first, t));
  if (t > first) CHECK_EQ(got.exclusive.digest(), of_threads(first, t - 1));
  if (t > first) CHECK_EQ(got.shifted.digest(), of_threads(first, t - 1));
  CHECK_EQ(got.total.digest(), of_threads(first, last));
  CHECK_EQ(got.seeded.digest(), of_threads(first, t, map_of(100)));
  CHECK_EQ(got.seeded_before.digest(), of_threads(first, t - 1, map_of(100)));
  CHECK_EQ(got.seeded_total.digest(), of_threads(first, last));
  CHECK_EQ(got.second.digest(), map_of(first + 1).digest());
  CHECK_EQ(got.before, (first + t - 1) * (t - first) / 2);
  CHECK_EQ(got.sum, (first + last) * (last - first + 1) / 2);
}

template <int Lanes>
void check_every_call(int stride) {
  Results* results = zeros<Results>(threads);
  every_call<Lanes><<<1, threads>>>(results);
  const Results* got = download(results, threads);
  for (int first = 0; first < threads; first += stride)
    for (int t = first; t < first + Lanes; ++t) check_thread(got[t], t, first, first + Lanes - 1);
}

__global__ void two_arms(int* sums, int* evens, int* odds) {
  __shared__ cub::WarpReduce<int>::TempStorage reducing[threads / 32];
  __shared__ cub::WarpScan<int>::TempStorage scanning[threads / 32];
  const int t = threadIdx.x;
  cub::WarpReduce<int> reduce(reducing[t / 32]);
  cub::WarpScan<int> scan(scanning[t / 32]);
  if (t % 2) {
    reduce.Sum(1);
    scan.InclusiveSum(1, odds[t]);
    __threadfence();
  } else {
    sums[t] = reduce.Sum(100);
    scan.InclusiveSum(100, evens[t]);
  }
}

int main() {
  check_every_call<32>(32);
  check_every_call<8>(8);
  check_every_call<7>(32);
  int* out = zeros<int>(2 * threads);
  two_arms<<<1, threads>>>(out, out + threads, out + threads);
  const int* got = download(out, 2 * threads);
  for (int t = 0; t < threads; t += 32) CHECK_EQ(got[t], 16 * 101);
  for (int t = 0; t < threads; ++t) CHECK_EQ(got[threads + t], (t % 32 + 1) / 2 + (t % 32 + 2) / 2 * 100);
  return finish();
}
