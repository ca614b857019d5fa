// NVML's common queries, for C and C++. HIP names the devices, so they have the indices of CUDA's runtime.
// Sensors are read from the files that the amdgpu driver documents, so no further library has to load.
#ifndef HIPIFY_NVML_H
#define HIPIFY_NVML_H

#include <hipify/libraries/nvml_types.h>
#include <hipify/runtime/device.h>

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#ifndef HIPIFY_PCI_DEVICES
#define HIPIFY_PCI_DEVICES "/sys/bus/pci/devices"
#endif
#define HIPIFY_DRIVER_RELEASE "570.124.06"  // as in _base/presented.py

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((weak, visibility("default"))) int hipify_nvml_users = 0;

static inline const char* nvmlErrorString(nvmlReturn_t status) {
  switch ((int)status) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case NVML_ERROR_ARGUMENT_VERSION_MISMATCH: return "Argument Version Mismatch";
    default: return "Unknown Error";
  }
}

static inline unsigned hipifyNvmlCount(void) {
  int count = 0;
  return hipGetDeviceCount(&count) == hipSuccess ? (unsigned)count : 0;
}

static inline nvmlReturn_t nvmlInitWithFlags(unsigned flags) {
  if (!(flags & NVML_INIT_FLAG_NO_GPUS) && !hipifyNvmlCount()) return NVML_ERROR_DRIVER_NOT_LOADED;
  __atomic_add_fetch(&hipify_nvml_users, 1, __ATOMIC_RELAXED);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlInit(void) { return nvmlInitWithFlags(0); }

static inline nvmlReturn_t hipifyNvmlCheck(int are_arguments_valid) {
  if (__atomic_load_n(&hipify_nvml_users, __ATOMIC_RELAXED) <= 0) return NVML_ERROR_UNINITIALIZED;
  return are_arguments_valid ? NVML_SUCCESS : NVML_ERROR_INVALID_ARGUMENT;
}
#define HIPIFY_TRY(...)                          \
  do {                                           \
    const nvmlReturn_t failure = (__VA_ARGS__);  \
    if (failure != NVML_SUCCESS) return failure; \
  } while (0)
#define HIPIFY_TRY_HIP(call) HIPIFY_TRY((call) == hipSuccess ? NVML_SUCCESS : NVML_ERROR_UNKNOWN)

// A handle is the index plus one.
static inline int hipifyNvmlIndex(nvmlDevice_t device) { return (int)((size_t)device - 1); }
static inline nvmlReturn_t hipifyNvmlCheckDevice(nvmlDevice_t device, const void* result) {
  return hipifyNvmlCheck(result && (size_t)device - 1 < hipifyNvmlCount());
}

static inline nvmlReturn_t hipifyNvmlCopy(const char* text, char* buffer, unsigned length) {
  HIPIFY_TRY(hipifyNvmlCheck(buffer != NULL));
  if (strlen(text) >= length) return NVML_ERROR_INSUFFICIENT_SIZE;
  memcpy(buffer, text, strlen(text) + 1);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlShutdown(void) {
  HIPIFY_TRY(hipifyNvmlCheck(1));
  __atomic_sub_fetch(&hipify_nvml_users, 1, __ATOMIC_RELAXED);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlSystemGetDriverVersion(char* version, unsigned length) {
  return hipifyNvmlCopy(HIPIFY_DRIVER_RELEASE, version, length);
}

static inline nvmlReturn_t nvmlSystemGetNVMLVersion(char* version, unsigned length) {
  return hipifyNvmlCopy("12." HIPIFY_DRIVER_RELEASE, version, length);
}

static inline nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) {
  if (!version) return NVML_ERROR_INVALID_ARGUMENT;
  *version = HIPIFY_CUDA_VERSION;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetCount(unsigned* count) {
  HIPIFY_TRY(hipifyNvmlCheck(count != NULL));
  *count = hipifyNvmlCount();
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByIndex(unsigned index, nvmlDevice_t* device) {
  HIPIFY_TRY(hipifyNvmlCheck(device && index < hipifyNvmlCount()));
  *device = (nvmlDevice_t)((size_t)index + 1);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, index));
  *index = (unsigned)hipifyNvmlIndex(device);
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* name, unsigned length) {
  hipDeviceProp_t properties;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, name));
  HIPIFY_TRY_HIP(hipGetDeviceProperties(&properties, hipifyNvmlIndex(device)));
  return hipifyNvmlCopy(properties.name, name, length);
}

