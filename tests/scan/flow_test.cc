#include <gtest/gtest.h>

#include "absl/strings/str_format.h"
#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(Flow, AFilterUnderAConditionIsOptional) {
  EXPECT_EQ(ScanPython(R"(
def page(a, b, until):
  q = Task.query(Task.c == 1)
  if a:
    q = q.filter(Task.a == a)
  if b is not None:
    q = q.filter(Task.b == b).filter(Task.t < until)
  return q.order(-Task.t).fetch()
)"),
            Found{"Task WHERE c = ? [AND a = ?] [AND b = ? AND t < ?] ORDER BY t DESC"});
}

TEST(Flow, BranchesAreAlternatives) {
  EXPECT_EQ(ScanPython(R"(
def page(mode):
  q = Task.query()
  if mode == 'a':
    q = q.filter(Task.a == 1).order(Task.t)
  else:
    q = q.filter(Task.b == 1).order(-Task.t)
  q.fetch()
)"),
            (Found{"Task WHERE a = ? ORDER BY t", "Task WHERE b = ? ORDER BY t DESC"}));
}

TEST(Flow, TwoTestsOfOneValueAgree) {
  EXPECT_EQ(ScanPython(R"(
def page(request):
  q = Task.query()
  if request.mode == 'a':
    q = q.filter(Task.a > 1)
  if request.mode != 'a':
    q = q.filter(Task.b == 1)
  q = q.order(Task.a if request.mode == 'a' else -Task.t)
  q.fetch()
)"),
            (Found{"Task WHERE a > ? ORDER BY a", "Task WHERE b = ? ORDER BY t DESC"}));
}

TEST(Flow, AnEarlyExitMakesNothingOptional) {
  EXPECT_EQ(ScanPython(R"(
def page(user):
  q = Task.query()
  if not user:
    raise ValueError()
  q = q.filter(Task.a == user)
  try:
    return q.order(Task.t).fetch()
  except Exception:
    return []
)"),
            Found{"Task WHERE a = ? ORDER BY t"});
}

TEST(Flow, RoundsOfALoopCombine) {
  EXPECT_EQ(ScanPython(R"(
def page(words):
  q = Task.query(Task.c == 1)
  for word in words:
    if word.startswith('a:'):
      q = q.filter(Task.a == word)
    else:
      q = q.filter(Task.b == word)
  q.fetch()
)"),
            Found{"Task WHERE c = ? [AND a = ?] [AND b = ?]"});
}

TEST(Flow, ALaterRoundSeesWhatAnEarlierOneAssigned) {
  EXPECT_EQ(ScanPython(R"(
def walk():
  last = None
  while True:
    q = Task.query(Task.a == 1)
    if last:
      q = q.filter(Task.t > last)
    last = q.get().t
)"),
            Found{"Task WHERE a = ? [AND t > ?]"});
}

TEST(Flow, FollowsListsAndTablesOfClauses) {
  EXPECT_EQ(ScanPython(R"(
ORDERS = {'new': -Task.t, 'name': Task.c}
def page(b, order):
  filters = [Task.a == 1]
  if b:
    filters.append(Task.b == b)
  Task.query(*filters).order(ORDERS[order]).fetch()
)"),
            (Found{"Task WHERE a = ? [AND b = ?] ORDER BY c",
                   "Task WHERE a = ? [AND b = ?] ORDER BY t DESC"}));
}

TEST(Flow, ACheckedNameIsOneOfItsChoices) {
  EXPECT_EQ(ScanPython(R"(
def page(request):
  name = request.get('sort')
  if name not in ('a', 'b'):
    return
  Task.query().order(getattr(Task, name)).fetch()
)"),
            (Found{"Task ORDER BY a", "Task ORDER BY b"}));
}

