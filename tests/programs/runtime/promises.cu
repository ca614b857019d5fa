// What programs count on, where HIP's call of the same name does otherwise.
// nvcc: -lcuda
// needs: hip/hip_deprecated.h
#include <cudaTypedefs.h>

#include "sections.h"

__global__ void wait_for(volatile int* flag) {
  while (!*flag) __threadfence_system();
}

// CUDA does not promise this, but programs find it so.
void fresh_memory() {
  int *neighbour, *memory, *flag = shared_array<int>(1);
  CHECK_OK(cudaMalloc(&neighbour, 4));  // it keeps the block from going back to the system
  for (int round = 0; round < 2; ++round) {
    size_t pitch;
    CUdeviceptr address;
    const auto check_and_soil = [](int* fresh, size_t last) {
      CHECK_EQ(read_back(fresh + last), 0);
      CHECK_OK(cudaMemset(fresh + last, 1, sizeof *fresh));
      CHECK_OK(cudaFree(fresh));
    };
    for (size_t count : {16, 1 << 20}) {
      CHECK_OK(cudaMalloc(&memory, count * sizeof(int)));
      check_and_soil(memory, count - 1);
      CHECK_OK(cudaMallocManaged(&memory, count * sizeof(int)));
      check_and_soil(memory, count - 1);
    }
    CHECK_OK(cudaMallocPitch(&memory, &pitch, 64, 2));
    check_and_soil(memory, pitch / sizeof(int) + 15);
    CHECK_OK(cuMemAlloc(&address, 64));
    check_and_soil(reinterpret_cast<int*>(address), 15);
    CHECK_OK(cudaMallocHost(&memory, 64));
    CHECK_EQ(memory[15]++, 0);
    CHECK_OK(cudaFreeHost(memory));
  }

  // Clearing waits for no stream, and adds nothing to a graph.
  wait_for<<<1, 1>>>(flag);
  CHECK_OK(cudaMalloc(&memory, 64));
  *flag = 1;
  cudaStream_t stream;
  cudaGraph_t graph;
  size_t nodes = 1;
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  CHECK_OK(cudaMalloc(&memory, 64));
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK_EQ(nodes, size_t{0});
  CHECK_OK(cudaStreamDestroy(stream));
}

struct Tally {
  int sub, bits, kept, flipped, greatest, least;
  unsigned wrapped, counted, down, everywhere;
  float sum;
  double wide;
};
__device__ Tally named_tally;

__device__ void count(Tally* it) {
  const int thread = threadIdx.x;
  atomicSub(&it->sub, 1), atomicOr(&it->bits, 1 << thread), atomicAnd(&it->kept, ~(1 << thread));
  atomicXor(&it->flipped, thread), atomicMax(&it->greatest, thread), atomicMin(&it->least, -thread);
  atomicInc(&it->wrapped, 3), atomicInc(&it->counted, ~0u), atomicDec(&it->down, 3);
  atomicOr_system(&it->everywhere, 1u << thread);
  atomicAdd(&it->sum, 0.5f), atomicAdd(&it->wide, 0.25);
}
__global__ void tally(Tally* it) { count(it); }
__global__ void tally_by_name() { count(&named_tally); }

// The emulator drops no atomic, so a test of the machine code goes with this one.
void atomics() {
  Tally *pinned = shared_array<Tally>(1), named{};
  pinned->kept = named.kept = -1;
  CHECK_OK(cudaMemcpyToSymbol(named_tally, &named, sizeof named));
  tally<<<1, 10>>>(pinned);
  tally_by_name<<<1, 10>>>();
  CHECK_OK(cudaMemcpyFromSymbol(&named, named_tally, sizeof named));
  for (const Tally& it : {*pinned, named}) {
    CHECK(it.sub == -10 && it.bits == 1023 && it.kept == ~1023 && it.flipped == 1);
    CHECK(it.greatest == 9 && it.least == -9 && it.everywhere == 1023);
    CHECK(it.wrapped == 2 && it.counted == 10 && it.down == 2);
    CHECK(it.sum == 5 && it.wide == 2.5);
  }
}

