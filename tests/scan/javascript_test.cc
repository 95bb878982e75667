#include <gtest/gtest.h>

#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(Node, ReadsEachFormOfACall) {
  EXPECT_EQ(
      ScanTypeScript(R"(
enum Kinds { Post = 'Post' }
export const page = async ({tag, before}: Options) => {
  const query = ds.createQuery('space', Kinds.Post).filter('live', true);
  if (tag) query.filter(new PropertyFilter('tags', '=', tag));
  before && query.filter('date', '<', before);
  const [posts] = await ds.runQuery(query.order('date', {descending: true}));
};
async function titles() {
  await ds.createQuery('Post').select(['title', 'date']).groupBy('title').run();
  await ds.createQuery('Post').filter(or([new PropertyFilter('a', '=', 1), new PropertyFilter('b', '=', 1)])).run();
}
)"),
      (Found{"Post WHERE live = ? [AND date < ?] [AND tags = ?] ORDER BY date DESC",
             "SELECT DISTINCT ON (title) date, title FROM Post", "Post WHERE a = ? OR b = ?"}));
}

TEST(Node, FollowsModulesOfBothStyles) {
  EXPECT_EQ(ScanFiles({{"src/db/index.js", R"(
const {Datastore} = require('@google-cloud/datastore');
const client = new Datastore();
function list(kind, filters = {}) {
  const query = client.createQuery(kind);
  Object.entries(filters).forEach(([name, value]) => query.filter(name, '=', value));
  return client.runQuery(query);
}
module.exports = {list};
)"},
                       {"src/kinds.mjs", "export const USER = 'User';\n"},
                       {"src/users.mjs", R"(
import db from './db/index.js';
import {USER as KIND} from './kinds.mjs';
app.get('/', (request) => db.list(KIND, {team: request.team, live: true}));
)"}}),
            Found{"User WHERE live = ? AND team = ?"});
}

TEST(Node, TakesTheKindFromAConstructor) {
  EXPECT_EQ(ScanTypeScript(R"(
abstract class Repository {
  constructor(private readonly kind: string) {}
  newest() { return ds.createQuery(this.kind).order('made', {descending: true}).run(); }
}
class Orders extends Repository {
  constructor() { super('Order'); }
}
)"),
            Found{"`Order` ORDER BY made DESC"});
}

TEST(Node, FindsAHelpersCallersUnderAnyName) {
  EXPECT_EQ(
      ScanFiles({{"all-posts.js", "export default () => datastore.createQuery('Post');"},
                 {"notes.js", "export function notes() { return datastore.createQuery('Note'); }"},
                 {"page.js", R"(
import posts from './all-posts';
import {notes as n} from './notes';
const first = () => posts().order('a').run();
const second = () => n().order('b').run();
class Board {
  #tasks() { return datastore.createQuery('Task'); }
  third() { return this.#tasks().order('c').run(); }
}
)"}}),
      (Found{"Post ORDER BY a", "Note ORDER BY b", "Task ORDER BY c"}));
}

TEST(Node, CasesFallThrough) {
  EXPECT_EQ(ScanTypeScript(R"(
function page(view) {
  const query = ds.createQuery('T');
  switch (view) {
    case 'both': query.filter('a', 1);
    case 'one': query.filter('b', 1); break;
    default: return;
  }
  query.run();
}
)"),
            Found{"T WHERE b = ? [AND a = ?]"});
}

TEST(JavaScript, ReadsAnotherPackageOfTheWorkspace) {
  EXPECT_EQ(ScanFiles({{"libs/common/src/index.ts", "export * from './kinds';"},
                       {"libs/common/src/kinds.ts", "export const TRACK = 'Track';"},
                       {"apps/web/list.ts", R"(
import {TRACK} from '@team/common';
datastore.createQuery(TRACK).run();)"}}),
            Found{"Track"});
}

TEST(JavaScript, FiltersAListByItsPredicate) {
  EXPECT_EQ(ScanTypeScript(R"(
ds.createQuery('Task').select(['a', 'b', 'c'].filter((name) => name !== 'b')).run();
)"),
            Found{"SELECT a, c FROM Task"});
}

}  // namespace
}  // namespace dowser::scan
