// What the self-checking programs share. Each ends with `return finish();`.
#pragma once

#include <cuda_runtime.h>

#include <iostream>

inline int& failures() {
  static int count = 0;
  return count;
}

template <class Got, class Wanted>
void expect(bool holds, const Got& got, const Wanted& wanted, const char* what, int line) {
  const int most_shown = 20;
  if (!holds && ++failures() <= most_shown)
    std::cout << "line " << line << ": " << what << " is " << +got << ", not " << +wanted << std::endl;
}

template <class Got, class Wanted>
void expect_equal(const Got& got, const Wanted& wanted, const char* what, int line) {
  expect(got == wanted, got, wanted, what, line);
}

inline void expect_near(double got, double wanted, double tolerance, const char* what, int line) {
  expect(got - wanted <= tolerance && wanted - got <= tolerance, got, wanted, what, line);
}

#define CHECK(...) expect_equal(static_cast<bool>(__VA_ARGS__), true, #__VA_ARGS__, __LINE__)
#define CHECK_EQ(got, wanted) expect_equal(got, wanted, #got, __LINE__)
#define CHECK_THAT(what, got, wanted) expect_equal<long long, long long>(got, wanted, what, __LINE__)
#define CHECK_NEAR(got, wanted, tolerance) expect_near(got, wanted, tolerance, #got, __LINE__)
#define CHECK_OK(...) expect_equal(static_cast<int>(__VA_ARGS__), 0, #__VA_ARGS__, __LINE__)

// Zeroed memory that the host and the device both reach.
template <class Element>
Element* shared_array(size_t count) {
  void* memory = nullptr;
  CHECK_OK(cudaMallocHost(&memory, count * sizeof(Element)));
  for (size_t index = 0; index < count * sizeof(Element); ++index) static_cast<char*>(memory)[index] = 0;
  return static_cast<Element*>(memory);
}

template <class Element>
Element* zeros(size_t count) {
  Element* memory = nullptr;
  CHECK_OK(cudaMalloc(&memory, count * sizeof(Element)));
  CHECK_OK(cudaMemset(memory, 0, count * sizeof(Element)));
  return memory;
}

template <class Element>
Element* upload(const Element* values, size_t count) {
  Element* memory = zeros<Element>(count);
  CHECK_OK(cudaMemcpy(memory, values, count * sizeof(Element), cudaMemcpyHostToDevice));
  return memory;
}

template <class Element>
Element* download(const Element* memory, size_t count) {
  Element* values = new Element[count];
  CHECK_OK(cudaGetLastError());
  CHECK_OK(cudaMemcpy(values, memory, count * sizeof(Element), cudaMemcpyDeviceToHost));
  return values;
}

inline int finish() {
  std::cout << (failures() ? "FAILED" : "PASSED") << std::endl;
  return failures() != 0;
}
