#pragma once

#include "emulator/dynamodb/service.h"
#include "web/http_message.h"

namespace dowser::web {

// Answers a `POST /` that has an X-Amz-Target header.
Pending ServeDynamoDb(dynamodb::Service& service, const Caller& caller, HttpRequest& request,
                      Respond respond);

}  // namespace dowser::web
