#pragma once

// A cursor is a gap between positions, so it stays good when entities change.
//
//   cursor := flags fingerprint directions tally? position
//
// `flags` (a byte) says whether the gap is before or after all that starts with `position`, and
// whether a tally follows. `fingerprint` (uint64) is a checksum of the kind and the columns' names,
// and `directions` has a byte for each column. A query with every direction reversed accepts the
// cursor and reads the other way from the same gap.

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "emulator/datastore/query/layout.h"

namespace dowser::datastore {

// What a query has done so far. It travels in the cursor between the batches of an explained query,
// whose statistics come with the last one.
struct Tally {
  int64_t results = 0;
  int64_t skipped = 0;
  int64_t entries_read = 0;
};

struct Gap {
  std::string position;  // Empty for one end of the whole order.
  bool after = false;
  Tally tally;

  // The least position that is past the gap.
  std::string Bound() const;
};

class CursorFormat {
 public:
  CursorFormat(std::string_view kind, const Layout& layout);

  void Append(std::string_view position, bool after, const Tally* tally, std::string& out) const;
  absl::StatusOr<Gap> Read(std::string_view cursor) const;

 private:
  std::string fingerprint_;
  std::string directions_;
};

}  // namespace dowser::datastore
