#pragma once

// An app's source. Parsing is slow, so a file is parsed only when its words say that it may matter,
// or when one that matters refers to it.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/functional/function_ref.h"
#include "scan/libraries/library.h"
#include "scan/program/module.h"
#include "scan/program/stray_clause.h"
#include "scan/program/word_filter.h"
#include "scan/source_file.h"

namespace dowser::scan {

// The files in one language. A module's path is its file's without the extension, or a folder's.
class Program {
 public:
  // Judges a word by the text before and after it.
  using Context = absl::FunctionRef<bool(std::string_view before, std::string_view after)>;
  // The context in which a verb's name is a sign that its file matters, or null if it never is.
  using Sign = bool (*)(std::string_view before, std::string_view after);

  // The files must outlive it.
  Program(const Language& language, std::vector<const SourceFile*> files);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  const Language& language() const { return language_; }
  // Those that some file imports.
  const std::vector<const Library*>& libraries() const { return libraries_; }

  bool IsLibraryCall(std::string_view name) const;
  // Whether a call of this name or member may start a query.
  bool StartsQuery(const Node& function) const;
  bool IsQueryFile(const Module& module) const { return query_files_.contains(&module); }

  struct QueryFile {
    const Module* module;
    std::span<const Routine* const> starters;  // Those of its routines that may start a query.
  };
  std::vector<QueryFile> LoadQueryFiles();
  // The calls that look like a query's filter or sort order, whatever they are made on.
  std::vector<StrayClause> LoadLiteralClauses();
  // The lines at which a file does not parse, in code that may start or change a query.
  std::vector<int> DamagedLines(const Module& module) const;
  // The files that have `word` in that context, or none if they are more than `most`.
  std::vector<const Module*> LoadFilesWith(std::string_view word, Context context,
                                           size_t most = SIZE_MAX);

  // Whether any file assigns to a member of this name, other than one of its own object.
  bool AssignsFromOutside(std::string_view member);

  // The module that `from` means by `import`, if it is one of the app's.
  std::optional<std::string> Resolve(const Module& from, std::string_view import) const;
  bool HasModule(std::string_view path) const;
  // The file of that module; null for a folder that has none.
  const Module* Load(std::string_view path);
  // What the files of `folder` share under `name`.
  const std::vector<Definition>& FindInFolder(std::string_view folder, std::string_view name);

  // The functions so named, in the files that have been parsed. Of several, only those count that
  // can take so many arguments, and then only those in files with queries.
  std::vector<const Routine*> Implementations(std::string_view name, int arguments) const;

 private:
  struct File {
    const SourceFile* source;
    WordFilter words;
    std::unique_ptr<Module> module;
    std::vector<const Routine*> starters;
    std::vector<StrayClause> clauses;

    // `bit` is the word's in the filter.
    bool Has(size_t bit, std::string_view word, Context context) const {
      return words.MayHave(bit) && HasWord(source->text, word, context);
    }
  };

  std::vector<File*> FilesWith(std::string_view word, Context context);
  std::vector<File*> LoadFilesCalling(Sign (*sign_of)(const Verb&));
  bool IsImported(const Library& library);
  bool IsImitated(const Library& library);
  template <typename Matches>
  bool HasVerb(std::string_view name, Matches matches) const;
  void AddFile(File& file);
  void AddModule(std::string_view path);
  void FindLiteralClauses(const Node& node, File& file) const;
  std::vector<const Module*> Load(std::span<File* const> files);
  void Parse(File& file) const;

  const Language& language_;
  std::vector<File> files_;
  std::vector<const Library*> libraries_;
  absl::flat_hash_map<std::string, std::vector<const Verb*>> verbs_;
  absl::flat_hash_map<std::string, File*> modules_;  // Null for a folder.
  absl::flat_hash_map<std::string, std::vector<File*>> folders_;
  absl::flat_hash_map<std::string, std::vector<std::string>> paths_by_last_piece_;
  absl::flat_hash_map<std::string, const std::vector<Definition>*> found_in_folders_;
  absl::flat_hash_map<std::string, std::vector<const Routine*>> routines_;
  absl::flat_hash_map<std::string, bool> assigned_from_outside_;
  absl::flat_hash_set<const Module*> query_files_;
  absl::flat_hash_set<const Module*> with_starters_;
};

}  // namespace dowser::scan
