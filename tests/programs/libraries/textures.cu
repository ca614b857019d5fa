// Texture fetches. Each expected value is worked out from the "Texture Fetching" appendix of CUDA's programming guide.
#include <vector>

#include "check.h"

cudaTextureDesc sampling(cudaTextureAddressMode mode, cudaTextureFilterMode filter, bool normalized) {
  cudaTextureDesc made = {};
  made.addressMode[0] = made.addressMode[1] = made.addressMode[2] = mode;
  made.filterMode = filter;
  made.normalizedCoords = normalized;
  return made;
}

const cudaTextureDesc nearest = sampling(cudaAddressModeClamp, cudaFilterModePoint, false);
const cudaTextureDesc linear = sampling(cudaAddressModeClamp, cudaFilterModeLinear, false);

template <class Texel>
void fill(cudaArray_t array, std::vector<Texel> texels, cudaExtent extent) {
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), extent.width * sizeof(Texel), extent.width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_OK(cudaMemcpy3D(&copy));
}

template <class Texel>
cudaResourceDesc array_of(std::vector<Texel> texels, cudaExtent extent, unsigned flags = 0,
                          cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>()) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  CHECK_OK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill(resource.res.array.array, texels, extent);
  return resource;
}

std::vector<float> counting(int count) {
  std::vector<float> values;
  for (int index = 0; index < count; ++index) values.push_back(index);
  return values;
}

// Runs a kernel on a new texture, and compares what it wrote.
void expect_fetches(int line, void (*kernel)(cudaTextureObject_t, float*), cudaResourceDesc resource,
                    cudaTextureDesc how, std::vector<float> wanted, const cudaResourceViewDesc* view = nullptr) {
  static float* out = shared_array<float>(16);
  cudaTextureObject_t texture = 0;
  CHECK_OK(cudaCreateTextureObject(&texture, &resource, &how, view));
  kernel<<<1, 1>>>(texture, out);
  CHECK_OK(cudaDeviceSynchronize());
  for (size_t index = 0; index < wanted.size(); ++index) expect_near(out[index], wanted[index], 1e-5, "a fetch", line);
  CHECK_OK(cudaDestroyTextureObject(texture));
}
#define EXPECT_FETCHES(...) expect_fetches(__LINE__, __VA_ARGS__)

__global__ void along_a_row(cudaTextureObject_t texture, float* out) {
  const float places[] = {-0.3f, -0.0625f, 0.0625f, 0.5f, 0.9375f, 1.3f, 2.3f, -1e30f};
  for (float x : places) *out++ = tex1D<float>(texture, x);
}

void address_modes() {
  const cudaResourceDesc row = array_of<float>({10, 20, 30, 40}, {4, 0, 0});
  const auto point = cudaFilterModePoint, blend = cudaFilterModeLinear;
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeClamp, point, true), {10, 10, 10, 30, 40, 40, 40, 10});
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeWrap, point, true), {30, 40, 10, 30, 40, 20, 20});
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeMirror, point, true), {20, 10, 10, 30, 40, 30, 20});
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeBorder, point, true), {0, 0, 10, 30, 40, 0, 0, 0});
  // 0.3 of a texel is 77/256.
  const float step = 10 * 77 / 256.f;
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeClamp, blend, true), {10, 10, 10, 25, 40, 40, 40, 10});
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeWrap, blend, true),
                 {30 + step, 32.5, 17.5, 25, 32.5, 20 - step});
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeMirror, blend, true),
                 {20 - step, 10, 10, 25, 40, 30 + step});
  cudaTextureDesc bordered = sampling(cudaAddressModeBorder, blend, true);
  bordered.borderColor[0] = 2;
  EXPECT_FETCHES(along_a_row, row, bordered, {2, 4, 8, 25, 30.5, 2});
  // Without normalised coordinates, wrapping is clamping.
  EXPECT_FETCHES(along_a_row, row, sampling(cudaAddressModeWrap, point, false), {10, 10, 10, 10, 10, 20, 30, 10});
  CHECK_OK(cudaFreeArray(row.res.array.array));
}

__global__ void by_index(cudaTextureObject_t texture, float* out) {
  const int2 pair = tex1Dfetch<int2>(texture, 1);
  int2 beyond;
  tex1Dfetch(&beyond, texture, 2);
  out[0] = pair.x, out[1] = pair.y, out[2] = beyond.x, out[3] = tex1Dfetch<int2>(texture, -1).y;
}

__global__ void on_a_plane(cudaTextureObject_t texture, float* out) {
  out[0] = tex2D<float>(texture, 1.5f, 1.5f);
  out[1] = tex2D<float>(texture, 1.25f, 0.75);
  out[2] = tex2D<float>(texture, 9, 9);
  out[3] = tex2D<float>(texture, 0.501f, 0.5f);
}

