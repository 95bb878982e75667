// What the scan says of code whose queries it cannot see whole.

#include <gtest/gtest.h>

#include "scan/scan.h"
#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

using Properties = std::set<std::string>;

Properties StrayProperties(const std::vector<SourceFile>& files) {
  Properties all;
  for (const datastore::UnresolvedQuery& query : Scan(files).unresolved) {
    EXPECT_FALSE(query.IsOpen()) << query.reason;
    all.insert(query.properties.begin(), query.properties.end());
  }
  return all;
}

TEST(Strays, AreFoundOnABackReference) {
  EXPECT_EQ(StrayProperties({{"models.py", "from google.appengine.ext import db"},
                             {"page.py", "product.bugs.filter('ticket =', None).order('-count')"}}),
            (Properties{"count", "ticket"}));
}

TEST(Strays, AreFoundBehindAWrapperFromAnotherPackage) {
  EXPECT_EQ(StrayProperties({{"app.go", R"(package app
import "example.com/util/ds"
func recent() { run(ds.NewQuery("Flight").Filter("Ident = ", id).Order("-Updated")) })"}}),
            (Properties{"Ident", "Updated"}));
}

TEST(Strays, AreFoundAmongTheArgumentsOfACallThatCannotBeFollowed) {
  EXPECT_EQ(StrayProperties({{"app.py", R"(
from google.cloud import ndb
class Task(ndb.Model):
  a = ndb.StringProperty(name='stored')
def both():
  Task.query().fetch()
  library.find([Task.a > 1])
)"}}),
            Properties{"stored"});
}

TEST(Strays, AreNotOtherLibrariesCallsOrClausesOfKnownQueries) {
  EXPECT_EQ(ScanTypeScript(R"(
$('li').filter('.open');
angular.module('app').filter('capitals', capitals);
table.order('name DESC');
function newest(query) { return query.filter('a >', 1).order('a'); }
newest(ds.createQuery('Task')).run();
)"),
            Found{"Task WHERE a > ? ORDER BY a"});
  EXPECT_EQ(ScanFiles({{"list.js", "table.select().order('name');"}}), Found());
}

TEST(Strays, ABareCallOnSomethingUnknownIsNoQuery) {
  EXPECT_EQ(ScanFiles({{"app.py", R"(
from google.appengine.ext import db
def groups(user):
  for group in user.groups.all(): print(group)
)"}}),
            Found());
}

TEST(Damage, CostsOnlyTheQueriesThatItMayTouch) {
  const std::string damaged = "def old(q):\n  x = = 1\n";
  EXPECT_EQ(ScanPython(damaged + "Task.query().fetch()\n"), Found{"Task"});
  EXPECT_EQ(ScanPython(damaged + "old(Task.query())\n"), Found{"unresolved Task"});
  EXPECT_EQ(ScanPython(damaged + "  Task.query().fetch()\n"), Found{"unresolved"});
}

}  // namespace
}  // namespace dowser::scan
