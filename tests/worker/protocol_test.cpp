#include "worker/protocol.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace autotune {
namespace {

TEST(Protocol, RefusesAFractionForAnIntegerAndValuesOutOfRange) {
  const auto reply_with = [](const char* key, const nlohmann::json& value) {
    nlohmann::json message = nlohmann::json::from_cbor(encode_reply(Measured{}));
    message[1]["outcome"][key] = value;
    std::string bytes;
    nlohmann::json::to_cbor(message, bytes);
    return decode_reply(bytes);
  };
  EXPECT_EQ(std::get<Measured>(reply_with("status", 5)).outcome.status, Status::crash);
  EXPECT_THROW(reply_with("status", 99), std::out_of_range);
  EXPECT_THROW(reply_with("status", -5e20), std::out_of_range);
  EXPECT_THROW(reply_with("unwritten", {1e300}), std::out_of_range);
}

}  // namespace
}  // namespace autotune
