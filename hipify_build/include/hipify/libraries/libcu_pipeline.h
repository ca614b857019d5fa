// <cuda/pipeline> on ROCm. Copies finish at once, so a pipeline only has to keep its producers and consumers in step.
#ifndef HIPIFY_LIBCU_PIPELINE_H
#define HIPIFY_LIBCU_PIPELINE_H

#include <hipify/libraries/libcu_namespace.h>
#include <hipify/libraries/libcu_barrier.h>

extern "C++" {
namespace hipify {
namespace libcu {

template <::HIPIFY_LIBCU::thread_scope Scope>
struct Stage {
  ::HIPIFY_LIBCU::atomic<unsigned, Scope> commits, releases;
};

// How far one thread has got round the ring of stages.
struct Cursor {
  unsigned stage, lap;
  __host__ __device__ void advance(unsigned stages) {
    if (++stage == stages) stage = 0, ++lap;
  }
};

}  // namespace libcu
}  // namespace hipify

namespace HIPIFY_LIBCU {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope, uint8_t Stages>
struct pipeline_shared_state {
  ::hipify::libcu::Stage<Scope> stages[Stages];
  atomic<unsigned, Scope> producers, members;
};

template <thread_scope Scope>
class pipeline {
  ::hipify::libcu::Stage<Scope>* stages_;
  atomic<unsigned, Scope>* members_;
  unsigned count_, producers_, consumers_;
  ::hipify::libcu::Cursor head_ = {0, 0}, tail_ = {0, 0};

  // The counters only grow, and may wrap round.
  static __host__ __device__ bool has_reached(const atomic<unsigned, Scope>& counter, unsigned goal) {
    return static_cast<int>(counter.load(memory_order_acquire) - goal) >= 0;
  }
  __host__ __device__ bool is_full() const {
    return has_reached(stages_[tail_.stage].commits, (tail_.lap + 1) * producers_);
  }
  __host__ __device__ bool is_free() const {
    return has_reached(stages_[head_.stage].releases, head_.lap * consumers_);
  }

 public:
  template <uint8_t Stages>
  __host__ __device__ pipeline(pipeline_shared_state<Scope, Stages>* state, unsigned filling, unsigned emptying)
      : stages_(state->stages), members_(&state->members), count_(Stages), producers_(filling), consumers_(emptying) {}
  pipeline(pipeline&&) = default;

  __host__ __device__ void producer_acquire() {
    ::hipify::libcu::wait_until([this] { return is_free(); });
  }
  __host__ __device__ void producer_commit() {
    stages_[head_.stage].commits.fetch_add(1, memory_order_release);
    head_.advance(count_);
  }
  __host__ __device__ void consumer_wait() {
    ::hipify::libcu::wait_until([this] { return is_full(); });
  }
  template <class Duration>
  __host__ __device__ bool consumer_wait_for(const Duration& time) {
    return ::hipify::libcu::wait_at_most(::hipify::libcu::nanoseconds_in(time), [this] { return is_full(); });
  }
  __host__ __device__ void consumer_release() {
    stages_[tail_.stage].releases.fetch_add(1, memory_order_release);
    tail_.advance(count_);
  }
  __host__ __device__ bool quit() { return members_->fetch_sub(1) == 1; }
};

template <>
class pipeline<thread_scope_thread> {
 public:
  __host__ __device__ void producer_acquire() {}
  __host__ __device__ void producer_commit() {}
  __host__ __device__ void consumer_wait() {}
  template <class Duration>
  __host__ __device__ bool consumer_wait_for(const Duration&) {
    return true;
  }
  __host__ __device__ void consumer_release() {}
  __host__ __device__ bool quit() { return true; }
};

__host__ __device__ inline pipeline<thread_scope_thread> make_pipeline() { return {}; }

// Every thread both produces and consumes.
template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state) {
  const unsigned size = group.size();
  if (group.thread_rank() == 0) {
    for (auto& stage : state->stages) stage.commits = stage.releases = 0;
    state->producers = 0;
    state->members = size;
  }
  group.sync();
  return {state, size, size};
}

template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                                                  size_t producers) {
  ::HIPIFY_LIBCU::make_pipeline(group, state);
  return {state, unsigned(producers), unsigned(group.size() - producers)};
}

template <class Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                                                  pipeline_role role) {
  ::HIPIFY_LIBCU::make_pipeline(group, state);
  if (role == pipeline_role::producer) ++state->producers;
  group.sync();
  const unsigned producers = state->producers;
  return {state, producers, unsigned(group.size() - producers)};
}

template <uint8_t Prior>
__host__ __device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}
template <thread_scope Scope>
__host__ __device__ void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>&) {}

}  // namespace HIPIFY_LIBCU
}
#endif
