#include "scan/source_tree.h"

#include <algorithm>
#include <set>

#include "base/os/files.h"
#include "base/os/repository.h"
#include "base/status_macros.h"
#include "scan/languages/language.h"
#include "scan/limits.h"
#include "scan/other_clients.h"
#include "scan/words.h"
#include "suggest/test_files.h"

namespace dowser::scan {
namespace {

constexpr std::string_view kVendorFolders =
    "vendor third_party third-party thirdparty node_modules bower_components site-packages "
    "__pycache__";
constexpr std::string_view kIndexFiles = "index.yaml index.yml datastore-indexes.xml";

bool IsSkippedFile(std::string_view path) {
  const std::string_view stem = WithoutLastPiece(path, '.');
  return IsNamedLikeTest(path) || stem.ends_with(".min") || stem.ends_with(".d");
}

bool IsVirtualEnvironment(const os::FolderContents& contents) {
  return std::ranges::count(contents.files, "pyvenv.cfg") > 0;
}

// The files and folders that pip has put into `folder`. An app's own code may stand beside them.
std::set<std::string, std::less<>> InstalledByPip(const boost::filesystem::path& folder,
                                                  const os::FolderContents& contents) {
  std::set<std::string, std::less<>> names;
  for (const std::string& name : contents.folders) {
    if (!name.ends_with(".dist-info")) continue;
    const std::string package = absl::AsciiStrToLower(name.substr(0, name.find('-')));
    names.insert({package, package + ".py"});  // Some installers leave no record.
    const std::string record = os::ReadFile(folder / name / "RECORD").value_or("");
    ForEachPiece(record, '\n', [&](std::string_view line) {
      names.emplace(line.substr(0, line.find_first_of("/,")));
    });
  }
  return names;
}

boost::filesystem::path DefaultRoot() {
  const boost::filesystem::path here = os::RealPath(".");
  const boost::filesystem::path root = os::RepositoryRoot(here);
  return root.empty() ? here : root;
}

class TreeReader {
 public:
  absl::Status ReadTop(const std::string& top) {
    ASSIGN_OR_RETURN(const os::FolderContents contents, os::ListFolder(top));
    top_ = top;
    prefix_ = PathFromRoot(top);
    ignored_ = os::IgnoredByGit(top);
    Read("", contents);
    return absl::OkStatus();
  }

  SourceTree Take() { return std::move(tree_); }

 private:
  // `folder`, like every path below, is from the top.
  void Read(const std::string& folder, const os::FolderContents& contents) {
    entries_ += contents.files.size() + contents.folders.size();
    const auto installed = InstalledByPip(top_ / folder, contents);
    for (const std::string& name : contents.files) {
      if (!installed.contains(name)) ReadFile(PathIn(folder, name));
    }
    for (const std::string& name : contents.folders) {
      const std::string path = PathIn(folder, name);
      if (name.starts_with('.') || IsTestFolderName(name) || IsOneOf(name, kVendorFolders) ||
          installed.contains(name) || ignored_.contains(path) || !HasRoom(path)) {
        continue;
      }
      const absl::StatusOr<os::FolderContents> inner = os::ListFolder(top_ / path);
      if (!inner.ok()) NoteUnread(path, "this folder cannot be read");
      if (inner.ok() && !IsVirtualEnvironment(*inner)) Read(path, *inner);
    }
  }

  void ReadFile(const std::string& path) {
    const bool is_index_file = IsOneOf(LastPiece(path, '/'), kIndexFiles);
    const bool is_source = LanguageOf(path) != nullptr || MayUseOtherClient(path);
    if (!is_index_file && (!is_source || IsSkippedFile(path))) return;
    std::string whole_path = PathIn(prefix_, path);
    if (ignored_.contains(path) || !HasRoom(path) || !seen_.insert(whole_path).second) return;
    absl::StatusOr<std::string> text = os::ReadFile(top_ / path);
    if (!text.ok()) return NoteUnread(path, "this file cannot be read");
    bytes_ += text->size();
    if (!is_index_file) {
      tree_.files.push_back({std::move(whole_path), *std::move(text)});
    } else if (HasWord(*text, "indexes", Anywhere)) {
      tree_.index_files.push_back(std::move(whole_path));
    }
  }

  bool HasRoom(const std::string& path) {
    if (!full_ && (entries_ > limits::kFolderEntries || bytes_ > limits::kSourceBytes)) {
      NoteUnread(path,
                 "the scan stopped here, as there are too many files; name the app's folders");
      full_ = true;
    }
    return !full_;
  }

  void NoteUnread(const std::string& path, std::string reason) {
    tree_.unread.push_back(
        {{.file = PathIn(prefix_, path), .line = 1, .from_root = true}, "", std::move(reason)});
  }

  SourceTree tree_;
  std::set<std::string> seen_;  // The folders to scan may overlap.
  size_t entries_ = 0;
  size_t bytes_ = 0;
  bool full_ = false;

  boost::filesystem::path top_;
  std::string prefix_;
  std::set<std::string> ignored_;
};

}  // namespace

std::vector<std::string> DefaultFolders(const std::string& index_file) {
  const std::string root = DefaultRoot().string();
  const std::string home = os::RealPath(index_file).parent_path().string();
  if (home == root || !IsWithin(home, root) || !os::ListFolder(home).ok()) return {root};
  return {root, home};
}

std::string PathFromRoot(const std::string& path) {
  std::string real = os::RealPath(path).string();
  for (const boost::filesystem::path& root : {DefaultRoot(), os::RepositoryRoot(real)}) {
    if (root.empty() || !IsWithin(real, root.string())) continue;
    return real.substr(std::min(real.size(), root.size() + 1));
  }
  return real;
}

std::set<std::string, std::less<>> WordsInCapitals(const SourceTree& tree) {
  std::set<std::string, std::less<>> words;
  const auto is_of_word = [](char c) { return absl::ascii_isupper(c) || c == '_'; };
  for (const SourceFile& file : tree.files) {
    const std::string_view text = file.text;
    for (const auto* at = text.begin();
         (at = std::find_if(at, text.end(), absl::ascii_isupper)) != text.end();) {
      const auto* const end = std::find_if_not(at, text.end(), is_of_word);
      if (const std::string_view word(at, end); word.size() > 2 && !words.contains(word))
        words.emplace(word);
      at = end;
    }
  }
  return words;
}

absl::StatusOr<SourceTree> ReadSourceTree(const std::vector<std::string>& folders) {
  TreeReader reader;
  for (const std::string& folder : folders) RETURN_IF_ERROR(reader.ReadTop(folder));
  return reader.Take();
}

}  // namespace dowser::scan
