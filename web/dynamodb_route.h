#pragma once

#include "emulator/dynamodb/service.h"
#include "web/http_message.h"

namespace dowser::web {

// Answers a `POST /` that has an X-Amz-Target header. Signatures are not checked.
void ServeDynamoDb(dynamodb::Service& service, HttpRequest& request, HttpResponse& response);

}  // namespace dowser::web
