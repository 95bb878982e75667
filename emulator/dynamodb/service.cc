#include "emulator/dynamodb/service.h"

namespace dowser::dynamodb {

int Service::Handle(std::string_view target, const Caller& /*caller*/, std::string& /*body*/,
                    std::string& reply) {
  ++request_count_;
  if (target != "DynamoDB_20120810.ListTables") {
    reply = R"({"__type":"com.amazon.coral.service#UnknownOperationException"})";
    return 400;
  }
  reply = R"({"TableNames":[)";
  if (const store::Table* tables = store_.Read("dynamodb/000000000000").FindTable("$tables")) {
    tables->rows().ForEach([&](const store::Record& row) {
      reply.append(reply.back() == '[' ? "\"" : ",\"").append(row.key()).push_back('"');
    });
  }
  reply += "]}";
  return 200;
}

}  // namespace dowser::dynamodb
