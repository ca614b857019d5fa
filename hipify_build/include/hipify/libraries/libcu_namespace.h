// Where our libcu++ is declared. NVIDIA's own, or ROCm's libhipcxx, may fill namespace `cuda` too.
// Beside one of those ours lies elsewhere, and `cuda::name` finds ours only if the other has not declared that name.
#ifndef HIPIFY_LIBCU

#if defined(__cplusplus) && (__has_include(<hip/std/type_traits>) || __has_include(<cuda/std/detail/__config>))
#define HIPIFY_LIBCU hipify_libcu
extern "C++" {
namespace hipify_libcu {
namespace std {}
}  // namespace hipify_libcu
namespace cuda {
using namespace ::hipify_libcu;
namespace std {
using namespace ::hipify_libcu::std;
}  // namespace std
}  // namespace cuda
}
#else
#define HIPIFY_LIBCU cuda
#endif

#endif
