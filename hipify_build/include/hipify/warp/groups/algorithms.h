// What a group does together: reductions, scans, copies and calls made by one member.
#ifndef HIPIFY_GROUPS_ALGORITHMS_H
#define HIPIFY_GROUPS_ALGORITHMS_H

#include <hipify/warp/copy.h>
#include <hipify/warp/groups/launch.h>
#ifdef HIPIFY_IS_SCHEDULED
#include <hipify/device/pipeline.h>
#endif

namespace cooperative_groups {
inline namespace hipify_groups {

// Unlike the standard library's, `less` and `greater` return an operand.
#define HIPIFY_OPERATOR(name, result)                               \
  template <class T>                                                \
  struct name {                                                     \
    typedef std::is_integral<T> hipify_takes_any_order;             \
    HIPIFY_GROUP_FN T operator()(T a, T b) const { return result; } \
  };
HIPIFY_OPERATOR(plus, a + b)
HIPIFY_OPERATOR(less, b < a ? b : a)
HIPIFY_OPERATOR(greater, a < b ? b : a)
HIPIFY_OPERATOR(bit_and, a& b)
HIPIFY_OPERATOR(bit_or, a | b)
HIPIFY_OPERATOR(bit_xor, a ^ b)
#undef HIPIFY_OPERATOR

template <class Group, class T, class Operator>
HIPIFY_GROUP_FN auto reduce(const Group& group, T value, Operator&& combine)
    -> decltype(group.hipify_reduce(combine(value, value), combine)) {
  return group.hipify_reduce(detail::Plain<decltype(combine(value, value))>(value), combine);
}

template <class Group, class T, class Operator = plus<T>>
HIPIFY_GROUP_FN auto inclusive_scan(const Group& group, T value, Operator&& combine = Operator())
    -> decltype(group.hipify_scan(combine(value, value), combine)) {
  return group.hipify_scan(detail::Plain<decltype(combine(value, value))>(value), combine);
}

// The first thread gets a value-initialised result, whatever the operator.
template <class Group, class T, class Operator = plus<T>>
HIPIFY_GROUP_FN auto exclusive_scan(const Group& group, T value, Operator&& combine = Operator())
    -> decltype(group.hipify_scan(combine(value, value), combine)) {
  auto previous = group.hipify_previous(hipify_groups::inclusive_scan(group, value, combine));
  return group.thread_rank() ? previous : decltype(previous)();
}

namespace detail {
// Folds a value into a cuda::atomic or cuda::atomic_ref, and returns what was there.
template <class Target, class T, class Operator>
HIPIFY_GROUP_FN T fold_into(Target& target, T value, Operator combine) {
  T seen = target.load(Target::hipify_relaxed);
  while (!target.compare_exchange_strong(seen, combine(seen, value), Target::hipify_relaxed)) {
  }
  return seen;
}
template <class Target, class T>
HIPIFY_GROUP_FN T fold_into(Target& target, T value, plus<T>) {
  return target.fetch_add(value, Target::hipify_relaxed);
}
}  // namespace detail

template <class Group, class Target, class T, class Operator>
HIPIFY_GROUP_FN void reduce_update_async(const Group& group, Target&& target, T value, Operator&& combine) {
  value = hipify_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) detail::fold_into(target, value, combine);
}

template <class Group, class T, class Value, class Operator>
HIPIFY_GROUP_FN void reduce_store_async(const Group& group, T* target, Value value, Operator&& combine) {
  value = hipify_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) *target = value;
}

template <class Group, class Target, class T, class Operator>
HIPIFY_GROUP_FN auto reduce_store_async(const Group& group, Target&& target, T value, Operator&& combine)
    -> decltype(target.store(value)) {
  value = hipify_groups::reduce(group, value, combine);
  if (group.thread_rank() == 0) target.store(value, target.hipify_relaxed);
}

namespace detail {
// The last thread holds the group's total. It folds that in, and tells the others what was there.
template <class Group, class Target, class T, class Operator>
HIPIFY_GROUP_FN T fold_total(const Group& group, Target& target, T scanned, Operator& combine) {
  if (group.thread_rank() == group.size() - 1) scanned = fold_into(target, scanned, combine);
  return group.shfl(scanned, group.size() - 1);
}
}  // namespace detail

template <class Group, class Target, class T, class Operator = plus<T>>
HIPIFY_GROUP_FN T inclusive_scan_update(const Group& group, Target&& target, T value, Operator&& combine = Operator()) {
  value = hipify_groups::inclusive_scan(group, value, combine);
  return combine(detail::fold_total(group, target, value, combine), value);
}

template <class Group, class Target, class T, class Operator = plus<T>>
HIPIFY_GROUP_FN T exclusive_scan_update(const Group& group, Target&& target, T value, Operator&& combine = Operator()) {
  value = hipify_groups::inclusive_scan(group, value, combine);
  const T previous = group.hipify_previous(value);
  return combine(detail::fold_total(group, target, value, combine), group.thread_rank() ? previous : T());
}

template <class Group, class Function, class... Arguments>
HIPIFY_GROUP_FN void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
HIPIFY_GROUP_FN auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments)
    -> detail::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))> {
  detail::Plain<decltype(function(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

// Each thread copies its share at once, so waiting is only a barrier.
template <class Group, class T>
HIPIFY_GROUP_FN void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  ::hipify::copy_share<1>(group.thread_rank(), group.size(), to, from, bytes);
}

template <class Group, class T>
HIPIFY_GROUP_FN void memcpy_async(const Group& group, T* to, size_t to_count, const T* from, size_t from_count) {
  hipify_groups::memcpy_async(group, to, from, sizeof(T) * (to_count < from_count ? to_count : from_count));
}

// As in CUDA, these also finish the copies of `__pipeline_memcpy_async`.
template <class Group>
HIPIFY_GROUP_FN void wait(const Group& group) {
#ifdef HIPIFY_IS_SCHEDULED
  ::hipify::late::wait(-1);
#endif
  group.sync();
}
template <unsigned Stages, class Group>
HIPIFY_GROUP_FN void wait_prior(const Group& group) {
  hipify_groups::wait(group);
}

}  // namespace hipify_groups
}  // namespace cooperative_groups

#endif
