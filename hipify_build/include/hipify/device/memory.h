// CUDA's loads and stores with cache hints, and its tests of address spaces.
//
// The hints that decide what other blocks or the host can see become atomic accesses of that scope. Those that only
// tune the cache become plain accesses. `None` lets a project's own template of the same name win.
#ifndef HIPIFY_MEMORY_H
#define HIPIFY_MEMORY_H
#ifdef __cplusplus

#include <hipify/detail/coherent.h>
#include <stddef.h>

#define HIPIFY_LOAD(name, value)                    \
  template <class T, class... None>                 \
  HIPIFY_INLINE T name(const T* address, None...) { \
    return value;                                   \
  }
#define HIPIFY_STORE(name, statement)                                                               \
  template <class T, class... None>                                                                 \
  HIPIFY_INLINE void name(T* address, typename ::hipify::detail::exactly<T>::type value, None...) { \
    statement;                                                                                      \
  }

extern "C++" {
HIPIFY_LOAD(__ldg, *address)  // for types such as c10::Half, whose own overload is only declared for CUDA
HIPIFY_LOAD(__ldca, *address)
HIPIFY_LOAD(__ldcs, *address)
HIPIFY_LOAD(__ldlu, *address)
HIPIFY_LOAD(__ldcg, ::hipify::detail::load<::hipify::detail::device_scope>(address))
HIPIFY_LOAD(__ldcv, ::hipify::detail::load<::hipify::detail::system_scope>(address))
HIPIFY_STORE(__stwb, *address = value)
HIPIFY_STORE(__stcs, *address = value)
HIPIFY_STORE(__stcg, ::hipify::detail::store<::hipify::detail::device_scope>(address, value))
HIPIFY_STORE(__stwt, ::hipify::detail::store<::hipify::detail::system_scope>(address, value))

#ifdef HIPIFY_HIP
#ifdef HIPIFY_GPU_PASS
#define HIPIFY_IS_IN(space, address) __builtin_amdgcn_is_##space((const __attribute__((address_space(0))) void*)address)
#else
#define HIPIFY_IS_IN(space, address) ((void)address, false)  // parsed, but never compiled
#endif
HIPIFY_DEVICE_FN unsigned __isShared(const void* address) { return HIPIFY_IS_IN(shared, address); }
HIPIFY_DEVICE_FN unsigned __isLocal(const void* address) { return HIPIFY_IS_IN(private, address); }
HIPIFY_DEVICE_FN unsigned __isGlobal(const void* address) { return !__isShared(address) && !__isLocal(address); }
#undef HIPIFY_IS_IN
// Constants and a kernel's parameters lie in global memory here.
HIPIFY_DEVICE_FN unsigned __isConstant(const void*) { return 0; }
HIPIFY_DEVICE_FN unsigned __isGridConstant(const void*) { return 0; }

HIPIFY_DEVICE_FN size_t __cvta_generic_to_global(const void* address) { return reinterpret_cast<size_t>(address); }
HIPIFY_DEVICE_FN void* __cvta_global_to_generic(size_t address) { return reinterpret_cast<void*>(address); }
HIPIFY_DEVICE_FN size_t __cvta_generic_to_shared(const void* address) {
  return (size_t)(const __attribute__((address_space(3))) void*)address;
}
HIPIFY_DEVICE_FN void* __cvta_shared_to_generic(size_t address) {
  return (void*)(__attribute__((address_space(3))) void*)address;
}
#endif
}

#undef HIPIFY_LOAD
#undef HIPIFY_STORE
#endif
#endif
