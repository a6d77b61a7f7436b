#include "compile/protocol.hpp"

#include "base/message.hpp"

namespace autotune {

AUTOTUNE_MESSAGE(CompilerOption, name, value, kind)
AUTOTUNE_MESSAGE(Unit, compiler, compiler_path, compiler_version, architecture, virtual_architecture,
                 register_cap, options, source, source_hash, prelude, text)
AUTOTUNE_MESSAGE(Program, unit, kernels)
AUTOTUNE_MESSAGE(Build, program, processor_seconds, wants_ptx, folder, launcher_folders)
AUTOTUNE_MESSAGE(Toolkit, compiler, version, path, architectures, problem)
AUTOTUNE_MESSAGE(KernelParameter, bytes, kind)
AUTOTUNE_MESSAGE(Resources, registers, spill_bytes, shared_bytes)
AUTOTUNE_MESSAGE(CompiledKernel, symbol, parameters, resources, code_hash, code_bytes, uses_variables)
AUTOTUNE_MESSAGE(OpenedFiles, user_files, system_files, absent_files)
AUTOTUNE_MESSAGE(Built, cubin, kernels, ptx, assembler_seconds, files)
AUTOTUNE_MESSAGE(Rejected, log, files, blames_options)
AUTOTUNE_MESSAGE(CompilerFailure, exit_status, message)
AUTOTUNE_MESSAGE(CompileCost, parse_seconds, program_seconds)
AUTOTUNE_MESSAGE(CacheEntry, binary_hash, log, kernels, inputs_hash, cost)
AUTOTUNE_MESSAGE(Inputs, hash, user_files, system_files, absent_files, has_generated_headers)

std::string encode(const CompilerMessage& message) { return encode_message(message); }

CompilerMessage decode_compiler_message(std::string_view bytes) {
  return decode_message<CompilerMessage>(bytes);
}

}  // namespace autotune
