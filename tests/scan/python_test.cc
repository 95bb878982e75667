#include <gtest/gtest.h>

#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(Ndb, ReadsStoredNamesFromTheModels) {
  EXPECT_EQ(ScanPython(R"(
class Address(ndb.Model):
  city = ndb.StringProperty('ct')
class Dated(ndb.Model):
  made = ndb.DateTimeProperty(name='m')
class Person(Dated):
  home = ndb.StructuredProperty(Address)
  @ndb.ComputedProperty
  def initial(self): return 'x'
  @classmethod
  def _get_kind(cls): return 'People'
Person.query(Person.home.city == 1, Person.initial == 1, ancestor=key).order(-Person.made, Person.key).fetch()
)"),
            Found{"People WHERE __key__ HAS ANCESTOR ? AND `home.ct` = ? AND initial = ? ORDER BY "
                  "m DESC, __key__"});
}

TEST(Ndb, APolymodelFiltersByClass) {
  EXPECT_EQ(ScanPython(R"(
from google.cloud.ndb import polymodel
class Animal(polymodel.PolyModel):
  age = ndb.IntegerProperty()
class Cat(Animal): pass
Animal.query().order(Animal.age).fetch()
Cat.query().order(Cat.age).fetch()
)"),
            (Found{"Animal ORDER BY age", "Animal WHERE class = ? ORDER BY age"}));
}

TEST(Ndb, SendsTheQueriesThatItSplitsInto) {
  EXPECT_EQ(
      ScanPython(R"(
Task.query(Task.a.IN([1, 2])).order(Task.a).fetch()
Task.query(Task.a.IN([1, 2], server_op=True)).fetch()
Task.query(Task.a != 1).fetch()
Task.query(ndb.OR(Task.a == 1, Task.b == 1), Task.c == 1).fetch()
)"),
      (Found{"Task WHERE a = ? ORDER BY a", "Task WHERE a IN ?", "Task WHERE a < ?",
             "Task WHERE a > ?", "Task WHERE a = ? AND c = ?", "Task WHERE b = ? AND c = ?"}));
}

TEST(Ndb, ReadsOptionsAndGql) {
  EXPECT_EQ(ScanPython(R"(
Task.query(distinct_on=['a']).fetch(9, projection=[Task.a, 'b'])
Task.query(order_by=['-t']).iter(keys_only=True)
Task.gql('WHERE a = :1 ORDER BY t', 1).fetch()
ndb.gql("SELECT * FROM Task WHERE ANCESTOR IS :k AND b = '%s'" % name).get()
ndb.gql(f'SELECT * FROM Task ORDER BY {name}').get()
)"),
            (Found{"SELECT DISTINCT ON (a) a, b FROM Task",
                   "SELECT __key__ FROM Task ORDER BY t DESC", "Task WHERE a = ? ORDER BY t",
                   "Task WHERE __key__ HAS ANCESTOR ? AND b = ?", "unresolved Task"}));
}

TEST(Ndb, AModelsBaseMayBeInAnotherPackage) {
  EXPECT_EQ(ScanPython(R"(
import itertools, webutil
class Post(webutil.Model):
  date = ndb.DateProperty()
itertools.islice(Post.query().order(-Post.date), 9)
)"),
            Found{"Post ORDER BY date DESC"});
}

TEST(Db, ChangesAQueryInPlace) {
  EXPECT_EQ(ScanFiles({{"app.py", R"(
from google.appengine.ext import db
class Post(db.Model):
  title = db.StringProperty()
def page(author):
  q = Post.all().filter('live =', True)
  if author:
    q.filter('author', author)
  q.order('-date')
  for post in q: pass
  db.GqlQuery('SELECT __key__ FROM Post WHERE tag IN (1, 2) AND parent = :1 LIMIT 5, 10').get()
)"}}),
            (Found{"Post WHERE live = ? [AND author = ?] ORDER BY date DESC",
                   "SELECT __key__ FROM Post WHERE `parent` = ? AND tag = ?"}));
}

TEST(PythonClient, ReadsFiltersAttributesAndAggregations) {
  EXPECT_EQ(ScanFiles({{"app.py", R"(
from google.cloud import datastore
from google.cloud.datastore.query import Or, PropertyFilter as Filter
KIND = 'Task'
def page(client):
  q = client.query(kind=KIND, filters=[('a', '=', 1)], order=['b'])
  q.add_filter('b', 'IN', [1])
  q.order = ['-t']
  return list(q.fetch())
def total(client):
  q = client.query(kind=KIND)
  q.add_filter(filter=Or([Filter('a', '=', 1), Filter('b', '=', 1)]))
  client.aggregation_query(q).sum('n').fetch()
)"}}),
            (Found{"Task WHERE a = ? AND b IN ? ORDER BY t DESC",
                   "AGGREGATE SUM(n) OVER (SELECT * FROM Task WHERE a = ? OR b = ?)"}));
}

TEST(Python, LineEndsAndAByteOrderMarkChangeNothing) {
  EXPECT_EQ(ScanFilesWithPlaces({{"app.py",
                                  "\xEF\xBB\xBF"
                                  "from google.cloud import ndb\r\nclass "
                                  "T(ndb.Model):\r\n\tpass\r\n\r\nT.query().get()\r\n"}}),
            Found{"app.py:5 T"});
}

TEST(Python, KnowsAnImportedModelWhoseMethodIsNamedLikeADictionarys) {
  EXPECT_EQ(ScanFiles({{"models.py", R"(from google.appengine.ext import db
class Score(db.Model):
  week = db.IntegerProperty(name='w')
)"},
                       {"logic.py", R"(from models import Score
def add(): Score.update(1)
def top(): return Score.all().filter(Score.week.name, 1).fetch(5)
)"}}),
            Found{"Score WHERE w = ?"});
}

TEST(Python, TakesATemplateToRunItsQueries) {
  EXPECT_EQ(ScanPython(R"(
def page(): return template.render('page.html', {'tasks': Task.query().order(Task.a)})
)"),
            Found{"Task ORDER BY a"});
}

TEST(Python, LooksThroughCasts) {
  EXPECT_EQ(ScanPython(R"(
class Typed(ndb.Model):
  @classmethod
  def query(cls, *args): return cast(Query[T], cast(Any, super()).query(*args))
class Note(Typed):
  a = cast(str, ndb.StringProperty())
Note.query(Note.a == 1).fetch()
)"),
            Found{"Note WHERE a = ?"});
}

TEST(Python, RemovesOnlyTheNamedItemOfAList) {
  EXPECT_EQ(ScanPython(R"(
def brief():
  names = ['a', 'b', 'c']
  names.remove('b')
  Task.query().fetch(projection=names)
)"),
            Found{"SELECT a, c FROM Task"});
}

TEST(Python, RunsAWrapperThatIsIterated) {
  EXPECT_EQ(ScanPython(R"(
class Pages:
  def __init__(self, query): self.pending = query
  def __iter__(self):
    for task in self.pending.order(Task.t).fetch(100): yield task
def each():
  for task in Pages(Task.query(Task.a == 1)): print(task)
)"),
            Found{"Task WHERE a = ? ORDER BY t"});
}

TEST(Python, DoesNotTrustADefaultThatAnotherFileAssigns) {
  EXPECT_EQ(
      ScanFiles({{"login.py", "def log_in(user): models.Task.viewer = user"}, {"models.py", R"(
from google.cloud import ndb
class Task(ndb.Model):
  viewer = None
def count():
  if Task.viewer is not None: Task.query().count()
)"}}),
      Found{"Task"});
}

}  // namespace
}  // namespace dowser::scan
