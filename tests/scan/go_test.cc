#include <gtest/gtest.h>

#include "scan/scan.h"
#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(Go, ReadsChainsSwitchesAndScopes) {
  EXPECT_EQ(ScanGo(R"(
func page(client *datastore.Client, state string, key *datastore.Key) {
	q := datastore.NewQuery("Job").Ancestor(key)
	switch state {
	case "late":
		q = q.FilterField("Due", "<", now).Order("Due")
	default:
		q = q.Filter("Done=", true).Order("-Ended")
	}
	if state == "" {
		q := datastore.NewQuery("Other").KeysOnly()
		client.Count(ctx, q)
	}
	client.GetAll(ctx, q.Limit(9), &jobs)
})"),
            (Found{"Job WHERE __key__ HAS ANCESTOR ? AND Done = ? ORDER BY Ended DESC",
                   "Job WHERE __key__ HAS ANCESTOR ? AND Due < ? ORDER BY Due",
                   "SELECT __key__ FROM Other"}));
}

TEST(Go, ReadsCompositeFilters) {
  EXPECT_EQ(ScanGo(R"(
func page(client *datastore.Client) {
	either := datastore.OrFilter{Filters: []datastore.EntityFilter{
		datastore.PropertyFilter{FieldName: "A", Operator: "=", Value: 1},
		datastore.PropertyFilter{FieldName: "B", Operator: "in", Value: list},
	}}
	client.Run(ctx, datastore.NewQuery("Job").FilterEntity(either))
})"),
            Found{"Job WHERE A = ? OR B IN ?"});
}

