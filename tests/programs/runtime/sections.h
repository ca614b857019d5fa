// A program made of parts. Name some on the command line to run only those.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string>

#include "check.h"

inline bool is_emulated() {
  const char* preloaded = getenv("LD_PRELOAD");
  return preloaded && std::string(preloaded).find("rocjitsu") != std::string::npos;
}

// AMD's emulator cannot map reserved addresses. HIP's pools can do without.
inline bool lacks_virtual_memory() { return is_emulated(); }
inline const bool pools_are_plain =
    lacks_virtual_memory() && !setenv("HIP_MEM_POOL_USE_VM", "0", 1) && !setenv("DEBUG_HIP_MEM_POOL_VMHEAP", "0", 1);

struct Section {
  std::string name;
  void (*run)();
};
#define SECTION(function) Section{#function, function}

inline int run_sections(int argc, char** argv, std::initializer_list<Section> sections) {
  for (const Section& section : sections) {
    bool is_chosen = argc == 1;
    for (int index = 1; index < argc; ++index) is_chosen |= section.name == argv[index];
    if (!is_chosen) continue;
    std::cout << section.name << std::endl;
    section.run();
    (void)cudaGetLastError();
  }
  return finish();
}

template <class T>
T read_back(const T* device) {
  T value{};
  CHECK_OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

inline cudaMemLocation first_device() { return {cudaMemLocationTypeDevice, 0}; }

// CUDA 13 gave these arguments a new form, or added them.
#if CUDART_VERSION >= 13000
#define NO_EDGE_DATA nullptr,
#define ON_FIRST_DEVICE first_device()
#define TO_FIRST_DEVICE first_device(), 0
#else
#define NO_EDGE_DATA
#define ON_FIRST_DEVICE 0
#define TO_FIRST_DEVICE 0
#endif
