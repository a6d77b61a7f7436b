"""Compiles a source with NVRTC, as both tuners do here."""

import hashlib
import os
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cuda.bindings import nvrtc  # type: ignore[import-not-found, unused-ignore]

from subject import Device

EXECUTABLE_SECTION = 0x4  # This is SHF_EXECINSTR of ELF.


@dataclass(frozen=True)
class Code:
    cubin: bytes
    symbols: dict[str, bytes]  # Each kernel's name in C++ gives its name in the cubin.

    def fingerprint(self) -> str:
        """A hash of the machine code alone, without the line numbers and the file's name."""
        (table,) = struct.unpack_from("<Q", self.cubin, 0x28)
        entry_bytes, count = struct.unpack_from("<HH", self.cubin, 0x3A)
        digest = hashlib.sha256()
        for index in range(count):
            _, _, flags, _, start, length = struct.unpack_from(
                "<IIQQQQ", self.cubin, table + index * entry_bytes
            )
            if flags & EXECUTABLE_SECTION:
                digest.update(self.cubin[start : start + length])
        return digest.hexdigest()


def include_options() -> list[str]:
    toolkit = os.environ.get("CUDA_HOME") or Path(shutil.which("nvcc") or "nvcc").resolve().parent.parent
    return [f"-I{toolkit}/include", f"-I{toolkit}/include/cccl"]


def checked(returned: tuple[Any, ...]) -> Any:
    if returned[0] != nvrtc.nvrtcResult.NVRTC_SUCCESS:
        raise RuntimeError(returned[0].name)
    return returned[-1]


def compile_source(source: str, file_name: str, kernels: list[str], device: Device) -> Code | str:
    """Gives the code, or else the compiler's log. The sanitizer's reports will name `file_name`."""
    architecture = f"-arch=sm_{device.compute_major}{device.compute_minor}"
    # With its cache, NVRTC would load the driver.
    options = ["--std=c++17", architecture, "-lineinfo", "--no-cache", "-w", *include_options()]
    program = checked(nvrtc.nvrtcCreateProgram(source.encode(), file_name.encode(), 0, [], []))
    try:
        for kernel in kernels:
            checked(nvrtc.nvrtcAddNameExpression(program, kernel.encode()))
        (status,) = nvrtc.nvrtcCompileProgram(program, len(options), [option.encode() for option in options])
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            log: bytes = b" " * checked(nvrtc.nvrtcGetProgramLogSize(program))
            checked(nvrtc.nvrtcGetProgramLog(program, log))
            return log.decode(errors="replace").strip("\0\n")
        cubin = b" " * checked(nvrtc.nvrtcGetCUBINSize(program))
        checked(nvrtc.nvrtcGetCUBIN(program, cubin))
        symbols = {
            name: bytes(checked(nvrtc.nvrtcGetLoweredName(program, name.encode()))) for name in kernels
        }
        return Code(bytes(cubin), symbols)
    finally:
        nvrtc.nvrtcDestroyProgram(program)
