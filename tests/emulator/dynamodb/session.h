#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>
#include <vector>

#include "emulator/dynamodb/service.h"

namespace dowser::dynamodb {

// So that JSON reads easily in C++, these tests write its double quotes as ' and its single quotes
// as `, in requests and in replies.
class Reply {
 public:
  Reply(int status, std::string json) : status_(status), json_(std::move(json)) {}

  int status() const { return status_; }

  // The part at a JSON pointer such as "/Items/0", a string without its quotes; "" if absent.
  std::string operator[](std::string_view pointer) const;

  // That part of each element of a list.
  std::vector<std::string> Each(std::string_view list, std::string_view pointer = "") const;

  // "ValidationException: ...", or "" for a success.
  std::string error() const;

 private:
  int status_;
  std::string json_;
};

class Session : public ::testing::Test {
 protected:
  // `members` are those of the request, without its braces.
  Reply Call(std::string_view operation, std::string_view members);

  // With `body` exactly as it is given.
  Service::Answer Send(std::string_view operation, std::string body);

  // The same as Call, for a request that must succeed.
  Reply Do(std::string_view operation, std::string_view members);

  // Keys are written "name:S" for one attribute and "name:S/other:N" for partition and sort key,
  // with commas between several of either. An index is "name key projection", and is local if its
  // name starts with "local". The projection is ALL, KEYS_ONLY or the one attribute to include.
  void MakeTable(std::string_view key, const std::vector<std::string>& indexes = {},
                 std::string_view more = "");

  // These are on the table that MakeTable makes.
  Reply On(std::string_view operation, std::string_view members);
  void Put(std::string_view attributes);
  Reply Statement(std::string_view text, std::string_view more = "");

  store::Store store_;
  store::Clock clock_;
  WaitingRoom waiting_room_{store_};
  Service service_{{store_, clock_, waiting_room_}};
};

// The members that give an expression the value `:v`, and `:w` if there is one.
std::string Values(std::string_view v, std::string_view w = "");

// A string value of this many bytes.
std::string Filler(size_t bytes);

}  // namespace dowser::dynamodb
