#include "persistence/data_dir/frames.h"

#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"

namespace dowser::persistence {
namespace {

constexpr std::string_view kMagic = "DOWSER-DATA";
constexpr size_t kFileHeaderBytes = kMagic.size() + 4;
constexpr size_t kFrameHeaderBytes = 12;
constexpr size_t kFullFrameBytes = 256 << 10;

// Neither is zero, nor near it, so a frame that ends in zeros was never written to its end.
constexpr char kCommitGoesOn = '\x55';
constexpr char kCommitEnds = '\xaa';

enum StepField { kDatabaseStep = 1, kTableStep, kKeyStep, kValueStep, kDeleteStep, kClearStep };

uint32_t Checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

uint32_t NumberAt(std::string_view bytes, size_t offset) {
  return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(&bytes[offset]));
}

void SetNumberAt(std::string& bytes, size_t offset, uint32_t number) {
  boost::endian::store_little_u32(reinterpret_cast<unsigned char*>(&bytes[offset]), number);
}

struct Frame {
  std::string_view payload;         // Empty unless the frame is sound.
  size_t size = kFrameHeaderBytes;  // Its extent, as far as that can be trusted.
};

Frame FrameAt(std::string_view bytes) {
  if (bytes.size() < kFrameHeaderBytes || Checksum(bytes.substr(0, 8)) != NumberAt(bytes, 8))
    return {};
  const size_t size = NumberAt(bytes, 0);
  const std::string_view payload = bytes.substr(kFrameHeaderBytes, size);
  const bool sound = payload.size() == size && Checksum(payload) == NumberAt(bytes, 4);
  return {sound ? payload : std::string_view(), kFrameHeaderBytes + size};
}

// False if the steps make no sense, which no Dowser would have written.
bool ApplySteps(std::string_view steps, store::Databases& databases) try {
  store::Database* database = nullptr;
  store::Change change;
  std::string_view key;
  for (protozero::pbf_reader fields(steps.data(), steps.size()); fields.next();) {
    if (fields.wire_type() != protozero::pbf_wire_type::length_delimited) return false;
    const uint32_t step = fields.tag();
    const protozero::data_view view = fields.get_view();
    const std::string_view bytes(view.data(), view.size());
    if (step == kDatabaseStep) {
      database = &databases[std::string(bytes)];
    } else if (step == kTableStep) {
      change.table = bytes;
    } else if (step == kKeyStep) {
      key = bytes;
    } else if (database == nullptr || step > kClearStep) {
      return false;
    } else {
      change.before = step == kDeleteStep ? store::Record::Row(bytes, "") : nullptr;
      change.after = step == kValueStep ? store::Record::Row(key, bytes) : nullptr;
      database->Apply(change);
    }
  }
  return true;
} catch (const protozero::exception&) {
  return false;
}

absl::Status CheckFileHeader(std::string_view contents, OnDamage on_damage) {
  if (contents.size() < kFileHeaderBytes || !contents.starts_with(kMagic)) {
    return on_damage == OnDamage::kSkip ? absl::OkStatus()
                                        : absl::DataLossError("its header is damaged");
  }
  const uint32_t version = NumberAt(contents, kMagic.size());
  if (version == kDataFormatVersion) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrFormat(
      "it has format version %d, and this Dowser reads version %d; use a newer Dowser", version,
      kDataFormatVersion));
}

}  // namespace

std::string DataFileHeader() {
  std::string header(kMagic);
  header.resize(kFileHeaderBytes);
  SetNumberAt(header, kMagic.size(), kDataFormatVersion);
  return header;
}

void FrameWriter::Add(std::string_view database, std::string_view table,
                      const store::Record* before, const store::Record* after) {
  if (frame_.size() >= kFullFrameBytes) Close(kCommitGoesOn);
  // Each frame names its database and table anew, so that it can be salvaged by itself.
  const bool first = frame_.empty();
  if (first) Open();
  const auto add = [this](StepField field, std::string_view bytes) {
    protozero::pbf_writer(frame_).add_bytes(field, bytes.data(), bytes.size());
  };
  if (first || database != database_) add(kDatabaseStep, database_ = database);
  if (first || table != table_) add(kTableStep, table_ = table);
  if (after != nullptr) {
    add(kKeyStep, after->key());
    add(kValueStep, after->value());
  } else {
    before != nullptr ? add(kDeleteStep, before->key()) : add(kClearStep, "");
  }
}

absl::Status FrameWriter::Finish() {
  if (frame_.empty()) Open();
  Close(kCommitEnds);
  return std::exchange(status_, absl::OkStatus());
}

void FrameWriter::Open() { frame_.assign(kFrameHeaderBytes, '\0'); }

void FrameWriter::Close(char mark) {
  frame_.push_back(mark);
  const std::string_view frame = frame_;
  SetNumberAt(frame_, 0, frame.size() - kFrameHeaderBytes);
  SetNumberAt(frame_, 4, Checksum(frame.substr(kFrameHeaderBytes)));
  SetNumberAt(frame_, 8, Checksum(frame.substr(0, 8)));
  if (status_.ok()) status_ = write_(frame);
  frame_.clear();
}

absl::StatusOr<ReadOutcome> ReplayFrames(std::string_view contents, OnDamage on_damage,
                                         store::Databases& databases) {
  if (absl::Status header = CheckFileHeader(contents, on_damage); !header.ok()) return header;
  ReadOutcome outcome{.whole_bytes = kFileHeaderBytes};
  std::optional<store::Databases> before_commit;  // Only while a commit spans frames.
  size_t offset = kFileHeaderBytes;
  // A kill leaves a file cut short; a power cut may also leave zeros in place of its last bytes.
  const size_t written = contents.find_last_not_of('\0') + 1;
  while (offset < contents.size()) {
    const Frame frame = FrameAt(contents.substr(offset));
    if (frame.payload.empty() && offset + frame.size > written) break;
    const bool ends = frame.payload.ends_with(kCommitEnds);
    if (!frame.payload.empty() && !ends && !before_commit) before_commit = databases;
    if (frame.payload.empty() ||
        !ApplySteps(frame.payload.substr(0, frame.payload.size() - 1), databases)) {
      if (on_damage == OnDamage::kFail)
        return absl::DataLossError(absl::StrFormat("it is damaged at byte %d", offset));
      const size_t skipped = frame.size > kFrameHeaderBytes ? frame.size : 1;
      outcome.damaged_bytes += skipped;
      offset += skipped;
      continue;
    }
    offset += frame.size;
    if (!ends) continue;
    outcome.whole_bytes = offset;
    before_commit.reset();
  }
  outcome.torn = outcome.whole_bytes < contents.size();
  if (before_commit && on_damage == OnDamage::kFail) databases = *std::move(before_commit);
  return outcome;
}

}  // namespace dowser::persistence
