#pragma once

// Files too large to hold in a string. Every error reads "FILE: cause".

#include <boost/filesystem/path.hpp>
#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"

namespace dowser::os {

// Closes a file descriptor.
class Descriptor {
 public:
  // `flags` are open(2)'s. An error names `known_as`, if that is given.
  static absl::StatusOr<Descriptor> Open(const boost::filesystem::path& file, int flags,
                                         const boost::filesystem::path& known_as = {});

  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  explicit Descriptor(int number) : number_(number) {}

  int number_;
};

// For one that a library has opened: keeps it from the programs that we start.
void CloseOnExec(int descriptor);

// A file to read from start to end.
class MappedFile {
 public:
  static absl::StatusOr<MappedFile> Open(const boost::filesystem::path& file);

  std::string_view contents() const { return contents_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view contents_;
};

// A file to add to, without buffering.
class OutputFile {
 public:
  // For one that must exist, and one that must not.
  static absl::StatusOr<OutputFile> Append(const boost::filesystem::path& file);
  static absl::StatusOr<OutputFile> Create(const boost::filesystem::path& file);

  enum class IfThere { kRefuse, kEmpty };

  // Makes `draft`, which is deleted with this object unless it has been put in the place of `file`.
  // Errors name `file`.
  static absl::StatusOr<OutputFile> Draft(const boost::filesystem::path& file,
                                          const boost::filesystem::path& draft,
                                          IfThere if_there = IfThere::kRefuse);
  absl::Status PutInPlace();

  absl::Status Write(std::string_view bytes);
  absl::Status Truncate(size_t size);
  absl::Status Sync();

  // Without the bytes of a write that failed.
  size_t size() const { return size_; }
  int descriptor() const { return descriptor_.number(); }

 private:
  struct Remove {
    void operator()(const boost::filesystem::path* draft) const;
  };

  OutputFile(boost::filesystem::path file, Descriptor descriptor, size_t size)
      : file_(std::move(file)), descriptor_(std::move(descriptor)), size_(size) {}
  static absl::StatusOr<OutputFile> Open(const boost::filesystem::path& file, int flags);

  boost::filesystem::path file_;
  Descriptor descriptor_;
  size_t size_;
  std::unique_ptr<boost::filesystem::path, Remove> draft_;
};

// Keeps other processes out of a folder, for as long as this object or its process lasts.
class FolderLock {
 public:
  // Makes the folder and `file` in it if need be. Fails if the folder cannot be written to.
  static absl::StatusOr<FolderLock> Take(const boost::filesystem::path& file);

  // Deletes the lock's file if Take made it.
  void RemoveIfNew();

 private:
  FolderLock(Descriptor descriptor, boost::filesystem::path made)
      : descriptor_(std::move(descriptor)), made_(std::move(made)) {}

  Descriptor descriptor_;
  boost::filesystem::path made_;
};

// Flushes a file's contents, or a folder's names, to the disk.
absl::Status Sync(const boost::filesystem::path& path);

// Fails if it exists. Makes the folders above it if need be.
absl::Status CreateNewFolder(const boost::filesystem::path& folder);

}  // namespace dowser::os
