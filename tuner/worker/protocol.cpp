#include "worker/protocol.hpp"

#include "base/message.hpp"

namespace autotune {

AUTOTUNE_MESSAGE(Geometry, grid, block, shared_bytes, cache, carveout, cluster, is_cooperative,
                 grid_by_occupancy)
AUTOTUNE_MESSAGE(KernelRef, binary, symbol)
AUTOTUNE_MESSAGE(Pointer, buffer, offset)
AUTOTUNE_MESSAGE(KernelArgument, bytes, pointers)
AUTOTUNE_MESSAGE(KernelCall, kernel, geometry, arguments)
AUTOTUNE_MESSAGE(Symbol, variable, buffer, value)
AUTOTUNE_MESSAGE(Loop, flag, limit, is_graph, check_every)
AUTOTUNE_MESSAGE(Position, alignment, edge)
AUTOTUNE_MESSAGE(Allocation, count, placement, position)
AUTOTUNE_MESSAGE(Launch, calls, allocations, symbols, loop)
AUTOTUNE_MESSAGE(Texture, lanes, width, height, is_2d, has_border, interpolates)
AUTOTUNE_MESSAGE(FileData, path, offset, count)
AUTOTUNE_MESSAGE(Fill, kind, element, low, high, file, source, generator, values)
AUTOTUNE_MESSAGE(Tolerance, rtol, atol, allow_nonfinite)
AUTOTUNE_MESSAGE(Buffer, name, type, count, role, fill, tolerance, expected, coverage, texture, lanes,
                 is_unordered, checked, tuned_scale)
AUTOTUNE_MESSAGE(Workload, buffers, reference, cold_l2, setup, default_variant, checker, size_kind,
                 back_to_back)
AUTOTUNE_MESSAGE(Sampling, samples, budget_us, give_up_us, check_every_launch, timed, probe, purpose)
AUTOTUNE_MESSAGE(Ceilings, gb_per_s, gflop_per_s, launch_us)
AUTOTUNE_MESSAGE(Outcome, status, cause, setup_failed, out_of_memory, samples_us, output_hash, disturbance,
                 unwritten, setup_seconds, ceilings, scales, run_seconds, passes_untouched,
                 passes_other_inputs, obstacle_to_runs)
AUTOTUNE_MESSAGE(Device, name, compute_major, compute_minor, sm_count, warp_size, max_threads_per_block,
                 max_threads_per_sm, max_blocks_per_sm, max_shared_per_block, max_shared_per_sm,
                 registers_per_sm, l2_bytes)

AUTOTUNE_MESSAGE(AddBinary, id, cubin)
AUTOTUNE_MESSAGE(AddWorkload, id, workload)
AUTOTUNE_MESSAGE(Forget, id)
AUTOTUNE_MESSAGE(Predecessor, workload, launch, scratch, leaves_variables)
AUTOTUNE_MESSAGE(Measure, workload, launch, sampling, after)
AUTOTUNE_MESSAGE(GpuInfo, device, card, driver, device_count, tool, memory_bytes)
AUTOTUNE_MESSAGE(Running, launches, with_reference)
AUTOTUNE_MESSAGE(Measured, outcome, worker_is_lost, busy_seconds)
AUTOTUNE_MESSAGE(WorkerFailure, message)

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their arguments' namespace
inline void to_json(Message& json, const Quit& /*quit*/) { json = nullptr; }
inline void from_json(const Message& /*json*/, Quit& /*quit*/) {}
// NOLINTEND(misc-use-internal-linkage)

namespace {

void expect_in_range(bool holds) {
  if (!holds) throw std::out_of_range("a message with a value out of range");
}

void validate(const KernelArgument& argument, size_t buffers) {
  for (const auto& [buffer, offset] : argument.pointers) {
    expect_in_range(buffer < buffers && offset < argument.bytes.size() &&
                    argument.bytes.size() - offset >= sizeof(uint64_t));
  }
}

void validate(const std::vector<KernelCall>& calls, size_t buffers) {
  for (const KernelCall& call : calls) {
    expect_in_range(call.geometry.cache <= CacheConfig::equal);
    for (const KernelArgument& argument : call.arguments) validate(argument, buffers);
  }
}

void validate(const Launch& launch) {
  const size_t buffers = launch.allocations.size();
  validate(launch.calls, buffers);
  for (const auto& [count, placement, position] : launch.allocations)
    expect_in_range(count >= 0 && placement <= Placement::managed && position.alignment >= 0 &&
                    position.edge <= Position::Edge::end);
  for (const Symbol& symbol : launch.symbols) {
    expect_in_range(!symbol.buffer || *symbol.buffer < buffers);
    validate(symbol.value, buffers);
  }
  if (launch.loop) expect_in_range(launch.loop->flag < buffers && launch.loop->check_every > 0);
}

void validate(const Workload& workload) {
  for (const Buffer& buffer : workload.buffers) {
    expect_in_range(static_cast<size_t>(buffer.type) < element_types.size() && buffer.role <= Role::scratch &&
                    buffer.fill.kind <= Fill::Kind::generated && buffer.coverage <= Coverage::all &&
                    buffer.count >= 0 && buffer.lanes > 0 && buffer.fill.source < workload.buffers.size());
  }
  validate(workload.setup, workload.buffers.size());
  expect_in_range(workload.size_kind <= SizeKind::huge);
  for (const auto* launch : {&workload.reference, &workload.default_variant, &workload.checker}) {
    if (*launch) validate(**launch);
  }
}

}  // namespace

std::string encode_request(const WorkerRequest& request) { return encode_message(request); }

std::string encode_reply(const WorkerReply& reply) { return encode_message(reply); }

WorkerRequest decode_request(std::string_view bytes) {
  auto request = decode_message<WorkerRequest>(bytes);
  if (const auto* added = std::get_if<AddWorkload>(&request)) validate(added->workload);
  if (const auto* measure = std::get_if<Measure>(&request)) {
    validate(measure->launch);
    expect_in_range(measure->sampling.purpose <= Purpose::blind_spots);
    if (measure->after) {
      validate(measure->after->launch);
      for (const size_t buffer : measure->after->scratch)
        expect_in_range(buffer < measure->launch.allocations.size());
    }
  }
  return request;
}

WorkerReply decode_reply(std::string_view bytes) {
  auto reply = decode_message<WorkerReply>(bytes);
  if (const auto* measured = std::get_if<Measured>(&reply))
    expect_in_range(measured->outcome.status <= Status::timeout);
  return reply;
}

}  // namespace autotune
