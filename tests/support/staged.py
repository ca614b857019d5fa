"""What the device stage makes of a unit."""

import os

from hipify_build._compile.ir.module import Module
from support import runners


class Staged:
    """One unit's device code, compiled by the driver with every step kept."""

    def __init__(self, project, rocm, text, *flags, gpus=None):
        self._rocm, self._kept = rocm, project.root / "k.out.hipify"
        targets = ",".join(gpus or [rocm.arch])
        project.write({"k.cu": text})
        command = ("env", "-C", project.root, f"HIPIFY_GPU_TARGETS={targets}", *rocm.command("nvcc"))
        result = rocm.run(*command, "-keep", *flags, "k.cu", "-o", "k.out", check=False)
        self.status, self.messages, self.output = result.returncode, result.stderr, project.root / "k.out"

    def module(self):
        """As it went to the back end."""
        assert self.status == 0, self.messages
        return Module(max(self._kept.glob("*-gfx*.final.ll"), key=os.path.getmtime).read_text())

    def bodies(self):
        return {name: function.body for name, function in self.module().functions.items()}

    def attributes(self, name):
        module = self.module()
        return {word for word in module.attributes(module.functions[name]).split() if word.startswith('"amdgpu')}

    def verify(self):
        """LLVM's verifier accepts what each pass has written."""
        assert self.status == 0, self.messages
        compiler = next(line for line in (self._kept / "commands").read_text().splitlines() if "-cc1" in line).split()[
            0
        ]
        steps = {path.read_bytes(): path for path in self._kept.glob("*-gfx*.ll")}
        assert len(steps) > 2
        script = 'for each; do "$0" -cc1 -triple amdgcn-amd-amdhsa -emit-llvm-bc -O0 -o /dev/null "$each" || exit; done'
        self._rocm.run("sh", "-c", script, compiler, *steps.values())

    def check(self, gpu):
        printed = self._rocm.run(*runners.runner(gpu), self.output, check=False).stdout
        assert printed.splitlines()[-1:] == ["PASSED"], printed
