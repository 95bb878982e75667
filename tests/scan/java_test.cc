#include <gtest/gtest.h>

#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(Java, ReadsTheCloudClient) {
  EXPECT_EQ(ScanFiles({{"Tasks.java", R"(
import com.google.cloud.datastore.*;
import com.google.cloud.datastore.StructuredQuery.*;
class Tasks {
  static final String KIND = "Task";
  void page(String owner) {
    EntityQuery.Builder builder = Query.newEntityQueryBuilder().setKind(KIND)
        .setFilter(PropertyFilter.eq("done", false));
    if (owner != null) {
      builder.setFilter(CompositeFilter.and(PropertyFilter.eq("owner", owner), PropertyFilter.hasAncestor(key)));
    }
    datastore.run(builder.setOrderBy(OrderBy.desc("due"), OrderBy.asc("name")).build());
    datastore.run(Query.newGqlQueryBuilder(Query.ResultType.KEY,
        "SELECT __key__ FROM " + KIND + " WHERE size > @size").setBinding("size", 1).build());
  }
})"}}),
            (Found{"Task WHERE __key__ HAS ANCESTOR ? AND owner = ? ORDER BY due DESC, name",
                   "Task WHERE done = ? ORDER BY due DESC, name",
                   "SELECT __key__ FROM Task WHERE size > ?"}));
}

TEST(Java, ReadsTheBundledApiThroughABaseClass) {
  EXPECT_EQ(ScanFiles({{"app/Dao.java", R"(package app;
import com.google.appengine.api.datastore.Query;
abstract class Dao {
  private final String kind;
  Dao(String kind) { this.kind = kind; }
  Query query() { return new Query(kind); }
})"},
                       {"app/Stops.java", R"(package app;
import static com.google.appengine.api.datastore.Query.FilterOperator.*;
import com.google.appengine.api.datastore.Query;
class Stops extends Dao {
  Stops() { super("Stop"); }
  void page(String truck) {
    List<Query.Filter> filters = new ArrayList<>();
    filters.add(new Query.FilterPredicate("start", GREATER_THAN, now));
    if (truck != null) filters.add(IN.of("truck", trucks));
    Query q = query().addSort("start", Query.SortDirection.DESCENDING);
    q.setFilter(filters.size() == 1 ? filters.get(0) : Query.CompositeFilterOperator.and(filters));
    service.prepare(q).asList(options);
  }
})"}}),
            Found{"Stop WHERE start > ? [AND truck = ?] ORDER BY start DESC"});
}

TEST(Java, ReadsObjectifysAnnotations) {
  EXPECT_EQ(
      ScanFiles({{"app/model/Car.java",
                  "package app.model;\n@Entity(name = \"Auto\") public class Car {}"},
                 {"app/model/Van.java",
                  "package app.model;\n@Subclass(index = true) public class Van extends Car {}"},
                 {"app/Cars.java", R"(package app;
import static com.googlecode.objectify.ObjectifyService.ofy;
import app.model.*;
class Cars {
  void page() {
    ofy().load().type(Car.class).filter("year >", 1999).order("-year").list();
    for (Van van : ofy().load().type(Van.class).filter("color", "red")) {}
    ofy().load().type(Car.class).id(7).now();
  }
})"}}),
      (Found{"Auto WHERE year > ? ORDER BY year DESC", "Auto WHERE `^i` = ? AND color = ?"}));
}

TEST(Java, ReadsPropertyNamesFromEnumsInterfacesAndStaticImports) {
  EXPECT_EQ(
      ScanFiles({{"app/Column.java", R"(package app;
enum Column {
  OWNER("owner"), DUE("due"), Plain("x"), ODD("odd") { String stored() { return other(); } };
  final String label;
  Column(String label) { this.label = label; }
  String stored() { return label; }
})"},
                 {"app/Names.java", R"(package app;
interface Names {
  String KIND = "Task";
  default String of(Column column) { return column.stored(); }
  static String down(String name) { return "-" + name; }
  static String down(String name, int unused) { return name; }
})"},
                 {"app/Tasks.java", R"(package app;
import static app.Names.down;
import static com.googlecode.objectify.ObjectifyService.ofy;
class Tasks implements Names {
  void page() {
    ofy().load().kind(KIND).filter(of(Column.OWNER), 1).order(down(Column.DUE.label)).list();
    ofy().load().kind(KIND).filter(Column.Plain.name(), 1).list();
    ofy().load().kind(KIND).filter(Column.ODD.stored(), 1).list();
  }
})"}}),
      (Found{"Task WHERE owner = ? ORDER BY due DESC", "Task WHERE Plain = ?", "unresolved Task"}));
}

TEST(Java, ReadsAPackageWithCapitals) {
  EXPECT_EQ(
      ScanFiles({{"com/Shop/Car.java", "import com.googlecode.objectify.*;\n@Entity class Car {}"},
                 {"com/web/Page.java", R"(
import com.Shop.Car;
class Page { void show() { ofy().load().type(Car.class).list(); } })"}}),
      Found{"Car"});
}

TEST(Java, TakesAKindFromTheTypeArgumentOfABaseClass) {
  EXPECT_EQ(ScanFiles({{"Car.java", "import com.googlecode.objectify.*;\n@Entity class Car {}"},
                       {"Cars.java", "class Cars extends Dao<Car> {}"},
                       {"Dao.java", R"(
abstract class Dao<T> {
  private final Class<T> type;
  Dao() {
    type = (Class<T>) ((ParameterizedType) getClass().getGenericSuperclass()).getActualTypeArguments()[0];
  }
  List<T> newest() { return ofy().load().type(type).order("-made").list(); }
})"}}),
            Found{"Car ORDER BY made DESC"});
}

}  // namespace
}  // namespace dowser::scan