TEST(Go, FollowsClosuresAndConstantsAcrossAPackage) {
  EXPECT_EQ(
      ScanFiles({{"app/kinds.go", "package app\ntype Kind string\nconst bugs Kind = \"Bug\"\n"},
                 {"app/each.go", R"(package app
import db "google.golang.org/appengine/v2/datastore"
func each(refine func(*db.Query) *db.Query) {
	refine(db.NewQuery(string(bugs))).Run(ctx)
}
)"},
                 {"app/open.go", R"(package app
func open(field string) {
	each(func(q *db.Query) *db.Query { return q.Filter(fmt.Sprintf("%s >", "Age"), 1) })
}
)"}}),
      Found{"Bug WHERE Age > ?"});
}

TEST(Go, FollowsAWrapperBehindAnInterface) {
  EXPECT_EQ(ScanGo(R"(
type wrapped struct{ q *datastore.Query }
func (w wrapped) Sort(name string) Query { return wrapped{w.q.Order(name)} }
type store struct{ client *datastore.Client }
func (s store) NewQuery(kind string) Query { return wrapped{q: datastore.NewQuery(kind)} }
func (s *store) LoadAll(q Query) { s.client.GetAll(ctx, q.(wrapped).q, nil) }
func page(s Store) { s.LoadAll(s.NewQuery("Run").Sort("-Start")) }
)"),
            Found{"Run ORDER BY Start DESC"});
}

TEST(Go, FollowsAQueryInAFieldIntoTheMethodThatARouterIsGiven) {
  EXPECT_EQ(ScanGo(R"(
type list struct{ query *datastore.Query; title string }
var open = &list{query: datastore.NewQuery("Game").Order("Start"), title: "Open"}
func (l *list) serve(r *Request) {
	q := l.query
	if r.Mine { q = q.Filter("Owner =", r.User) }
	q.Run(ctx)
}
func routes() { router.Handle("/open", open.serve) }
func menu() { show(open.title) }
)"),
            Found{"Game [WHERE Owner = ?] ORDER BY Start"});
}

TEST(Go, DoesNotTrustAKeptQueryThatIsNeverSeenToRun) {
  EXPECT_EQ(ScanGo(R"(
type list struct{ query *datastore.Query }
var lists = []*list{{query: datastore.NewQuery("Game").Order("Start")}}
func (l *list) serve(r *Request) { l.query.Filter("Owner =", r.User).Run(ctx) }
)"),
            (Found{"Game ORDER BY Start", "unresolved Game", "unresolved"}));
}

TEST(Go, FollowsTheImplementationThatHasQueries) {
  EXPECT_EQ(ScanFiles({{"store/cloud.go", R"(package store
import "cloud.google.com/go/datastore"
type cloudQuery struct{ q *datastore.Query }
func (c *cloudQuery) Order(name string) { c.q = c.q.Order(name) }
type cloud struct{}
func (s *cloud) NewQuery(kind string) Query { c := new(cloudQuery); c.q = datastore.NewQuery(kind); return c }
func (s *cloud) GetAll(q Query) { s.client.GetAll(ctx, q.(*cloudQuery).q, nil) })"},
                       {"store/files.go", R"(package store
type files struct{}
func (s *files) NewQuery(kind string) Query { return nil }
func (s *files) GetAll(q Query) {})"},
                       {"page.go", R"(package app
func page(s Store) { q := s.NewQuery("Run"); q.Order("-Start"); s.GetAll(q) })"}}),
            Found{"Run ORDER BY Start DESC"});
}

TEST(Go, AQueryOfUnknownKindThatIsLeftToUnseenCodeMayNeedAnyIndex) {
  const std::vector<SourceFile> files = {{"app.go", R"(package app
import "cloud.google.com/go/datastore"
func (s *store) Open(kind string) { s.query = datastore.NewQuery(kind) })"}};
  const datastore::SourceSurvey survey = Scan(files);
  ASSERT_EQ(survey.unresolved.size(), 1);
  EXPECT_TRUE(survey.unresolved[0].IsOpen());
}

TEST(Go, ReadsThePackageAtTheRoot) {
  EXPECT_EQ(ScanFiles({{"notes.go", "// The notes package.\npackage notes\nconst Kind = \"Note\""},
                       {"pages/list.go", R"(package pages
import ("cloud.google.com/go/datastore"; "example.com/notes")
func list() { client.Run(ctx, datastore.NewQuery(notes.Kind)) })"}}),
            Found{"Note"});
}

TEST(Go, TakesKindsFromGoonAndFromReflection) {
  const std::string code = R"(import "github.com/mjibson/goon"
type Feed struct{ Url string `goon:"id"` }
type Story struct{ _kind string `datastore:"-" goon:"kind,S"` }
type Any struct{ Kind string `goon:"kind,A"` }
func list(g *goon.Goon) {
	g.GetAll(datastore.NewQuery(g.Kind(new(Feed))), nil)
	g.GetAll(datastore.NewQuery(g.Kind(&Story{})), nil)
	g.GetAll(datastore.NewQuery(reflect.TypeOf(&Story{}).Elem().Name()), nil)
	g.GetAll(datastore.NewQuery(g.Kind(&Any{})), nil)
}
)";
  EXPECT_EQ(ScanGo(code), (Found{"Feed", "S", "Story", "unresolved"}));
  EXPECT_EQ(ScanGo(code + "func setUp() { g.KindNameResolver = lower }"),
            (Found{"S", "Story", "unresolved", "unresolved"}));
}

TEST(Go, ReadsLucisClient) {
  EXPECT_EQ(ScanFiles({{"app.go", R"(package app
import ds "go.chromium.org/luci/gae/service/datastore"
func list(tags []any) {
	q := ds.NewQuery("Build").Eq("tags", tags...).Gte("end", t).Order("end", "-id").KeysOnly(true)
	ds.RunQuery[*Build](ctx, q)
	ds.CountMulti(ctx, []*ds.Query{ds.NewQuery("Bot").In("pool", a, b)})
})"}}),
            (Found{"SELECT __key__ FROM Build WHERE end >= ? AND tags = ? ORDER BY end, id DESC",
                   "Bot WHERE pool IN ?"}));
}

TEST(Go, AnEmptyKindIsAKindlessQuery) {
  EXPECT_EQ(ScanGo(R"(func all() { datastore.NewQuery("").Ancestor(k).Run(ctx) })"),
            Found{"SELECT * WHERE __key__ HAS ANCESTOR ?"});
}

}  // namespace
}  // namespace dowser::scan
