"""The few calls to the CUDA driver that the judge makes."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint, c_uint64, c_void_p
from functools import cache

import numpy as np

from compiler import Code
from pool import CrashError
from subject import Array, Device, Step, Workload

# These are the errors that only a kernel's own fault gives, from an illegal address to a trap.
KERNEL_FAULTS = {700, 710, 714, 715, 716, 717, 718, 719}
ATTRIBUTES = {
    "sm_count": 16,
    "compute_major": 75,
    "compute_minor": 76,
    "max_shared_per_sm": 81,
    "registers_per_sm": 82,
}


class Gpu:
    """A context on the first GPU. All work goes to the default stream, so a download waits for it."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL("libcuda.so.1")
        self.device = c_int()
        context = c_void_p()
        self.call("cuInit", 0)
        self.call("cuDeviceGet", byref(self.device), 0)
        self.call("cuDevicePrimaryCtxRetain", byref(context), self.device)
        self.call("cuCtxSetCurrent", context)

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.library, function)(*arguments):
            name = ctypes.c_char_p()
            self.library.cuGetErrorName(status, byref(name))
            text = name.value.decode() if name.value else f"error {status}"
            raise CrashError(text) if status in KERNEL_FAULTS else RuntimeError(f"{function} gave {text}")

    def describe(self) -> Device:
        values = {name: c_int() for name in ATTRIBUTES}
        for name, value in values.items():
            self.call("cuDeviceGetAttribute", byref(value), ATTRIBUTES[name], self.device)
        return Device(**{name: value.value for name, value in values.items()})

    def allocate(self, length: int) -> int:
        address = c_uint64()
        self.call("cuMemAlloc_v2", byref(address), c_size_t(length))
        return address.value

    def free(self, address: int) -> None:
        self.call("cuMemFree_v2", c_uint64(address))

    def upload(self, address: int, array: Array) -> None:
        self.call("cuMemcpyHtoD_v2", c_uint64(address), c_void_p(array.ctypes.data), c_size_t(array.nbytes))

    def download(self, array: Array, address: int) -> None:
        self.call("cuMemcpyDtoH_v2", c_void_p(array.ctypes.data), c_uint64(address), c_size_t(array.nbytes))

    def copy(self, target: int, source: int, length: int) -> None:
        self.call("cuMemcpyDtoD_v2", c_uint64(target), c_uint64(source), c_size_t(length))

    def wait(self) -> None:
        self.call("cuCtxSynchronize")


@cache
def the_gpu() -> Gpu:
    return Gpu()


class Program:
    """Loaded code. It stays loaded until its process ends, which is soon."""

    def __init__(self, code: Code) -> None:
        self.gpu = the_gpu()
        module = c_void_p()
        self.gpu.call("cuModuleLoadData", byref(module), code.cubin)
        self.functions = {name: c_void_p() for name in code.symbols}
        for name, function in self.functions.items():
            self.gpu.call("cuModuleGetFunction", byref(function), module, code.symbols[name])

    def launch(self, step: Step, arguments: dict[str, bytes]) -> None:
        held = [ctypes.create_string_buffer(arguments[name]) for name in step.arguments]
        pointers = (c_void_p * len(held))(*map(ctypes.addressof, held))
        shape = map(c_uint, (*step.grid, *step.block, step.shared_bytes))
        self.gpu.call("cuLaunchKernel", self.functions[step.kernel], *shape, None, pointers, None)

    def run(self, workload: Workload, addresses: dict[str, int], most_iterations: int) -> None:
        """Runs the steps. A loop runs as the tuner's launcher runs it, but for `most_iterations` at most."""
        arguments = {name: value.tobytes() for name, value in workload.scalars.items()}
        arguments |= {name: bytes(c_uint64(address)) for name, address in addresses.items()}
        flag = np.zeros(1, np.int32)
        if workload.until:
            self.gpu.upload(addresses[workload.until], flag)
        for iteration in range(1, most_iterations + 1):
            for step in workload.steps:
                self.launch(step, arguments)
            if workload.until and iteration % workload.check_every == 0:
                self.gpu.download(flag, addresses[workload.until])
            if flag[0] or not workload.until:
                break
        self.gpu.wait()
