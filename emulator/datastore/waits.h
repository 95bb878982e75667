#pragma once

namespace dowser::datastore {

// Why a request is parked.
enum class Awaited { kNothing, kLocks, kBackground };

// What it has been parked for so far.
struct Waits {
  bool for_locks = false;
  int for_background = 0;
};

}  // namespace dowser::datastore
