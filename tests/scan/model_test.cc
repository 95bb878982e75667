// Random programs, against running them with every input.

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "absl/strings/str_format.h"
#include "emulator/datastore/gql_shape.h"
#include "scan/scan.h"

namespace dowser::scan {
namespace {

constexpr int kFlags = 4;
constexpr int kProperties = 5;

struct Statement {
  enum Type { kFilter, kReturn, kIf } type = kFilter;
  int number = 0;  // Of the property or the flag.
  bool negated = false;
  std::vector<Statement> then;
  std::vector<Statement> otherwise;
  bool has_run = false;
};

std::vector<Statement> RandomBlock(std::mt19937& random, int depth) {
  std::vector<Statement> block(1 + random() % 3);
  for (Statement& statement : block) {
    if (depth < 3 && random() % 2 == 0) {
      statement = {Statement::kIf, static_cast<int>(random() % kFlags), random() % 2 == 0,
                   RandomBlock(random, depth + 1)};
      if (random() % 2 == 0) statement.otherwise = RandomBlock(random, depth + 1);
    } else if (depth > 0 && random() % 8 == 0) {
      statement.type = Statement::kReturn;
    } else {
      statement.number = static_cast<int>(random() % kProperties);
    }
  }
  return block;
}

// Go and JavaScript share this much syntax. `filter` has a place for the property's number.
std::string Print(const std::vector<Statement>& block, const absl::ParsedFormat<'d'>& filter) {
  std::string code;
  for (const Statement& statement : block) {
    if (statement.type == Statement::kFilter)
      code += absl::StrFormat(filter, statement.number) + (statement.has_run ? "\n" : "// dead\n");
    if (statement.type == Statement::kReturn) code += "return;\n";
    if (statement.type != Statement::kIf) continue;
    absl::StrAppendFormat(&code, "if (%sflags.f%d) {\n%s} else {\n%s}\n",
                          statement.negated ? "!" : "", statement.number,
                          Print(statement.then, filter), Print(statement.otherwise, filter));
  }
  return code;
}

// False if it returns.
bool Execute(std::vector<Statement>& block, int flags, std::set<std::string>& filtered) {
  for (Statement& statement : block) {
    statement.has_run = true;
    if (statement.type == Statement::kReturn) return false;
    if (statement.type == Statement::kFilter)
      filtered.insert(absl::StrFormat("p%d", statement.number));
    const bool holds = ((flags >> statement.number & 1) != 0) != statement.negated;
    if (!Execute(holds ? statement.then : statement.otherwise, flags, filtered)) return false;
  }
  return true;
}

// Through the printed GQL, so that its optional parts are checked too.
std::set<std::set<std::string>> ScannedFilters(const SourceFile& file) {
  const datastore::SourceSurvey survey = Scan({&file, 1});
  // Only a filter in dead code is traced to no query.
  for (const auto& query : survey.unresolved)
    EXPECT_TRUE(query.place.text.ends_with("// dead")) << query.place.text;
  std::set<std::set<std::string>> found;
  for (const datastore::SourceQuery& query : survey.queries) {
    const std::vector<datastore::QueryShape> forms = datastore::FormsOfGql(query.gql).value();
    EXPECT_EQ(std::set(forms.begin(), forms.end()),
              std::set(query.forms.begin(), query.forms.end()));
    for (const datastore::QueryShape& form : forms) {
      const std::vector<std::string> names = QueriedProperties(form);
      found.emplace(names.begin(), names.end());
    }
  }
  return found;
}

TEST(RandomPrograms, HaveExactlyTheFormsThatTheyCanSend) {
  const absl::ParsedFormat<'d'> in_place("q.filter('p%d', 1);");
  const absl::ParsedFormat<'d'> by_copy("q = q.Filter(\"p%d =\", 1)");
  for (int seed = 0; seed < 150; ++seed) {
    std::mt19937 random(seed);
    std::vector<Statement> body = RandomBlock(random, 0);
    std::set<std::set<std::string>> expected;
    for (int flags = 0; flags < 1 << kFlags; ++flags) {
      std::set<std::string> filtered;
      if (Execute(body, flags, filtered)) expected.insert(filtered);
    }
    if (expected.empty()) continue;
    const SourceFile files[] = {
        {"a.js", "function f(flags) {\nconst q = datastore.createQuery('T');\n" +
                     Print(body, in_place) + "q.run();\n}\n"},
        {"a.go",
         "package a\nimport \"appengine/datastore\"\nfunc f(flags F) {\nq := "
         "datastore.NewQuery(\"T\")\n" +
             Print(body, by_copy) + "q.Run(ctx)\n}\n"}};
    for (const SourceFile& file : files) EXPECT_EQ(ScannedFilters(file), expected) << file.text;
  }
}

}  // namespace
}  // namespace dowser::scan
