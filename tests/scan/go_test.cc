#include <gtest/gtest.h>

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
            (Found{"Game ORDER BY Start", "unresolved Game"}));
}

}  // namespace
}  // namespace dowser::scan
