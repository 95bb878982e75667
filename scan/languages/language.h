#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "scan/languages/node.h"

struct TSLanguage;

namespace dowser::scan {

struct Lowering;

// What an import names, and which files see each other's names without one.
enum class Packaging {
  kFiles,       // Each file stands alone.
  kFolders,     // The files of a folder share their names, and a type's methods.
  kClassFiles,  // The files of a folder share the classes that they are named after.
};

struct Language {
  std::string_view extensions;  // Separated by spaces.
  const TSLanguage* (*grammar)(std::string_view file);
  std::span<const Lowering> lowerings;
  Packaging packaging = Packaging::kFiles;
  std::string_view folder_module;    // The stem of the file that stands for its folder.
  std::string_view package_folders;  // Where else a package may keep that file.
  bool imports_have_prefix = false;  // An import may start with a name that no folder has.
  bool implicit_self = false;        // A method reaches members by their bare names.
  bool overloads = false;            // Methods of one name differ in their parameters.
};

const Language& Go();
const Language& Java();
const Language& JavaScript();  // With TypeScript.
const Language& Python();

// By the file's extension; null if the scan does not read it.
const Language* LanguageOf(std::string_view file);

// Source that has a syntax error, or is past a limit.
struct Damage {
  int line = 1;           // Of the first error.
  std::string_view text;  // Of the function that it is in, or else of the whole file.
};

struct ParsedFile {
  Chunks memory;  // Of the nodes.
  Node root;      // The body of a damaged function is marked kUnread.
  std::vector<Damage> damage;
};

ParsedFile Parse(const Language& language, std::string_view file, std::string_view source);

}  // namespace dowser::scan