TEST(Flow, AQueryStandsAtTheLineThatDecidesIt) {
  EXPECT_EQ(
      ScanFilesWithPlaces(
          {{"lib/models.py", R"(from google.cloud import ndb
class Task(ndb.Model):
  a = ndb.StringProperty()
  t = ndb.StringProperty()
  @classmethod
  def owned(cls, a):
    return cls.query(cls.a == a)
)"},
           {"lib/paging.py", "def newest(q, by):\n  return q.order(-by).fetch(9)\n"},
           {"main.py", R"(from lib import models, paging
def newest():
  return paging.newest(models.Task.owned(1), models.Task.t)
def plain():
  return list(models.Task.owned(1))
)"}}),
      (Found{"lib/models.py:7 Task WHERE a = ?", "main.py:3 Task WHERE a = ? ORDER BY t DESC"}));
}

TEST(Flow, AGlobalQueryIsFinishedByItsUsers) {
  EXPECT_EQ(
      ScanFilesWithPlaces(
          {{"a.js",
            "const all = datastore.createQuery('T');\nconst f = () => all.order('t').run();\n"}}),
      Found{"a.js:2 T ORDER BY t"});
}

TEST(Flow, CallersFillInAHelpersParameters) {
  EXPECT_EQ(ScanPython(R"(
def by(model, **equal):
  q = model.query()
  for name, value in equal.items():
    q = q.filter(getattr(model, name) == value)
  return q.order(model.t).fetch()
def one():
  by(Task, a=1, b=2)
)"),
            Found{"Task WHERE a = ? AND b = ? ORDER BY t"});
}

TEST(Flow, FollowsADictionaryOfFilters) {
  EXPECT_EQ(ScanPython(R"(
def page(b):
  given = {name: value for name, value in {'a': 1, 'b': b}.items() if value is not None}
  Task.query(*[getattr(Task, name) == value for name, value in given.items()]).fetch()
)"),
            Found{"Task WHERE a = ? [AND b = ?]"});
}

TEST(Flow, FollowsACallWhoseResultTurnsOutToMatter) {
  EXPECT_EQ(ScanPython(R"(
def active(): return Task.a == 1
def add_mine(filters): filters.append(Task.b == 1)
def page():
  filters = []
  add_mine(filters)
  first = active()
  Task.query(first, *filters).fetch()
)"),
            Found{"Task WHERE a = ? AND b = ?"});
}

TEST(Flow, RunsAnInheritedMethodForEachHeir) {
  EXPECT_EQ(ScanPython(R"(
class Note(Task): pass
class Handler:
  MODEL = None
  def get(self):
    self.MODEL.query().order(self.MODEL.t).fetch()
class Tasks(Handler):
  MODEL = Task
class Notes(Handler):
  MODEL = Note
)"),
            (Found{"Note ORDER BY t", "Task ORDER BY t"}));
}

TEST(Unresolved, SaysTheKindIfItIsKnown) {
  EXPECT_EQ(ScanPython(R"(
import paging
def by_name(request):
  Task.query(Task.a == 1).order(getattr(Task, request.get('sort'))).fetch()
def by_others():
  paging.paginate(Task.query(Task.a == 1))
def by_model(model):
  model.query().fetch()
def with_more(request):
  q = Task.query().order(Task.t)
  for condition in request.conditions:
    q = q.filter(condition)
  q.fetch()
)"),
            (Found{"unresolved Task", "unresolved Task", "unresolved", "unresolved Task"}));
}

TEST(Unresolved, AGlobalThatChangesIsNoConstant) {
  EXPECT_EQ(ScanPython(R"(
ORDER = 'a'
def configure(order):
  global ORDER
  ORDER = order
def page():
  Task.query().order(ORDER).fetch()
)"),
            Found{"unresolved Task"});
}

TEST(Unresolved, OtherLibrariesQueriesAreNotListed) {
  EXPECT_EQ(ScanPython(R"(
def report(session, bigquery, sql):
  session.query(Task).filter_by(a=1).first()
  bigquery.query('SELECT 1').result()
  bigquery.query(sql).result()
)"),
            Found{});
}

TEST(Unresolved, AnAppWithoutALibraryHasNoQueries) {
  EXPECT_EQ(
      ScanFiles({{"app.py", "from django import db, text\nfor row in Row.objects.all(): pass\n"}}),
      Found{});
}

TEST(Unresolved, ModulesMayExportEachOther) {
  EXPECT_EQ(ScanFiles({{"a.js", "module.exports = require('./b');"},
                       {"b.js", "module.exports = require('./a');"},
                       {"c.js", "datastore.createQuery(require('./a').KIND).run();"}}),
            Found{"unresolved"});
}

TEST(Unresolved, ASyntaxErrorCostsItsFunction) {
  EXPECT_EQ(ScanPython(R"(
def good():
  Task.query(Task.a == 1).fetch()
def bad():
  Task.query(Task.b == 1, = 2).fetch()
)"),
            (Found{"Task WHERE a = ?", "unresolved"}));
}

TEST(Unresolved, AQueryWithTooManyFormsIsSampled) {
  std::string code = "def wide(r):\n  q = Task.query(Task.a == 1)\n";
  std::string gql = "Task WHERE a = ?";
  for (char letter = 'f'; letter <= 'z'; ++letter) {
    absl::StrAppendFormat(&code, "  if r.%1$c: q = q.filter(ndb.GenericProperty('p%1$c') == 1)\n",
                          letter);
    absl::StrAppendFormat(&gql, " [AND p%c = ?]", letter);
  }
  EXPECT_EQ(ScanPython(code + "  q.order(Task.t).fetch()\n"),
            (Found{gql + " ORDER BY t", "unresolved Task"}));
}

TEST(Unresolved, CodePastALimitIsListed) {
  EXPECT_EQ(ScanPython("x = Task.query(" + std::string(5000, '[') + std::string(5000, ']') + ")\n")
                .front(),
            "unresolved");
  EXPECT_EQ(ScanPython("def again(q): return again(q)\nagain(Task.query())\n"),
            Found{"unresolved Task"});
}

}  // namespace
}  // namespace dowser::scan