static inline nvmlReturn_t nvmlDeviceGetBrand(nvmlDevice_t device, nvmlBrandType_t* brand) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, brand));
  *brand = NVML_BRAND_UNKNOWN;  // every other is one of NVIDIA's
  return NVML_SUCCESS;
}

// The bytes are those of the runtime's own UUID.
static inline nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* uuid, unsigned length) {
  hipUUID identity;
  char text[NVML_DEVICE_UUID_BUFFER_SIZE] = "GPU";
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, uuid));
  HIPIFY_TRY_HIP(hipDeviceGetUuid(&identity, hipifyNvmlIndex(device)));
  for (int byte = 0; byte < 16; ++byte) {
    const int starts_group = byte == 0 || byte == 4 || byte == 6 || byte == 8 || byte == 10;
    snprintf(text + strlen(text), 4, "%s%02x", starts_group ? "-" : "", (unsigned char)identity.bytes[byte]);
  }
  return hipifyNvmlCopy(text, uuid, length);
}

// As for NVIDIA's cards that have none.
static inline nvmlReturn_t nvmlDeviceGetSerial(nvmlDevice_t device, char* serial, unsigned length) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, serial));
  return (void)length, NVML_ERROR_NOT_SUPPORTED;
}

static inline nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major_part, int* minor_part) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, minor_part ? major_part : NULL));
  *major_part = HIPIFY_PRESENTED_ARCH / 100;
  *minor_part = HIPIFY_PRESENTED_ARCH % 100 / 10;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  size_t unused = 0, total = 0;
  int current = 0;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, memory));
  HIPIFY_TRY_HIP(hipGetDevice(&current));
  HIPIFY_TRY_HIP(hipSetDevice(hipifyNvmlIndex(device)));
  const hipError_t status = hipMemGetInfo(&unused, &total);
  HIPIFY_TRY_HIP(hipSetDevice(current));
  HIPIFY_TRY_HIP(status);
  memory->total = total;
  memory->free = unused;
  memory->used = total - unused;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  nvmlMemory_t plain;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, memory));
  if (memory->version != nvmlMemory_v2) return NVML_ERROR_ARGUMENT_VERSION_MISMATCH;
  HIPIFY_TRY(nvmlDeviceGetMemoryInfo(device, &plain));
  memory->total = plain.total;
  memory->reserved = 0;
  memory->free = plain.free;
  memory->used = plain.used;
  return NVML_SUCCESS;
}

// The number in the first of the device's files that `pattern` matches, divided by `unit`.
static inline nvmlReturn_t hipifyNvmlRead(nvmlDevice_t device, const char* pattern, long long unit, unsigned* result) {
  char address[NVML_DEVICE_PCI_BUS_ID_BUFFER_SIZE], path[512];
  glob_t found;
  long long value = 0;
  int is_read = 0;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, result));
  HIPIFY_TRY_HIP(hipDeviceGetPCIBusId(address, (int)sizeof address, hipifyNvmlIndex(device)));
  snprintf(path, sizeof path, "%s/%s/%s", HIPIFY_PCI_DEVICES, address, pattern);
  if (glob(path, 0, NULL, &found) != 0) return NVML_ERROR_NOT_SUPPORTED;
  for (size_t each = 0; each < found.gl_pathc && !is_read; ++each) {
    FILE* file = fopen(found.gl_pathv[each], "r");
    is_read = file && fscanf(file, "%lli", &value) == 1;
    if (file) fclose(file);
  }
  globfree(&found);
  if (is_read) *result = (unsigned)(value / unit);
  return is_read ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
}