void linear_and_pitched_memory() {
  cudaResourceDesc resource = {};
  const int numbers[] = {1, 2, -3, 4, 5, 6};
  void* memory;
  CHECK_OK(cudaMalloc(&memory, 64));
  CHECK_OK(cudaMemcpy(memory, numbers, sizeof numbers, cudaMemcpyHostToDevice));
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory, cudaCreateChannelDesc<int2>(), 2 * sizeof(int2)};
  EXPECT_FETCHES(by_index, resource, nearest, {-3, 4, 0, 0});
  // NVIDIA's GPUs take rows of 32 bytes; AMD's texture units want 256.
  CHECK_OK(cudaMemcpy(memory, counting(16).data(), 64, cudaMemcpyHostToDevice));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory, cudaCreateChannelDesc<float>(), 3, 2, 32};
  EXPECT_FETCHES(on_a_plane, resource, nearest, {9, 1, 10, 0});
  EXPECT_FETCHES(on_a_plane, resource, linear, {9, 2.75, 10, 0});
}

template <class Texel>
__global__ void four_channels(cudaTextureObject_t texture, float* out) {
  const Texel texel = tex2D<Texel>(texture, 1, 0.5f);
  out[0] = texel.x, out[1] = texel.y, out[2] = texel.z, out[3] = texel.w;
}

void conversions() {
  cudaTextureDesc unit = nearest, blended = linear, gamma = nearest;
  unit.readMode = blended.readMode = gamma.readMode = cudaReadModeNormalizedFloat;
  gamma.sRGB = 1;
  const cudaResourceDesc bytes = array_of<uchar4>({{0, 0, 0, 0}, {0, 51, 255, 51}}, {2, 1, 0});
  EXPECT_FETCHES(four_channels<uchar4>, bytes, nearest, {0, 51, 255, 51});
  EXPECT_FETCHES(four_channels<float4>, bytes, unit, {0, 0.2, 1, 0.2});
  EXPECT_FETCHES(four_channels<float4>, bytes, blended, {0, 0.1, 0.5, 0.1});
  EXPECT_FETCHES(four_channels<float4>, bytes, gamma, {0, 0.0331048, 1, 0.2});
  cudaResourceViewDesc as_signed = {cudaResViewFormatSignedChar4, 2, 1};
  EXPECT_FETCHES(four_channels<int4>, bytes, nearest, {0, 51, -1, 51}, &as_signed);
  const cudaResourceDesc shorts = array_of<short4>({{}, {-32768, -32767, 32767, 16384}}, {2, 1, 0});
  EXPECT_FETCHES(four_channels<short4>, shorts, nearest, {-32768, -32767, 32767, 16384});
  EXPECT_FETCHES(four_channels<float4>, shorts, unit, {-1, -1, 1, 16384 / 32767.f});
  const auto half_format = cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
  const auto halves = array_of<ushort4>({{}, {0x3c00, 0xc000, 0x3800, 0}}, {2, 1, 0}, 0, half_format);
  EXPECT_FETCHES(four_channels<float4>, halves, linear, {0.5, -1, 0.25, 0});

  cudaTextureObject_t refused;
  cudaArray_t none;
  const cudaChannelFormatDesc three = cudaCreateChannelDesc(8, 8, 8, 0, cudaChannelFormatKindUnsigned);
  CHECK(cudaCreateTextureObject(&refused, &bytes, &linear, nullptr) != cudaSuccess);
  CHECK(cudaMallocArray(&none, &three, 4) != cudaSuccess);
  CHECK(cudaGetLastError() != cudaSuccess);
  CHECK_EQ(cudaCreateChannelDesc<double>().f, cudaChannelFormatKindNone);
}

__global__ void in_a_volume(cudaTextureObject_t texture, float* out) {
  out[0] = tex3D<float>(texture, 0.75f, 1, 1.25f);
  out[1] = tex3D<float>(texture, 1.5f, -4, 7);
}

__global__ void in_layers(cudaTextureObject_t texture, float* out) {
  out[0] = tex2DLayered<float>(texture, 0.75f, 1, 1);
  out[1] = tex2DLayered<float>(texture, 0.5f, 0.5f, 9);
}

__global__ void in_layered_rows(cudaTextureObject_t texture, float* out) { *out = tex1DLayered<float>(texture, 1, 2); }

__global__ void gathering(cudaTextureObject_t texture, float* out) {
  const float4 texels = tex2Dgather<float4>(texture, 1.2f, 0.7f, 1);
  out[0] = texels.x, out[1] = texels.y, out[2] = texels.z, out[3] = texels.w;
  out[4] = tex2Dgather<float4>(texture, 1.499f, 0.7f).w;  // the fraction rounds up to the next texel
}

__global__ void on_a_cube(cudaTextureObject_t texture, float* out) {
  const float3 directions[] = {{2, 1, 1}, {-2, 1, 1}, {1, 2, 1}, {1, -2, 1}, {1, -1, 2}, {1, -1, -2}};
  for (float3 to : directions) *out++ = texCubemap<float>(texture, to.x, to.y, to.z);
}

