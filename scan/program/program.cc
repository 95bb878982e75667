#include "scan/program/program.h"

#include <algorithm>
#include <tuple>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "base/views.h"
#include "scan/parallel.h"
#include "scan/program/word_contexts.h"

namespace dowser::scan {
namespace {

Program::Sign SignOfStart(const Verb& verb) {
  if (verb.does != Does::kStart) return nullptr;
  return verb.on == On::kLibrary ? IsCalled : IsCalledAsMethod;
}

Program::Sign SignOfClause(const Verb& verb) {
  return TakesLiteralClause(&verb) ? IsCalledWithText : nullptr;
}

}  // namespace

Program::Program(const Language& language, std::vector<const SourceFile*> files)
    : language_(language), files_(files.size()) {
  InParallel(files.size(), [&](size_t i) { files_[i] = {files[i], WordFilter(files[i]->text)}; });
  for (File& file : files_) AddFile(file);
  for (const Library& library : LibrariesOf(language)) {
    if (!IsImported(library) && !IsImitated(library)) continue;
    libraries_.push_back(&library);
    for (const Verb& verb : library.verbs) {
      ForEachPiece(verb.names, ' ', [&](auto name) { verbs_[Absl(name)].push_back(&verb); });
    }
  }
}

// Python may write the last name of a path apart from the rest, as in `from a.b import (x, c)`.
bool Program::IsImported(const Library& library) {
  constexpr size_t kImportBytes = 200;
  bool imported = false;
  ForEachPiece(library.imports, ' ', [&](std::string_view import) {
    const std::string_view name = LastPiece(import, '/');
    const std::string_view parent = WithoutLastPiece(import, '/');
    const std::string dotted = absl::StrReplaceAll(Absl(parent), {{"/", "."}});
    const auto follows_parent = [&](std::string_view before, std::string_view /*after*/) {
      before.remove_prefix(before.size() - std::min(before.size(), kImportBytes));
      return before.find(parent) != std::string_view::npos ||
             before.find(dotted) != std::string_view::npos;
    };
    imported = imported || !FilesWith(name, follows_parent).empty();
  });
  return imported;
}

// A wrapper from another package may stand between the app and the library.
bool Program::IsImitated(const Library& library) {
  return std::ranges::any_of(library.verbs, [&](const Verb& verb) {
    return verb.arguments[0] == Arg::kCondition &&
           !FilesWith(verb.names, IsCalledWithCondition).empty();
  });
}

void Program::AddFile(File& file) {
  const std::string_view stem = WithoutLastPiece(file.source->path, '.');
  const std::string_view folder = WithoutLastPiece(stem, '/');
  AddModule(stem);
  modules_[Absl(stem)] = &file;
  if (LastPiece(stem, '/') == language_.folder_module) {
    modules_[Absl(folder)] = &file;
    File*& package = modules_[Absl(WithoutLastPiece(folder, '/'))];
    if (package == nullptr && IsOneOf(LastPiece(folder, '/'), language_.package_folders)) {
      package = &file;
    }
  }
  std::vector<File*>& neighbours = folders_[Absl(folder)];
  neighbours.push_back(&file);
  if (language_.packaging != Packaging::kFolders || neighbours.size() > 1) return;
  // The folder at a module's root may have any name.
  const std::string_view package = PackageName(file.source->text);
  if (package != LastPiece(folder, '/')) paths_by_last_piece_[Absl(package)].emplace_back(folder);
}

void Program::AddModule(std::string_view path) {
  for (; modules_.try_emplace(Absl(path)).second; path = WithoutLastPiece(path, '/')) {
    paths_by_last_piece_[Absl(LastPiece(path, '/'))].emplace_back(path);
  }
}

template <typename Matches>
bool Program::HasVerb(std::string_view name, Matches matches) const {
  const auto found = verbs_.find(Absl(name));
  return found != verbs_.end() && std::ranges::any_of(found->second, matches);
}

bool Program::IsLibraryCall(std::string_view name) const {
  return HasVerb(name, [](const Verb* verb) { return verb->on != On::kQuery; });
}

bool Program::StartsQuery(const Node& function) const {
  return HasVerb(function.text, [&](const Verb* verb) {
    return verb->does == Does::kStart &&
           (function.form == Form::kMember || verb->on == On::kLibrary);
  });
}

std::vector<Program::File*> Program::FilesWith(std::string_view word, Context context) {
  if (word.starts_with('#')) word.remove_prefix(1);  // As JavaScript's private names do.
  const size_t bit = WordFilter::BitOf(word);
  std::vector<File*> found;
  for (File& file : files_) {
    if (file.Has(bit, word, context)) found.push_back(&file);
  }
  return found;
}

std::vector<Program::File*> Program::LoadFilesCalling(Sign (*sign_of)(const Verb&)) {
  std::vector<std::tuple<size_t, std::string_view, Sign>> calls;
  for (const auto& [name, verbs] : verbs_) {
    for (const Verb* verb : verbs) {
      const std::tuple call(WordFilter::BitOf(name), std::string_view(name), sign_of(*verb));
      if (std::get<Sign>(call) && std::ranges::count(calls, call) == 0) calls.push_back(call);
    }
  }
  std::vector<File*> found(files_.size());
  InParallel(files_.size(), [&](size_t i) {
    const auto is_there = [&file = files_[i]](const auto& call) {
      const auto& [bit, name, sign] = call;
      return file.Has(bit, name, sign);
    };
    if (std::ranges::any_of(calls, is_there)) found[i] = &files_[i];
  });
  std::erase(found, nullptr);
  Load(found);
  return found;
}

std::vector<Program::QueryFile> Program::LoadQueryFiles() {
  std::vector<QueryFile> loaded;
  for (const File* file : LoadFilesCalling(SignOfStart)) {
    query_files_.insert(file->module.get());
    if (!file->starters.empty()) with_starters_.insert(file->module.get());
    loaded.push_back({file->module.get(), file->starters});
  }
  return loaded;
}

std::vector<StrayClause> Program::LoadLiteralClauses() {
  LoadFilesCalling(SignOfClause);
  std::vector<StrayClause> clauses;
  for (const File& file : files_)
    clauses.insert(clauses.end(), file.clauses.begin(), file.clauses.end());
  return clauses;
}

std::vector<int> Program::DamagedLines(const Module& module) const {
  std::vector<int> lines;
  for (const Damage& damage : module.damage()) {
    const auto is_there = [&](const auto& named) {
      return std::ranges::any_of(named.second, [&](const Verb* verb) {
        // Damage may have cut a method off from its owner.
        const Sign sign = verb->does == Does::kStart ? IsCalled : SignOfClause(*verb);
        return sign != nullptr && HasWord(damage.text, named.first, sign);
      });
    };
    if (std::ranges::any_of(verbs_, is_there)) lines.push_back(damage.line);
  }
  return lines;
}

std::vector<const Module*> Program::LoadFilesWith(std::string_view word, Context context,
                                                  size_t most) {
  const std::vector<File*> found = FilesWith(word, context);
  if (found.size() > most) return {};
  return Load(found);
}

std::vector<const Module*> Program::Load(std::span<File* const> files) {
  std::vector<File*> unparsed;
  for (File* file : files) {
    if (file->module == nullptr) unparsed.push_back(file);
  }
  InParallel(unparsed.size(), [&](size_t i) { Parse(*unparsed[i]); });
  for (const File* file : unparsed) {
    for (const Routine& routine : file->module->routines()) {
      if (routine.code->IsFunction()) routines_[Absl(routine.name)].push_back(&routine);
    }
  }
  std::vector<const Module*> modules;
  modules.reserve(files.size());
  for (const File* file : files) modules.push_back(file->module.get());
  return modules;
}

// The starters are found here, while the nodes are in this core's cache.
void Program::Parse(File& file) const {
  file.module = std::make_unique<Module>(*file.source, language_);
  const auto starts = [&](const Node& mention, bool called) {
    return called && StartsQuery(mention);
  };
  for (const Routine& routine : file.module->routines()) {
    if (routine.Mentions(starts)) file.starters.push_back(&routine);
  }
  FindLiteralClauses(file.module->root(), file);
}

void Program::FindLiteralClauses(const Node& node, File& file) const {
  if (MayBeLiteralClause(node)) {
    HasVerb(node[0].text, [&](const Verb* verb) {
      std::string property = PropertyOfLiteralClause(*verb, node);
      if (property.empty()) return false;
      file.clauses.push_back({file.module.get(), &node, std::move(property)});
      return true;
    });
  }
  for (const Node& child : node.children) FindLiteralClauses(child, file);
}

bool Program::AssignsFromOutside(std::string_view member) {
  const auto [known, is_new] = assigned_from_outside_.try_emplace(Absl(member));
  if (is_new) known->second = !FilesWith(member, IsAssignedFromOutside).empty();
  return known->second;
}

bool Program::HasModule(std::string_view path) const { return modules_.contains(Absl(path)); }

const Module* Program::Load(std::string_view path) {
  const auto found = modules_.find(Absl(path));
  if (found == modules_.end() || found->second == nullptr) return nullptr;
  return Load({&found->second, 1})[0];
}

std::optional<std::string> Program::Resolve(const Module& from, std::string_view import) const {
  if (import.starts_with('.')) {
    std::string path(WithoutLastPiece(from.path(), '/'));
    ForEachPiece(import, '/', [&](std::string_view piece) {
      if (piece == "..") path.resize(WithoutLastPiece(path, '/').size());
      if (piece != "." && piece != "..") path = PathIn(path, piece);
    });
    return HasModule(path) ? std::optional(path) : std::nullopt;
  }
  const auto candidates = paths_by_last_piece_.find(Absl(LastPiece(import, '/')));
  if (candidates == paths_by_last_piece_.end()) return std::nullopt;

  // Where imports start is a matter of settings. The path that has most of the import wins, then
  // one with a file, and then the one nearest to the importer.
  const std::string whole = absl::StrFormat("/%s", import);
  std::optional<std::string> best;
  std::tuple<ptrdiff_t, bool, ptrdiff_t> best_fit;
  for (const std::string& path : candidates->second) {
    const std::string rooted = "/" + path;
    if (!language_.imports_have_prefix && !rooted.ends_with(whole)) continue;
    if (language_.packaging == Packaging::kFolders && !folders_.contains(path)) continue;
    const auto differs =
        std::mismatch(rooted.rbegin(), rooted.rend(), whole.rbegin(), whole.rend());
    const std::tuple fit(differs.first - rooted.rbegin(),
                         language_.packaging == Packaging::kFiles && modules_.at(path) != nullptr,
                         std::ranges::mismatch(path, from.path()).in1 - path.begin());
    const bool is_importer =
        language_.packaging == Packaging::kFiles && path == WithoutLastPiece(from.path(), '.');
    if (is_importer || (best && fit <= best_fit)) continue;
    best = path;
    best_fit = fit;
  }
  return best;
}

const std::vector<Definition>& Program::FindInFolder(std::string_view folder,
                                                     std::string_view name) {
  static const std::vector<Definition> kNone;
  if (language_.packaging == Packaging::kFiles) return kNone;
  if (language_.packaging == Packaging::kClassFiles) {
    const Module* module = Load(PathIn(folder, name));
    return module == nullptr ? kNone : module->Find(name);
  }
  const auto [known, is_new] = found_in_folders_.try_emplace(PathIn(folder, name), &kNone);
  if (!is_new) return *known->second;
  const std::string_view word = LastPiece(name, '.');
  const size_t bit = WordFilter::BitOf(word);
  for (File* file : folders_[Absl(folder)]) {
    if (!file->words.MayHave(bit) || !HasWord(file->source->text, word, MayBeDeclared)) continue;
    const std::vector<Definition>& found = Load({&file, 1})[0]->Find(name);
    if (found.empty() || found[0].IsImport()) continue;
    known->second = &found;
    break;
  }
  return *known->second;
}

std::vector<const Routine*> Program::Implementations(std::string_view name, int arguments) const {
  const auto found = routines_.find(Absl(name));
  if (found == routines_.end()) return {};
  std::vector<const Routine*> routines = found->second;
  if (routines.size() > 1) {
    std::erase_if(routines, [&](auto* routine) { return !routine->code->Accepts(arguments); });
  }
  if (routines.size() > 1) {
    std::erase_if(routines,
                  [&](auto* routine) { return !with_starters_.contains(routine->module); });
  }
  return routines;
}

}  // namespace dowser::scan
