// Runs each kernel of two code objects on the same inputs, and compares what they write.
//
//   check OURS BY_HAND TOPIC [KERNEL INPUT OUTPUT]...
//
// INPUT and OUTPUT are each one of float, double, half, bfloat, e4m3 and bits.
#include <cuda.h>
#include <cuda_bf16.h>

#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "kernel.h"

using std::string;
using Bytes = std::vector<unsigned char>;
constexpr int most_threads = 256, buffer_bytes = most_threads * 16, side = 8;
std::mt19937 generator;

#define OK(call) ((call) ? (fprintf(stderr, "%s failed\n", #call), exit(1)) : void())

bool has(const string& name, const char* part) { return name.find(part) != string::npos; }

// Their sums are exact in any order.
float number(bool with_specials) {
  const float specials[] = {INFINITY, -INFINITY, NAN, -0.0f, 500, -1.0f / 1024};
  return with_specials && generator() % 24 == 0 ? specials[generator() % 6] : (int(generator() % 1024) - 384) / 64.0f;
}

template <class Make>
Bytes filled(Make make) {
  std::vector<decltype(make())> values(buffer_bytes / sizeof make());
  for (auto& value : values) value = make();
  const unsigned char* start = reinterpret_cast<const unsigned char*>(values.data());
  return Bytes(start, start + buffer_bytes);
}

Bytes inputs(const string& kind, bool with_specials) {
  if (kind == "float") return filled([=] { return number(with_specials); });
  if (kind == "half") return filled([=] { return __float2half(number(with_specials)); });
  if (kind == "bfloat") return filled([=] { return __float2bfloat16(number(with_specials)); });
  return filled([] { return unsigned(generator()); });
}

template <class T, class Widen>
bool agree(const Bytes& ours, const Bytes& by_hand, double tolerance, Widen widen) {
  for (int at = 0; at < buffer_bytes; at += sizeof(T)) {
    const double a = widen(reinterpret_cast<const T&>(ours[at])), b = widen(reinterpret_cast<const T&>(by_hand[at]));
    if (a == b || (a != a && b != b) || (std::isfinite(b) && fabs(a - b) <= tolerance * (1 + fabs(b)))) continue;
    return printf("element %zu is %g, and by hand %g\n", at / sizeof(T), a, b), false;
  }
  return true;
}

bool agree(const Bytes& ours, const Bytes& by_hand, const string& kind) {
  const auto same = [](double x) { return x; };
  if (kind == "float") return agree<float>(ours, by_hand, 2e-6, same);
  if (kind == "double") return agree<double>(ours, by_hand, 0, same);
  if (kind == "half") return agree<half>(ours, by_hand, 0, [](half x) { return __half2float(x); });
  if (kind == "bfloat") return agree<__nv_bfloat16>(ours, by_hand, 0, [](__nv_bfloat16 x) { return __bfloat162float(x); });
  if (kind == "e4m3") return agree<unsigned char>(ours, by_hand, 0, [](int x) { return (x & 127) == 127 ? NAN : x; });
  return agree<unsigned>(ours, by_hand, 0, same);
}

char* on_device(const Bytes& bytes) {
  char* memory;
  OK(cudaMalloc(&memory, bytes.size()));
  OK(cudaMemcpy(memory, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
  return memory;
}

// The same texels as a texture and as plain memory, in the format and mode that the kernel's name asks for.
cudaTextureObject_t texture_for(const string& name, Image& image) {
  const bool is_bytes = has(name, "bytes"), is_linear = has(name, "fetch"), is_deep = has(name, "3d");
  const cudaChannelFormatDesc format = is_bytes                ? cudaCreateChannelDesc<uchar4>()
                                       : has(name, "float4") ? cudaCreateChannelDesc<float4>()
                                                               : cudaCreateChannelDesc<float>();
  const Bytes texels = inputs(is_bytes ? "bits" : "float", false);
  image = {on_device(texels), 4 * side, 4 * side * side, is_linear ? 200 : side, side, side};
  cudaResourceDesc resource = {};
  if (is_linear) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {const_cast<char*>(image.data), format, size_t(image.width) * (format.w ? 16 : 4)};
  } else {
    cudaMemcpy3DParms copy = {};
    OK(cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(side, side, is_deep ? side : 0)));
    copy.srcPtr = make_cudaPitchedPtr(const_cast<unsigned char*>(texels.data()), image.row_bytes, side, side);
    copy.extent = make_cudaExtent(side, side, is_deep ? side : 1), copy.kind = cudaMemcpyHostToDevice;
    OK(cudaMemcpy3D(&copy));
    resource.resType = cudaResourceTypeArray, resource.res.array.array = copy.dstArray;
  }
  cudaTextureDesc sampling = {};
  sampling.filterMode = has(name, "linear") ? cudaFilterModeLinear : cudaFilterModePoint;
  sampling.readMode = is_bytes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  cudaTextureObject_t texture;
  OK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

Bytes results(CUmodule module, const string& name, int threads, char* in, cudaTextureObject_t texture, Image image) {
  Bytes written(buffer_bytes);
  char* out = on_device(written);
  CUfunction kernel;
  void* arguments[] = {&in, &out, &texture, &image};
  OK(cuModuleGetFunction(&kernel, module, name.c_str()));
  OK(cuLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr));
  OK(cudaMemcpy(written.data(), out, buffer_bytes, cudaMemcpyDeviceToHost));
  return written;
}

int main(int count, char** words) {
  CUmodule ours, by_hand;
  OK(cudaFree(nullptr));
  OK(cuModuleLoad(&ours, words[1]));
  OK(cuModuleLoad(&by_hand, words[2]));
  int failures = 0;
  for (int word = 4; word + 2 < count; word += 3) {
    const string name = words[word];
    Image image = {};
    const cudaTextureObject_t texture = string(words[3]) == "textures" ? texture_for(name, image) : 0;
    // A lone warp, a block that ends inside a warp where lanes work alone, an odd number of warps, and a full block.
    const bool needs_whole_warps = string(words[3]) == "warps" || string(words[3]) == "cub";
    for (int threads : {32, 45, 96, most_threads}) {
      if ((has(name, "block_") && threads != most_threads) || (needs_whole_warps && threads % 32)) continue;
      for (bool with_specials : {false, true}) {
        char* in = on_device(inputs(words[word + 1], with_specials));
        const Bytes got = results(ours, name, threads, in, texture, image);
        if (agree(got, results(by_hand, name, threads, in, texture, image), words[word + 2])) continue;
        printf("%s differs with %d threads\n", name.c_str(), threads), ++failures;
      }
    }
  }
  return failures != 0;
}
