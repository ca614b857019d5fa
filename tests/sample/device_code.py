"""Read the device code in a built module."""

import io
import re
import struct

import msgpack
from elftools.elf.elffile import ELFFile

# Kernels in each file of src/cuda that both vendors build: variants times types.
KERNELS = {"skip_layer_norm": 18, "fast_gelu": 6, "softmax": 4, "gemm_tiled": 4, "gemm_tensor_core": 4, "attention": 3}


def is_widest(symbol):
    """Whether a mangled kernel is of floats in packs of 4, or halves in packs of 8."""
    return bool(re.search(r"If(Li\d+E)?Li4EE|I6__half(Li\d+E)?Li8EE", symbol))


def count_kernels(symbols):
    return {name: sum(bool(re.search(rf"\d{name}[a-z_]*I", symbol)) for symbol in symbols) for name in KERNELS}


def section(module, name):
    with module.open("rb") as file:
        found = ELFFile(file).get_section_by_name(name)
        return found.data() if found else b""


def needed_libraries(module):
    with module.open("rb") as file:
        return {
            tag.needed.split(".")[0] for tag in ELFFile(file).get_section_by_name(".dynamic").iter_tags("DT_NEEDED")
        }


def nvidia_architectures(module):
    """Those with machine code. A fatbin is a 16-byte header, then entries with a header each."""
    data, found = section(module, ".nv_fatbin"), set()
    for header in re.finditer(re.escape(struct.pack("<IHH", 0xBA55ED50, 1, 16)), data):
        at = header.start() + 16
        end = at + struct.unpack_from("<Q", data, header.end())[0]
        while at < end:
            kind, header_size, size, architecture = struct.unpack_from("<H2xIQ12xI", data, at)
            if kind == 2:
                found.add(f"sm_{architecture}")
            at += header_size + size
    return found


def amd_code_objects(module):
    """{architecture: [ELF image for each source file]}, from clang's offload bundles."""
    data, found = section(module, ".hip_fatbin"), {}
    for bundle in re.finditer(b"__CLANG_OFFLOAD_BUNDLE__", data):
        at = bundle.end() + 8
        for _ in range(struct.unpack_from("<Q", data, bundle.end())[0]):
            offset, size, length = struct.unpack_from("<3Q", data, at)
            target = data[at + 24 : at + 24 + length].decode()
            at += 24 + length
            if "amdgcn" in target:
                found.setdefault(target.rpartition("-")[2], []).append(data[bundle.start() + offset :][:size])
    return found


def amd_kernels(*images):
    """{symbol: the compiler's metadata}"""
    notes = (note for image in images for note in ELFFile(io.BytesIO(image)).get_section_by_name(".note").iter_notes())
    documents = (msgpack.unpackb(note["n_descdata"]) for note in notes if note["n_name"] == "AMDGPU")
    return {kernel[".name"]: kernel for document in documents for kernel in document["amdhsa.kernels"]}
