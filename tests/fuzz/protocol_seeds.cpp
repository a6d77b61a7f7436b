// Writes a message of each kind into a folder, for the protocol fuzzer to start from.
#include "base/files.hpp"
#include "base/hash.hpp"
#include "worker/protocol.hpp"

int main(int count, char** words) try {
  using namespace autotune;
  if (count != 2) return 2;
  const Launch launch{{{{"binary", "symbol"}, {}, {KernelArgument::pointer_to(0), {{1, 2, 3, 4}}}}},
                      {{16}},
                      {{.buffer = 0}},
                      Loop{}};
  const Buffer buffer{
      .name = "y", .count = 16, .tolerance = {1e-4, 0.5}, .expected = FileData{"y.npy", 128, 16}};
  for (const std::string& message :
       {encode_request(AddBinary{"binary", "cubin"}), encode_request(AddWorkload{"1", {{buffer}, launch}}),
        encode_request(Forget{"1"}), encode_request(Measure{"1", launch, {}}),
        encode_reply(GpuInfo{typical_device(90)}), encode_reply(Running{8}),
        encode_reply(Measured{{.samples_us = {7.5}, .unwritten = {0}}}),
        encode_reply(WorkerFailure{"message"})}) {
    write_file(fs::path(words[1]) / hash_of(message), message);
  }
  return 0;
} catch (const std::exception&) {
  return 1;
}