__global__ void __launch_bounds__(128) bounded(int* out) { *out = blockDim.x; }

void occupancy() {
  cudaDeviceProp device;
  int blocks, grid, block, limit;
  CHECK_OK(cudaGetDeviceProperties(&device, 0));
  CHECK_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded));
  CHECK_EQ(block, 128);
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, block, 0));
  CHECK_EQ(grid, blocks * device.multiProcessorCount);
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0));
  CHECK_EQ(blocks, 0);
  for (int most : {1, 32, 96, 1000}) {
    CHECK_OK(cudaOccupancyMaxPotentialBlockSize(&grid, &block, wait_for, 0, most));
    CHECK(block > 0 && block <= most);
  }
  const auto only_one_warp = [](int threads) { return threads > 32 ? size_t{1} << 20 : 0; };
  CHECK_OK(cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, wait_for, only_one_warp));
  CHECK_EQ(block, 32);

  CHECK_OK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxBlocksPerMultiprocessor, 0));
  CHECK_EQ(limit, device.maxBlocksPerMultiProcessor);
  for (int size : {1, 32, 96, 1024}) {
    CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, wait_for, size, 0));
    CHECK(blocks > 0 && blocks <= limit && blocks * size <= device.maxThreadsPerMultiProcessor);
  }
  CHECK(device.sharedMemPerBlockOptin >= device.sharedMemPerBlock && device.regsPerMultiprocessor >= 32768);
  CHECK(device.sharedMemPerMultiprocessor >= device.sharedMemPerBlockOptin);

  const int most = 163 << 10;  // as on an A100
  CHECK_OK(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 128, most));
  CHECK_EQ(blocks, 1);
}

void defaults() {
  int *portable, managed;
  unsigned flags;
  size_t heap;
  CHECK_OK(cudaHostAlloc(&portable, 4, cudaHostAllocPortable));
  CHECK_OK(cudaHostGetFlags(&flags, portable));
  CHECK(flags & cudaHostAllocMapped);
  CHECK_OK(cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize));
  CHECK_EQ(heap, size_t{8} << 20);
  CHECK_OK(cudaDeviceGetAttribute(&managed, cudaDevAttrManagedMemory, 0));
  CHECK_EQ(managed, 1);
  CHECK_OK(cudaMallocManaged(&portable, 0));
  CHECK_OK(cudaFree(portable));
}

__device__ int pair[2];

void inferred_directions() {
  int value = 5, *device, *pinned = shared_array<int>(1);
  CHECK_OK(cudaMalloc(&device, 4));
  CHECK_OK(cudaMemcpyToSymbol(pair, &value, 4, 4, cudaMemcpyDefault));
  CHECK_OK(cudaMemcpyFromSymbolAsync(device, pair, 4, 4, cudaMemcpyDefault));
  CHECK_OK(cudaMemcpyToSymbolAsync(pair, device, 4, 0, cudaMemcpyDefault));
  CHECK_OK(cudaMemcpyFromSymbol(pinned, pair, 4, 0, cudaMemcpyDefault));
  CHECK_EQ(*pinned, 5);
  CHECK_EQ(cudaMemcpyToSymbol(pair, &value, 4, 8, cudaMemcpyDefault), cudaErrorInvalidValue);
}

__global__ void add_slowly(volatile int* sum) {
  const int before = sum[0];
  for (int round = 0; round < 20000; ++round) sum[1] = round;
  sum[0] = before + 1;
}

void one_graph_on_two_streams() {
  int* sum = shared_array<int>(2);
  cudaStream_t streams[2];
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  for (cudaStream_t& stream : streams) CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  add_slowly<<<1, 1, 0, streams[0]>>>(sum);
  CHECK_OK(cudaStreamEndCapture(streams[0], &graph));
  CHECK_OK(cudaGraphInstantiate(&executable, graph, 0));
  for (cudaStream_t stream : streams) CHECK_OK(cudaGraphLaunch(executable, stream));
  for (cudaStream_t stream : streams) CHECK_OK(cudaStreamDestroy(stream));
  CHECK_OK(cudaGraphLaunch(executable, cudaStreamPerThread));
  CHECK_OK(cudaGraphLaunch(executable, reinterpret_cast<cudaStream_t>(1)));  // the legacy stream's number
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(*sum, 4);
  CHECK_OK(cudaGraphExecDestroy(executable));
}