// 0 where the driver's files are out of sight.
static inline unsigned hipifyNvmlPciIdentity(nvmlDevice_t device, const char* product_file, const char* vendor_file) {
  unsigned product = 0, vendor = 0;
  (void)hipifyNvmlRead(device, product_file, 1, &product);
  (void)hipifyNvmlRead(device, vendor_file, 1, &vendor);
  return product << 16 | vendor;
}

static inline nvmlReturn_t nvmlDeviceGetPciInfo(nvmlDevice_t device, nvmlPciInfo_t* pci) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, pci));
  HIPIFY_TRY_HIP(hipDeviceGetPCIBusId(pci->busId, (int)sizeof pci->busId, hipifyNvmlIndex(device)));
  if (sscanf(pci->busId, "%x:%x:%x", &pci->domain, &pci->bus, &pci->device) != 3) return NVML_ERROR_UNKNOWN;
  snprintf(pci->busId, sizeof pci->busId, NVML_DEVICE_PCI_BUS_ID_FMT, pci->domain, pci->bus, pci->device);
  snprintf(pci->busIdLegacy, sizeof pci->busIdLegacy, NVML_DEVICE_PCI_BUS_ID_LEGACY_FMT, pci->domain & 0xffff,
           pci->bus & 0xff, pci->device & 0xff);
  pci->pciDeviceId = hipifyNvmlPciIdentity(device, "device", "vendor");
  pci->pciSubSystemId = hipifyNvmlPciIdentity(device, "subsystem_device", "subsystem_vendor");
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByPciBusId(const char* address, nvmlDevice_t* device) {
  unsigned domain, bus, slot;
  HIPIFY_TRY(hipifyNvmlCheck(address && device && sscanf(address, "%x:%x:%x", &domain, &bus, &slot) == 3));
  for (size_t handle = 1; handle <= hipifyNvmlCount(); ++handle) {
    nvmlPciInfo_t pci;
    HIPIFY_TRY(nvmlDeviceGetPciInfo((nvmlDevice_t)handle, &pci));
    if (pci.domain == domain && pci.bus == bus && pci.device == slot)
      return *device = (nvmlDevice_t)handle, NVML_SUCCESS;
  }
  return NVML_ERROR_NOT_FOUND;
}

static inline nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* uuid, nvmlDevice_t* device) {
  HIPIFY_TRY(hipifyNvmlCheck(uuid && device));
  for (size_t handle = 1; handle <= hipifyNvmlCount(); ++handle) {
    char text[NVML_DEVICE_UUID_BUFFER_SIZE];
    HIPIFY_TRY(nvmlDeviceGetUUID((nvmlDevice_t)handle, text, sizeof text));
    if (!strcmp(text, uuid)) return *device = (nvmlDevice_t)handle, NVML_SUCCESS;
  }
  return NVML_ERROR_NOT_FOUND;
}

// The first sensor is at the die's edge. A GPU without it has the second, at the hottest spot.
static inline nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor,
                                                    unsigned* celsius) {
  return hipifyNvmlRead(device, "hwmon/*/temp[12]_input", 1000, sensor == NVML_TEMPERATURE_GPU ? celsius : NULL);
}

static inline nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t kind,
                                                             unsigned* celsius) {
  const char* pattern = kind == NVML_TEMPERATURE_THRESHOLD_SHUTDOWN  ? "hwmon/*/temp[12]_emergency"
                        : kind == NVML_TEMPERATURE_THRESHOLD_MEM_MAX ? "hwmon/*/temp3_crit"
                                                                     : "hwmon/*/temp[12]_crit";
  return hipifyNvmlRead(device, pattern, 1000, celsius);
}

// The file is power1_average or power1_input, by the GPU.
static inline nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  return hipifyNvmlRead(device, "hwmon/*/power1_[ai][vn]*[et]", 1000, milliwatts);
}

static inline nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return hipifyNvmlRead(device, "hwmon/*/power1_cap", 1000, milliwatts);
}

static inline nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percent) {
  HIPIFY_TRY(hipifyNvmlRead(device, "hwmon/*/pwm1", 1, percent));
  *percent = (*percent * 100 + 127) / 255;
  return NVML_SUCCESS;
}

