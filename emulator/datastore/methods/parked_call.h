#pragma once

#include "emulator/datastore/methods/call.h"
#include "emulator/datastore/service.h"
#include "emulator/waiting_room.h"

namespace dowser::datastore {

// Keeps the request of `call`, its first attempt, until it can be answered. REQUIRES: it awaits
// something.
Pending ParkCall(const Call& call, const Service::Request& request, Service::Reply reply);

}  // namespace dowser::datastore
