// The statement `Scope::name(...)...`, whether the name turns out to be a function's or a type's.
#ifndef HIPIFY_DETAIL_DEPENDENT_H
#define HIPIFY_DETAIL_DEPENDENT_H

#if __cplusplus < 201703L
#define HIPIFY_CALL_OR_CONSTRUCT(Scope, name, ...) Scope::name __VA_ARGS__
#else
extern "C++" {
#include <type_traits>

template <class T>
struct hipify_tag {
  typedef T hipify_type;
};
}
#define HIPIFY_CALL_OR_CONSTRUCT(Scope, name, ...)                                                             \
  [&](auto hipify_scope) {                                                                                     \
    using hipify_Scope = typename decltype(hipify_scope)::hipify_type;                                         \
    auto hipify_probe = [](auto hipify_same, typename decltype(hipify_same)::hipify_type::name* = nullptr) {}; \
    if constexpr (::std::is_invocable_v<decltype(hipify_probe), decltype(hipify_scope)>)                       \
      (typename hipify_Scope::name __VA_ARGS__);                                                               \
    else                                                                                                       \
      hipify_Scope::name __VA_ARGS__;                                                                          \
  }(::hipify_tag<Scope>())
#endif
#endif