__global__ void on_a_second_cube(cudaTextureObject_t texture, float* out) {
  *out = texCubemapLayered<float>(texture, 1, 2, 1, 1);
}

void shapes() {
  EXPECT_FETCHES(in_a_volume, array_of(counting(8), {2, 2, 2}), linear, {4.25, 5});
  const cudaResourceDesc layers = array_of(counting(12), {2, 2, 3}, cudaArrayLayered);
  EXPECT_FETCHES(in_layers, layers, linear, {5.25, 8});
  cudaResourceViewDesc last_two = {cudaResViewFormatFloat1, 2, 2, 3, 0, 0, 1, 2};
  EXPECT_FETCHES(in_layers, layers, linear, {9.25, 8}, &last_two);
  EXPECT_FETCHES(in_layered_rows, array_of(counting(6), {2, 0, 3}, cudaArrayLayered), linear, {4.5});
  const std::vector<float2> pairs = {{0, 10}, {1, 11}, {2, 12}, {3, 13}, {4, 14}, {5, 15}};
  EXPECT_FETCHES(gathering, array_of(pairs, {3, 2, 0}, cudaArrayTextureGather), nearest, {13, 14, 11, 10, 1});
  const cudaTextureDesc unit = sampling(cudaAddressModeClamp, cudaFilterModePoint, true);
  EXPECT_FETCHES(on_a_cube, array_of(counting(24), {2, 2, 6}, cudaArrayCubemap), unit, {0, 5, 11, 13, 19, 22});
  EXPECT_FETCHES(on_a_second_cube, array_of(counting(48), {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered), unit, {35});
}

__global__ void at_levels(cudaTextureObject_t texture, float* out) {
  out[0] = tex2D<float>(texture, 0.5f, 0.5f);
  out[1] = tex2DLod<float>(texture, 0.5f, 0.5f, 1.25f);
  out[2] = tex2DLod<float>(texture, 0.5f, 0.5f, 7);
  out[3] = tex2DGrad<float>(texture, 0.5f, 0.5f, make_float2(0.5f, 0), make_float2(0, 0.25f));
}

void mipmaps() {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  CHECK_OK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, {4, 4, 0}, 9));
  cudaArray_t array;
  for (int level = 0; level < 3; ++level) {
    cudaExtent extent;
    CHECK_OK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, level));
    CHECK_OK(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
    CHECK_EQ(extent.height, 4u >> level);
    fill(array, std::vector<float>(16, 100 * level), extent);
  }
  CHECK(cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, 3) != cudaSuccess);
  cudaTextureDesc how = sampling(cudaAddressModeClamp, cudaFilterModeLinear, true);
  how.maxMipmapLevelClamp = 2;
  EXPECT_FETCHES(at_levels, resource, how, {0, 100, 200, 100});
  how.mipmapFilterMode = cudaFilterModeLinear;
  how.disableTrilinearOptimization = 1;
  how.maxMipmapLevelClamp = 1.5;
  EXPECT_FETCHES(at_levels, resource, how, {0, 125, 150, 100});
  CHECK_OK(cudaFreeMipmappedArray(resource.res.mipmap.mipmap));
}

__global__ void beside_infinities(cudaTextureObject_t texture, float* out) {
  const float wanted[] = {1, INFINITY, INFINITY, INFINITY, INFINITY, INFINITY, 2};
  for (int half = 0; half < 7; ++half) out[half] = tex1D<float>(texture, 0.5f + 0.5f * half) == wanted[half];
}

__global__ void each_lane_its_own(const cudaTextureObject_t* textures, float* out) {
  out[threadIdx.x] = tex1D<float>(textures[threadIdx.x % 4], 1.25f);
}

// The usual modes are read in line, and the rest by a call.
void both_ways() {
  EXPECT_FETCHES(beside_infinities, array_of<float>({1, INFINITY, INFINITY, 2}, {4, 0, 0}), linear, {1, 1, 1, 1, 1, 1, 1});
  const cudaResourceDesc row = array_of<float>({10, 20, 30, 40}, {4, 0, 0});
  cudaTextureObject_t* textures = shared_array<cudaTextureObject_t>(4);
  float* out = shared_array<float>(70);
  for (int mode = 0; mode < 4; ++mode) {
    const cudaTextureDesc how = sampling(cudaTextureAddressMode(mode), cudaFilterModeLinear, true);
    CHECK_OK(cudaCreateTextureObject(&textures[mode], &row, &how, nullptr));
  }
  each_lane_its_own<<<1, 70>>>(textures, out);
  CHECK_OK(cudaDeviceSynchronize());
  const float wanted[] = {15, 40, 35, 0};
  for (int lane = 0; lane < 70; ++lane) CHECK_EQ(out[lane], wanted[lane % 4]);
}

int main() {
  both_ways();
  address_modes();
  linear_and_pitched_memory();
  conversions();
  shapes();
  mipmaps();
  return finish();
}
