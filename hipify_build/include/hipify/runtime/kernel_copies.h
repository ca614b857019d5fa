// The choice among the copies that the device stage has made of a unit's kernels, in _compile/ir/copies.
//
// A narrow copy has more registers, and serves smaller blocks. A far one keeps its dynamic shared memory in a pool in
// global memory. The stage leads the unit's registrations and launches through the last two functions here.
#ifndef HIPIFY_KERNEL_COPIES_H
#define HIPIFY_KERNEL_COPIES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern "C" {
// A line for each kernel: its name, the bits of its copies, and the number of its parameters.
extern const char hipify_copies_list[];
int hipifyRegisterFunction(void**, const void*, const char*, const char*, int, void*, void*, void*, void*,
                           void*) __asm__("__hipRegisterFunction");
}

extern "C++" {
namespace hipify {
namespace copies {

enum { up_to_256 = 1, up_to_512 = 2, far = 4, slot_bytes = 164 * 1024, most_devices = 64 };

struct Kernel {
  const Kernel* next;
  const void* original;
  int kinds, parameters;
  char handles[far + up_to_512 + 1];  // only their addresses matter
};

// Kernels are registered ahead of all constructors.
static const Kernel* first_kernel;

struct Pool {
  void* memory;
  int slots;
  unsigned long long identity;
};

// A reset of the device frees the pool, and its address may then be given out again.
static inline unsigned long long identity_of(void* memory) {
  unsigned long long identity = 0;
  if (hipPointerGetAttribute(&identity, HIP_POINTER_ATTRIBUTE_BUFFER_ID, memory) == hipSuccess) return identity + 1;
  (void)hipifyTakeHipError();
  return 0;
}

// The launch may be part of a capture, which must neither record this nor be broken by it.
static inline hipError_t make_pool(Pool& pool, int device) {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  hipStream_t stream = nullptr;
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  hipError_t status = hipDeviceGetAttribute(&pool.slots, hipDeviceAttributeMultiprocessorCount, device);
  pool.slots *= 2;  // RDNA's multiprocessors each hold two such blocks
  if (status == hipSuccess) status = hipMalloc(&pool.memory, (pool.slots + size_t(1)) * slot_bytes);
  if (status == hipSuccess) status = hipStreamCreateWithFlags(&stream, hipStreamNonBlocking);
  if (status == hipSuccess) status = hipMemsetAsync(pool.memory, 0, pool.slots * sizeof(int), stream);
  if (status == hipSuccess) status = hipStreamSynchronize(stream);
  if (stream) (void)hipStreamDestroy(stream);
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  pool.identity = status == hipSuccess ? identity_of(pool.memory) : 0;
  return status;
}

// One for each device, which all units share.
inline Pool* pools(bool*& lock, bool*& has_told) {
  static Pool all[most_devices];
  static bool flags[2];
  lock = flags, has_told = flags + 1;
  return all;
}

static inline hipError_t find_pool(Pool& found, int device, size_t bytes, int room) {
  bool *lock, *has_told;
  Pool& pool = pools(lock, has_told)[device];
  hipError_t status = hipSuccess;
  while (__atomic_test_and_set(lock, __ATOMIC_ACQUIRE)) {
  }
  if (!*has_told)
    fprintf(stderr,
            "hipify: a kernel asks for %zu bytes of shared memory, and this GPU has %d. It runs from global "
            "memory, which is slow.\n",
            bytes, room);
  *has_told = true;
  if (!pool.identity || pool.identity != identity_of(pool.memory)) status = make_pool(pool, device);
  found = pool;
  __atomic_clear(lock, __ATOMIC_RELEASE);
  return status;
}

// Whether the launch needs the far copy. It then takes all the real shared memory, so that few blocks want slots at once.
static inline bool is_too_large(const Kernel& kernel, size_t& shared_bytes, Pool& pool, hipError_t& status) {
  const size_t least_that_may_be = 16 * 1024, most_on_sm_80 = 163 * 1024, for_our_own = 1024;
  hipFuncAttributes attributes;
  int device, room;
  if (!(kernel.kinds & far) || shared_bytes <= least_that_may_be) return false;
  hipifyKeepLastError();
  if (hipGetDevice(&device) != hipSuccess || device >= most_devices ||
      hipFuncGetAttributes(&attributes, kernel.original) != hipSuccess ||
      hipDeviceGetAttribute(&room, hipDeviceAttributeMaxSharedMemoryPerBlock, device) != hipSuccess)
    return false;
  const size_t bytes = shared_bytes + attributes.sharedSizeBytes;
  if (bytes <= size_t(room) || bytes > most_on_sm_80) return false;
  status = find_pool(pool, device, bytes, room);
  shared_bytes = room - attributes.sharedSizeBytes - for_our_own;
  return true;
}

}  // namespace copies
}  // namespace hipify

static hipError_t hipifyLaunchACopy(const void*, dim3, dim3, void**, size_t,
                                    hipStream_t) __asm__("hipify_copies_launch");
__attribute__((used, noinline)) static hipError_t hipifyLaunchACopy(const void* function, dim3 grid, dim3 block,
                                                                    void** arguments, size_t shared_bytes,
                                                                    hipStream_t stream) {
  using namespace hipify::copies;
  const Kernel* kernel = first_kernel;
  while (kernel && kernel->original != function) kernel = kernel->next;
  unsigned threads = block.x * block.y * block.z;
  const int kinds = kernel ? kernel->kinds : 0;
  const int narrow = threads <= 256 && kinds & up_to_256 ? up_to_256 : threads <= 512 ? kinds & up_to_512 : 0;
  hipError_t status = hipSuccess;
  Pool pool;
  if (kernel && is_too_large(*kernel, shared_bytes, pool, status)) {
    void** const longer = static_cast<void**>(__builtin_alloca((kernel->parameters + 3) * sizeof(void*)));
    for (int i = 0; i < kernel->parameters; ++i) longer[i] = arguments[i];
    void** const more = longer + kernel->parameters;
    more[0] = &pool.memory, more[1] = &pool.slots, more[2] = &threads;
    function = kernel->handles + far + narrow, arguments = longer;
  } else if (narrow) {
    function = kernel->handles + narrow;
  }
  return status == hipSuccess ? hipLaunchKernel(function, grid, block, arguments, shared_bytes, stream) : status;
}

static int hipifyRegisterCopies(void**, const void*, const char*, const char*, int, void*, void*, void*, void*,
                                void*) __asm__("hipify_copies_register");
__attribute__((used, noinline)) static int hipifyRegisterCopies(void** module, const void* function, const char* name,
                                                                const char*, int, void*, void*, void*, void*, void*) {
  using namespace hipify::copies;
  const size_t length = strlen(name), longest_suffix = sizeof ".hipify.4";
  const int kinds[] = {up_to_256, up_to_512, far, far + up_to_256, far + up_to_512};
  const size_t for_names = sizeof kinds / sizeof *kinds * (length + longest_suffix);
  const char* line = hipify_copies_list;
  while ((line = strchr(line, '\n')) && (strncmp(++line, name, length) || line[length] != ' ')) {
  }
  if (Kernel* const kernel = line ? static_cast<Kernel*>(calloc(1, sizeof(Kernel) + for_names)) : nullptr) {
    char* copy = reinterpret_cast<char*>(kernel + 1);
    sscanf(line + length, "%d %d", &kernel->kinds, &kernel->parameters);
    kernel->next = first_kernel, kernel->original = function, first_kernel = kernel;
    for (const int kind : kinds) {
      if ((kernel->kinds & kind) != kind) continue;
      snprintf(copy, length + longest_suffix, "%s.hipify.%d", name, kind);
      hipifyRegisterFunction(module, kernel->handles + kind, copy, copy, -1, 0, 0, 0, 0, 0);
      copy += length + longest_suffix;
    }
  }
  return hipifyRegisterFunction(module, function, name, name, -1, 0, 0, 0, 0, 0);
}
}
#endif
