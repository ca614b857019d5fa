// fused_kernels._native. It trusts its arguments: the Python package checks them.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "fused_kernels/device.h"
#include "fused_kernels/operators.h"
#ifdef SAMPLE_PROFILING
#include "fused_kernels/profiler.h"
#endif

namespace nb = nanobind;
using namespace fused_kernels;

namespace {

// Anything that takes the stream's lock may wait for the GPU.
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class... Constraints>
using HostArray = nb::ndarray<nb::c_contig, nb::device::cpu, Constraints...>;

template <class Operator>
nb::dict requirements(DType dtype) {
  nb::dict by_name;
  for (const auto& variant : Operator::variants(dtype)) by_name[variant.name.c_str()] = variant.requirement;
  return by_name;
}

template <class Operator>
std::optional<Launch> launch_of(const Operator& op, DType dtype, const std::string& name) {
  for (const auto& variant : Operator::variants(dtype)) {
    if (variant.name == name && variant.supports(op)) return [op, launch = variant.launch] { launch(op); };
  }
  return std::nullopt;
}

template <class Operator>
nb::class_<Operator> bind_operator(nb::module_& module, const char* name) {
  return nb::class_<Operator>(module, name)
      .def_static("requirements", requirements<Operator>)
      .def("launch_of", launch_of<Operator>);
}

void bind_operators(nb::module_& module) {
  nb::enum_<DType>(module, "DType").value("float32", DType::float32).value("float16", DType::float16);
  // Addresses travel as capsules, and null as None.
  using Address = void*;
  const nb::arg plain;
  const auto bias = nb::arg().none();
  bind_operator<SkipLayerNorm>(module, "SkipLayerNorm")
      .def(nb::init<Address, Address, Address, Address, Address, Address, int, int, float>(), plain, plain, plain,
           plain, plain, bias, plain, plain, plain);
  bind_operator<FastGelu>(module, "FastGelu")
      .def(nb::init<Address, Address, Address, int, int>(), plain, plain, bias, plain, plain);
  bind_operator<Softmax>(module, "Softmax").def(nb::init<Address, Address, int, int>());
  bind_operator<Gemm>(module, "Gemm").def(nb::init<Address, Address, Address, int, int, int, bool, bool>());
  bind_operator<Attention>(module, "Attention").def(nb::init<Address, Address, Address, Address, int, int, int>());
}

void bind_device(nb::module_& module) {
  const nb::exception<DeviceError> device_error(module, "DeviceError", PyExc_RuntimeError);
  nb::exception<NoDeviceError>(module, "NoDeviceError", device_error);

  nb::class_<Device>(module, "Device")
      .def_ro("name", &Device::name)
      .def_ro("architecture", &Device::architecture)
      .def_ro("runtime_version", &Device::runtime_version);
  module.def("device", device);

  nb::class_<Buffer>(module, "Buffer")
      .def(nb::init<std::size_t>())
      .def_prop_ro("address", &Buffer::data)
      .def(
          "upload", [](Buffer& self, const HostArray<nb::ro>& host) { self.upload(host.data()); }, WithoutGil())
      .def("download", [](const Buffer& self, const HostArray<>& host) { self.download(host.data()); }, WithoutGil());

  nb::class_<Launch>(module, "Launch").def("run", run, WithoutGil()).def("time_us", time_us, WithoutGil());
  module.def("copy", copy, nb::keep_alive<0, 1>(), nb::keep_alive<0, 2>());
}

#ifdef SAMPLE_PROFILING
void bind_profiler(nb::module_& module) {
  nb::class_<Span>(module, "Span").def_ro("start_us", &Span::start_us).def_ro("duration_us", &Span::duration_us);
  nb::class_<Timeline>(module, "Timeline")
      .def(nb::init<>(), WithoutGil())
      .def("run", &Timeline::run, WithoutGil())
      .def("collect", &Timeline::collect, WithoutGil());
  module.def("push_range", push_range).def("pop_range", pop_range);
}
#endif

}  // namespace

NB_MODULE(_native, module) {
  module.attr("BACKEND") = SAMPLE_BACKEND;
  module.attr("TOOLKIT") = SAMPLE_TOOLKIT;
  module.attr("TARGETS") = SAMPLE_TARGETS;
  bind_device(module);
  bind_operators(module);
#ifdef SAMPLE_PROFILING
  bind_profiler(module);
#endif
  module.attr("PROFILING") = nb::hasattr(module, "Timeline");
}
