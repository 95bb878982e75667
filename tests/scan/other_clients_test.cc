#include <gtest/gtest.h>

#include "tests/scan/harness.h"

namespace dowser::scan {
namespace {

TEST(OtherClients, AreListedAtTheirImports) {
  EXPECT_EQ(
      ScanFilesWithPlaces({{"a/Cars.kt", "package a\n\nimport com.googlecode.objectify.Key"},
                           {"b/user.js", "const {instances} = require('gstore-node');"},
                           {"c/tasks.php", "<?php\nuse Google\\Cloud\\Datastore\\Key;"},
                           {"d/Plain.kt", "package d"}}),
      (Found{"a/Cars.kt:3 unresolved", "b/user.js:1 unresolved", "c/tasks.php:2 unresolved"}));
}

TEST(OtherClients, AGeneralMapperCountsOnlyWhereItQueriesInAnAppEngineApp) {
  const SourceFile model{"Car.java", "import javax.jdo.annotations.Persistent;\nclass Car {}"};
  const SourceFile store{"Cars.java",
                         "import javax.jdo.Query;\nclass Cars { void f() { pm.newQuery(); } }"};
  const SourceFile users{"Users.java", "import com.google.appengine.api.users.User;"};
  EXPECT_EQ(ScanFiles({model, store}), Found());
  EXPECT_EQ(ScanFilesWithPlaces({model, store, users}), Found{"Cars.java:1 unresolved"});
}

}  // namespace
}  // namespace dowser::scan
