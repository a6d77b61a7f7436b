#include "compile/protocol.hpp"

#include "base/message.hpp"

namespace autotune {

AUTOTUNE_MESSAGE(Unit, name, prelude, text, options, headers, includes_hash)
AUTOTUNE_MESSAGE(Program, unit, kernels)
AUTOTUNE_MESSAGE(Build, program, processor_seconds, wants_ptx, precompile_in)
AUTOTUNE_MESSAGE(Toolkit, version, architectures)
AUTOTUNE_MESSAGE(KernelParameter, bytes, kind)
AUTOTUNE_MESSAGE(CompiledKernel, symbol, parameters, registers, spill_bytes, shared_bytes)
AUTOTUNE_MESSAGE(Built, cubin, kernels, ptx)
AUTOTUNE_MESSAGE(Rejected, log)
AUTOTUNE_MESSAGE(CompilerFailure, exit_status, message)
AUTOTUNE_MESSAGE(BuiltElsewhere, binary_hash, kernels)

std::string encode(const CompilerMessage& message) { return encode_message(message); }

CompilerMessage decode_compiler_message(std::string_view bytes) {
  return decode_message<CompilerMessage>(bytes);
}

}  // namespace autotune
