// It is included inside a namespace, ahead of any other use of these functions.
__device__ int enclosed(int x) {
  asm("neg.s32 %0, %0;" : "+r"(x));
  return __vadd4(__shfl_sync(1 << threadIdx.x, -x, threadIdx.x), 1);
}

struct __any {
  int value;
  __device__ __any(int first) : value(first) {}
};
__device__ int boxed(int x) { return __any(x).value; }
