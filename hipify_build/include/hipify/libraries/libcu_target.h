// <nv/target>. Each query is a constant of the pass, and a branch that is not taken is not compiled.
#ifndef NV_IF_TARGET

#ifndef HIPIFY_PRESENTED_ARCH
#define HIPIFY_PRESENTED_ARCH 800
#endif
#ifdef __HIP_DEVICE_COMPILE__
#define HIPIFY_TARGET_ARCH HIPIFY_PRESENTED_ARCH
#define NV_IS_DEVICE 1
#define NV_IS_HOST 0
#else
#define HIPIFY_TARGET_ARCH 0
#define NV_IS_DEVICE 0
#define NV_IS_HOST 1
#endif
#define NV_ANY_TARGET 1
#define NV_NO_TARGET 0
#define NV_HAS_FEATURE_SM_90a 0
#define NV_HAS_FEATURE_SM_100a 0
#define NV_HAS_FEATURE_SM_101a 0
#define NV_TARGET_MINIMUM_SM_INTEGER (HIPIFY_PRESENTED_ARCH / 10)

#include <hipify/libraries/libcu_target_queries.h>

// A branch is a statement, or statements in parentheses.
#define HIPIFY_TARGET_OPEN(...) HIPIFY_TARGET_OPEN __VA_ARGS__
#define HIPIFY_TARGET_DROP_HIPIFY_TARGET_OPEN
#define HIPIFY_TARGET_JOIN(...) HIPIFY_TARGET_DROP_##__VA_ARGS__
#define HIPIFY_TARGET_EXPAND(...) HIPIFY_TARGET_JOIN(__VA_ARGS__)
#define HIPIFY_TARGET_BLOCK(branch) {HIPIFY_TARGET_EXPAND(HIPIFY_TARGET_OPEN branch)}
#define HIPIFY_TARGET_1(taken, other, ...) HIPIFY_TARGET_BLOCK(taken)
#define HIPIFY_TARGET_0(taken, other, ...) HIPIFY_TARGET_BLOCK(other)
#define HIPIFY_TARGET_IF(query, ...) HIPIFY_TARGET_##query(__VA_ARGS__)
#define NV_IF_TARGET(query, ...) HIPIFY_TARGET_IF(query, __VA_ARGS__, (), ())
#define NV_IF_ELSE_TARGET(query, ...) HIPIFY_TARGET_IF(query, __VA_ARGS__, (), ())

// The first of eight pairs whose query holds. A ninth is an error.
#define HIPIFY_TARGET_PICK_1(taken, other) taken
#define HIPIFY_TARGET_PICK_0(taken, other) other
#define HIPIFY_TARGET_OR(query, taken, other) HIPIFY_TARGET_PICK_##query(taken, other)
#define HIPIFY_TARGET_FIRST(a, A, b, B, c, C, d, D, e, E, f, F, g, G, h, H, ninth, ...) \
  HIPIFY_TARGET_NO_NINTH_##ninth HIPIFY_TARGET_BLOCK(HIPIFY_TARGET_OR(                  \
      a, A,                                                                             \
      HIPIFY_TARGET_OR(                                                                 \
          b, B,                                                                         \
          HIPIFY_TARGET_OR(                                                             \
              c, C,                                                                     \
              HIPIFY_TARGET_OR(                                                         \
                  d, D,                                                                 \
                  HIPIFY_TARGET_OR(e, E,                                                \
                                   HIPIFY_TARGET_OR(f, F, HIPIFY_TARGET_OR(g, G, HIPIFY_TARGET_OR(h, H, ())))))))))
#define HIPIFY_TARGET_PICK_END(taken, other) ()
#define HIPIFY_TARGET_NO_NINTH_END
#define HIPIFY_TARGET_DISPATCH(...) HIPIFY_TARGET_FIRST(__VA_ARGS__)
#define NV_DISPATCH_TARGET(...) \
  HIPIFY_TARGET_DISPATCH(__VA_ARGS__, END, , END, , END, , END, , END, , END, , END, , END, )

#endif
