"""NVML and nvidia-smi. The program brings HIP's few functions itself, so that it has two GPUs on any machine."""

from hipify_build._base.presented import DRIVER_RELEASE, VERSION_MACROS

PROGRAM = r"""
    #define HIPIFY_PCI_DEVICES "pci"
    #include <nvml.h>
    static int current;
    hipError_t hipGetDeviceCount(int* count) { return *count = 2, hipSuccess; }
    hipError_t hipGetDevice(int* index) { return *index = current, hipSuccess; }
    hipError_t hipSetDevice(int index) { return current = index, hipSuccess; }
    hipError_t hipMemGetInfo(size_t* left, size_t* all) { return *left = 30, *all = 100 << current, hipSuccess; }
    hipError_t hipGetDeviceProperties(hipDeviceProp_t* p, int i) { return sprintf(p->name, "gpu%d", i), hipSuccess; }
    hipError_t hipDeviceGetUuid(hipUUID* uuid, int i) { return memset(uuid, 0xa0 + i, 16), hipSuccess; }
    hipError_t hipDeviceGetPCIBusId(char* id, int size, int i) { return sprintf(id, "0000:c%d:00.0", i), hipSuccess; }
    hipError_t hipDeviceGetAttribute(int* kHz, hipDeviceAttribute_t a, int i) { return *kHz = 9e5, hipSuccess; }

    #define SHOW(form, call, ...) { int bad = call; bad ? printf("!%d ", bad) : printf(form " ", __VA_ARGS__); }
    int main(void) {
      nvmlDevice_t gpu, other;
      nvmlMemory_t memory;
      nvmlPciInfo_t pci;
      nvmlUtilization_t busy;
      char text[96];
      unsigned n;
      int a, b;
      SHOW("%u", nvmlDeviceGetCount(&n), n)
      nvmlInit_v2();
      SHOW("%u", nvmlDeviceGetCount_v2(&n), n)
      SHOW("%d", nvmlDeviceGetHandleByIndex(2, &gpu), 0)
      SHOW("%s", nvmlDeviceGetHandleByPciBusId("00000000:C1:00.0", &gpu) ? 9 : nvmlDeviceGetName(gpu, text, 96), text)
      SHOW("%s", nvmlDeviceGetName(gpu, text, 4), text)
      SHOW("%s", nvmlDeviceGetUUID(gpu, text, 96), text)
      SHOW("%d", nvmlDeviceGetHandleByUUID(text, &other), other == gpu)
      SHOW("%llu-%llu-%d", nvmlDeviceGetMemoryInfo(gpu, &memory), memory.total, memory.used, current)
      SHOW("%s-%x", nvmlDeviceGetPciInfo(gpu, &pci), pci.busId, pci.pciDeviceId)
      SHOW("%d.%d", nvmlDeviceGetCudaComputeCapability(gpu, &a, &b), a, b)
      SHOW("%uC", nvmlDeviceGetTemperature(gpu, NVML_TEMPERATURE_GPU, &n), n)
      SHOW("%umW", nvmlDeviceGetPowerUsage(gpu, &n), n)
      SHOW("%uMHz", nvmlDeviceGetClockInfo(gpu, NVML_CLOCK_SM, &n), n)
      SHOW("%uMHz", nvmlDeviceGetClockInfo(gpu, NVML_CLOCK_MEM, &n), n) // which has no sensor
      SHOW("%u%%%u%%", nvmlDeviceGetUtilizationRates(gpu, &busy), busy.gpu, busy.memory)
      SHOW("%u", nvmlDeviceGetFanSpeed(gpu, &n), n)
      SHOW("%s", nvmlSystemGetDriverVersion(text, 96), text)
      SHOW("%d", nvmlSystemGetCudaDriverVersion(&a), a)
      SHOW("%d", nvmlShutdown() ? -1 : nvmlShutdown(), 0)
    }
"""
DRIVERS_FILES = {
    "vendor": "0x1002",
    "device": "0x74a1",
    "gpu_busy_percent": "97",
    "mem_busy_percent": "12",
    "hwmon/hwmon4/temp2_input": "61000",
    "hwmon/hwmon4/power1_cap": "750000000",
    "hwmon/hwmon4/power1_input": "412000000",
    "hwmon/hwmon4/freq1_input": "2100000000",
}


def test_the_common_queries(driver):
    driver.write({"main.c": PROGRAM, **{f"pci/0000:c1:00.0/{name}": text for name, text in DRIVERS_FILES.items()}})
    driver.env("gcc", "-Wall", "-Werror", "main.c", "-lnvidia-ml")
    assert driver.outside("./a.out").stdout.split() == [
        *[
            "!1",
            "2",
            "!2",
            "gpu1",
            "!7",
            "GPU-a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1",
            "1",
            "200-170-0",
            "00000000:C1:00.0-74a11002",
            "8.0",
        ],
        *f"61C 412000mW 2100MHz 900MHz 97%12% !3 {DRIVER_RELEASE} {VERSION_MACROS['CUDA_VERSION']} !1".split(),
    ]


def test_nvidia_smi_answers_a_build(driver):
    asked = "nvidia-smi --query-gpu=compute_cap,name --format=csv; nvidia-smi -L -i 0; __nvcc_device_query"
    said = driver.env("sh", "-c", f"{asked}; ! nvidia-smi --query-gpu=colour")
    assert said.stdout == "compute_cap, name\n8.0, AMD gfx90a\nGPU 0: AMD gfx90a (UUID: [N/A])\n80"
    assert "no field 'colour'" in said.stderr
