#pragma once

#include <utility>

#include "emulator/datastore/service.h"
#include "emulator/dynamodb/service.h"
#include "web/browser_guard.h"
#include "web/controls.h"
#include "web/http_message.h"

namespace dowser::web {

// Sends each request on the port to the API it belongs to.
class Router {
 public:
  // The first three must outlive the router.
  Router(datastore::Service& datastore, dynamodb::Service& dynamodb, Controls& controls,
         BrowserPolicy browsers)
      : datastore_(datastore),
        dynamodb_(dynamodb),
        controls_(controls),
        browsers_(std::move(browsers)) {}

  // A Handler.
  Pending Handle(HttpRequest& request, Respond respond);

 private:
  Pending Route(HttpRequest& request, Respond respond);

  datastore::Service& datastore_;
  dynamodb::Service& dynamodb_;
  Controls& controls_;
  BrowserPolicy browsers_;
};

}  // namespace dowser::web
