#pragma once

#include "emulator/dynamodb/service.h"
#include "web/http_message.h"

namespace dowser::web {

// Answers a `POST /` that has an X-Amz-Target header. Signatures are not checked.
Pending ServeDynamoDb(dynamodb::Service& service, HttpRequest& request, Respond respond);

}  // namespace dowser::web
