// The class that `this` points to.
#if defined(__cplusplus) && !defined(HIPIFY_DETAIL_POINTEE_H)
#define HIPIFY_DETAIL_POINTEE_H
extern "C++" {
namespace hipify {
namespace detail {

template <class Pointer>
struct pointee;
template <class Class>
struct pointee<Class*> {
  typedef Class type;
};

}  // namespace detail
}  // namespace hipify
}
#endif