void failed_capture() {
  int* out = shared_array<int>(1);
  cudaStream_t stream;
  cudaGraph_t graph;
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  bounded<<<1, 1, 0, stream>>>(out);
  CHECK_EQ(cudaStreamSynchronize(stream), cudaErrorStreamCaptureUnsupported);
  CHECK_EQ(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  CHECK_EQ(cudaGetLastError(), cudaErrorStreamCaptureInvalidated);
  bounded<<<1, 2, 0, stream>>>(out);
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK_EQ(*out, 2);
  CHECK_OK(cudaStreamDestroy(stream));
}

void attributes_by_number() {
  int value;
  CHECK_OK(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(10), 0));
  CHECK_EQ(value, 32);
  CHECK_OK(cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(1), 0));
  CHECK_EQ(value, 1024);
  CHECK_EQ(cudaDeviceGetAttribute(&value, static_cast<cudaDeviceAttr>(0), 0), cudaErrorInvalidValue);
}

__global__ void pause_for(long long cycles, long long* waited) {
  const long long start = clock64();
  for (int round = 0; clock64() - start < cycles && (round < 1000 || clock64() != start); ++round) __nanosleep(1000);
  *waited = clock64() - start;
}

__global__ void locate(unsigned* numbers) {
  unsigned first, again;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(first));
  asm volatile("mov.u32 %0, %%smid;" : "=r"(again));
  numbers[blockIdx.x] = first == again ? first : ~0u;
}

void registers() {
  const long long cycles = (1 << 20) + 1000;
  long long* waited = shared_array<long long>(1);
  pause_for<<<1, 1>>>(cycles, waited);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(*waited >= cycles || (*waited == 0 && is_emulated()));  // its steady counter stands still during a kernel

  int multiprocessors;
  CHECK_OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const int blocks = 2 * multiprocessors;
  unsigned* numbers = shared_array<unsigned>(blocks);
  locate<<<blocks, 1>>>(numbers);
  CHECK_OK(cudaDeviceSynchronize());
  for (int block = 0; block < blocks; ++block) CHECK(numbers[block] < unsigned(multiprocessors));
}

// A library for several generations of GPU names these, and uses them only where they work.
void newer_gpus() {
  void* function = nullptr;
  cudaDriverEntryPointQueryResult found;
  int value;
  CHECK_OK(cudaGetDriverEntryPointByVersion("cuDeviceGetAttribute", &function, 12000, cudaEnableDefault, &found));
  CHECK_OK(reinterpret_cast<PFN_cuDeviceGetAttribute_v2000>(function)(&value, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
  CHECK_OK(cudaGetDriverEntryPointByVersion("cuNoSuchThing", &function, 12000, cudaEnableDefault, &found));
  CHECK(!function && found == cudaDriverEntryPointSymbolNotFound);
  if (value >= 9) return;

  CUtensorMap map;
  int* out = shared_array<int>(1);
  CHECK_OK(cudaGetDriverEntryPointByVersion("cuTensorMapReplaceAddress", &function, 12000, cudaEnableDefault, &found));
  CHECK(reinterpret_cast<PFN_cuTensorMapReplaceAddress_v12000>(function)(&map, out) != CUDA_SUCCESS);
  cudaLaunchAttribute cluster = {cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {dim3(2), dim3(1), 0, nullptr, &cluster, 1};
  CHECK(cudaLaunchKernelEx(&config, bounded, out) != cudaSuccess);
  CHECK(cudaOccupancyMaxActiveClusters(&value, bounded, &config) != cudaSuccess);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(*out, 0);
}

int main(int argc, char** argv) {
  return run_sections(argc, argv,
                      {SECTION(fresh_memory), SECTION(atomics), SECTION(occupancy), SECTION(defaults),
                       SECTION(inferred_directions), SECTION(one_graph_on_two_streams), SECTION(failed_capture),
                       SECTION(attributes_by_number), SECTION(registers), SECTION(newer_gpus)});
}
