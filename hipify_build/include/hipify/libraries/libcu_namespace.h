// Where our libcu++ is declared. rocThrust and hipCUB may bring in ROCm's libhipcxx, which fills namespace `cuda` too.
// Beside it ours lies elsewhere, and `cuda::name` finds ours only if libhipcxx has not declared that name.
#ifndef HIPIFY_LIBCU

#if defined(__cplusplus) && __has_include(<hip/std/type_traits>)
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