static inline nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t kind, unsigned* megahertz) {
  const hipDeviceAttribute_t rate =
      kind == NVML_CLOCK_MEM ? hipDeviceAttributeMemoryClockRate : hipDeviceAttributeClockRate;
  int kilohertz = 0;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, kind < NVML_CLOCK_COUNT ? megahertz : NULL));
  if (kind == NVML_CLOCK_VIDEO) return NVML_ERROR_NOT_SUPPORTED;
  HIPIFY_TRY_HIP(hipDeviceGetAttribute(&kilohertz, rate, hipifyNvmlIndex(device)));
  *megahertz = (unsigned)kilohertz / 1000;
  return NVML_SUCCESS;
}

// Where the driver shows no sensor, as in a container, the clock is taken to run at its full rate.
static inline nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t kind, unsigned* megahertz) {
  const char* sensor = kind == NVML_CLOCK_MEM ? "hwmon/*/freq2_input" : "hwmon/*/freq1_input";
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, kind < NVML_CLOCK_COUNT ? megahertz : NULL));
  if (kind == NVML_CLOCK_VIDEO) return NVML_ERROR_NOT_SUPPORTED;
  if (hipifyNvmlRead(device, sensor, 1000000, megahertz) == NVML_SUCCESS) return NVML_SUCCESS;
  return nvmlDeviceGetMaxClockInfo(device, kind, megahertz);
}

static inline nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* percent) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, percent));
  HIPIFY_TRY(hipifyNvmlRead(device, "gpu_busy_percent", 1, &percent->gpu));
  return hipifyNvmlRead(device, "mem_busy_percent", 1, &percent->memory);
}

// The driver keeps no history, so there is one sample: the present.
static inline nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t kind, unsigned long long since,
                                                nvmlValueType_t* type, unsigned* count, nvmlSample_t* samples) {
  const char* file = kind == NVML_GPU_UTILIZATION_SAMPLES ? "gpu_busy_percent" : "mem_busy_percent";
  struct timeval now;
  unsigned value = 0;
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, type && count && (*count || !samples) ? count : NULL));
  if (kind > NVML_MEMORY_UTILIZATION_SAMPLES) return NVML_ERROR_NOT_SUPPORTED;
  HIPIFY_TRY(kind == NVML_TOTAL_POWER_SAMPLES ? nvmlDeviceGetPowerUsage(device, &value)
                                              : hipifyNvmlRead(device, file, 1, &value));
  gettimeofday(&now, NULL);
  const unsigned long long microseconds = (unsigned long long)now.tv_sec * 1000000 + (unsigned long long)now.tv_usec;
  if (microseconds <= since) return NVML_ERROR_NOT_FOUND;
  *type = NVML_VALUE_TYPE_UNSIGNED_INT;
  *count = 1;
  if (samples) samples->timeStamp = microseconds, samples->sampleValue.uiVal = value;
  return NVML_SUCCESS;
}

// The driver's reasons differ from one GPU to the next, and none of its files lists them.
static inline nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device, unsigned long long* reasons) {
  HIPIFY_TRY(hipifyNvmlCheckDevice(device, reasons));
  return NVML_ERROR_NOT_SUPPORTED;
}

#undef HIPIFY_TRY
#undef HIPIFY_TRY_HIP

#define nvmlInit_v2 nvmlInit
#define nvmlSystemGetCudaDriverVersion_v2 nvmlSystemGetCudaDriverVersion
#define nvmlDeviceGetCount_v2 nvmlDeviceGetCount
#define nvmlDeviceGetHandleByIndex_v2 nvmlDeviceGetHandleByIndex
#define nvmlDeviceGetHandleByPciBusId_v2 nvmlDeviceGetHandleByPciBusId
#define nvmlDeviceGetPciInfo_v3 nvmlDeviceGetPciInfo
#define nvmlDeviceGetEnforcedPowerLimit nvmlDeviceGetPowerManagementLimit

#ifdef __cplusplus
}
#endif
#endif
