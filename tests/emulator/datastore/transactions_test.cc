#include "absl/time/clock.h"
#include "emulator/datastore/limits.h"
#include "emulator/datastore/timestamps.h"
#include "tests/emulator/datastore/harness.h"

namespace dowser::datastore {
namespace {

constexpr const char* kExpired = "The referenced transaction has expired or is no longer valid.";

auto Contention() { return FailsWith(absl::StatusCode::kAborted, "too much contention"); }

class Locking : public ::testing::Test {
 protected:
  Locking() { db.Put("K/1", {{"v", Integer(1)}}); }

  // Begins a transaction that has read K/1.
  std::string Holder() {
    std::string transaction = db.Begin();
    db.Get("K/1", transaction);
    return transaction;
  }

  std::unique_ptr<Harness::Ticket> Write(int64_t v, const std::string& transaction = "") {
    return db.Send("commit", Harness::CommitOf({Upsert("K/1", {{"v", Integer(v)}})}, transaction));
  }

  Harness db{{.lock_wait = absl::Hours(1)}};
};

TEST_F(Locking, AWriteWaitsForAReaderToFinish) {
  const std::string holder = Holder();
  const auto write = Write(2);
  EXPECT_FALSE(write->answer);
  EXPECT_EQ(db.Get("K/1"), "v: 1");
  EXPECT_EQ(db.Get("K/1", holder), "v: 1");
  EXPECT_THAT(db.Rollback(holder), IsOk());
  EXPECT_THAT(write->answer.value(), IsOk());
  EXPECT_EQ(db.Get("K/1"), "v: 2");
}

TEST_F(Locking, ADeadlockAbortsTheLaterCommitAtOnce) {
  const std::string first = Holder();
  const std::string second = Holder();
  const auto waiting = Write(2, first);
  EXPECT_THAT(Write(3, second)->answer.value(), Contention());
  EXPECT_THAT(waiting->answer.value(), IsOk());
  EXPECT_EQ(db.Get("K/1"), "v: 2");
  EXPECT_THAT(db.Rollback(second), IsOk());
  EXPECT_THAT(db.Rollback(first), Invalid(kExpired));
}

TEST_F(Locking, ReadersThatWereHeldUpTakeTurns) {
  const std::string holder = Holder();
  const auto write = Write(2);
  const std::string first = db.Begin();
  const auto first_read = db.Send("lookup", Harness::LookupOf("K/1", first));
  const auto second_read = db.Send("lookup", Harness::LookupOf("K/1", db.Begin()));
  EXPECT_THAT(db.Rollback(holder), IsOk());
  EXPECT_TRUE(first_read->answer);
  EXPECT_FALSE(second_read->answer);
  EXPECT_THAT(Write(3, first)->answer.value(), IsOk());
  EXPECT_TRUE(second_read->answer);
}

TEST_F(Locking, SoDoThoseThatReadByQuery) {
  const std::string holder = Holder();
  const auto write = Write(2);
  const std::string first = db.Begin();
  const auto first_read = db.Send("runQuery", Harness::QueryOf("SELECT * FROM K", first));
  const auto by_query = db.Send("runQuery", Harness::QueryOf("SELECT * FROM K", db.Begin()));
  const auto by_key = db.Send("lookup", Harness::LookupOf("K/1", db.Begin()));
  EXPECT_THAT(db.Rollback(holder), IsOk());
  EXPECT_TRUE(first_read->answer);
  EXPECT_FALSE(by_query->answer);
  EXPECT_EQ(db.Get("Other/1", db.Begin()), "missing");
  EXPECT_THAT(Write(3, first)->answer.value(), IsOk());
  EXPECT_TRUE(by_query->answer);
  EXPECT_FALSE(by_key->answer);
}

TEST_F(Locking, AQueryLocksTheRangeItScanned) {
  db.Put("K/2", {{"v", Integer(5)}});
  EXPECT_EQ(db.Select("SELECT * FROM K WHERE v > 1 LIMIT 1", db.Begin()), "K/2");
  db.Put("K/3", {{"v", Integer(6)}});
  db.Put("K/4", {{"v", Integer(0)}});
  db.Put("Other/1", {{"v", Integer(3)}});
  EXPECT_FALSE(Write(3)->answer);
}

TEST_F(Locking, AnAbandonedWriteNeverHappensAndFreesItsLocks) {
  const std::string holder = Holder();
  Write(2, Holder()).reset();
  EXPECT_THAT(Write(3, holder)->answer.value(), IsOk());
  EXPECT_EQ(db.Get("K/1"), "v: 3");
}

TEST_F(Locking, AWaitEndsAtTheClientsDeadline) {
  Holder();
  const auto write =
      db.Send("commit", Harness::CommitOf({Delete("K/1")}), std::chrono::nanoseconds(0));
  EXPECT_THAT(write->answer.value(), FailsWith(absl::StatusCode::kDeadlineExceeded, ""));
}

TEST_F(Locking, ExpiryAndResetFreeLocks) {
  const std::string idle = Holder();
  const auto write = Write(2);
  db.clock.Advance(absl::Seconds(61));
  db.service.ClockMoved();
  db.Settle();
  EXPECT_THAT(write->answer.value(), IsOk());
  EXPECT_EQ(db.Get("K/1", idle), kExpired);

  const std::string open = Holder();
  ASSERT_THAT(db.store.ReplaceAll({}), IsOk());
  EXPECT_THAT(Write(3, open)->answer.value(), Invalid(kExpired));
  EXPECT_THAT(Write(3)->answer.value(), IsOk());
}

TEST_F(Locking, AWaitingWriteIsWokenWhenTheHolderExpires) {
  Holder();
  db.clock.Advance(absl::Seconds(60) - absl::Milliseconds(20));
  const auto write = Write(2);
  absl::SleepFor(absl::Milliseconds(25));
  db.Settle();
  EXPECT_THAT(write->answer.value(), IsOk());
}

TEST_F(Locking, AWaitingWriteDoesNotOutliveAReset) {
  Holder();
  const auto write = Write(2);
  ASSERT_THAT(db.store.Replace({{"datastore/other", {}}}), IsOk());
  db.Settle();
  EXPECT_FALSE(write->answer);
  ASSERT_THAT(db.store.ReplaceAll({}), IsOk());
  db.Settle();
  EXPECT_THAT(write->answer.value(), FailsWith(absl::StatusCode::kCancelled, "was reset"));
  EXPECT_EQ(db.Get("K/1"), "missing");
}

TEST_F(Locking, TheTypedEntranceFailsWhereAClientWouldWait) {
  api::CommitRequest request = Harness::CommitOf({Upsert("K/1", {{"v", Integer(2)}})});
  request.set_project_id("p");
  const std::string holder = Holder();
  EXPECT_THAT(db.service.Run(InternalCaller(), request), Contention());
  ASSERT_THAT(db.Rollback(holder), IsOk());
  EXPECT_THAT(db.service.Run(InternalCaller(), request), IsOk());
  EXPECT_EQ(db.Get("K/1"), "v: 2");
}

TEST_F(Locking, EvenABusyTransactionEndsAfter270Seconds) {
  const std::string busy = Holder();
  for (int i = 0; i < 5; ++i) {
    db.clock.Advance(absl::Seconds(50));
    EXPECT_EQ(db.Get("K/1", busy), "v: 1");
  }
  db.clock.Advance(absl::Seconds(21));
  EXPECT_EQ(db.Get("K/1", busy), kExpired);
}

TEST_F(Locking, AReadOnlyTransactionKeepsItsFirstViewAndLocksNothing) {
  const std::string reader = db.Begin("read_only {}");
  db.Put("K/1", {{"v", Integer(2)}});
  EXPECT_EQ(db.Get("K/1", reader), "v: 2");
  db.Put("K/1", {{"v", Integer(3)}});
  EXPECT_EQ(db.Select("SELECT v FROM K", reader), "K/1{v: 2}");
  EXPECT_THAT(db.Commit({}, reader), IsOk());
  EXPECT_THAT(Write(4, db.Begin("read_only {}"))->answer.value(), Invalid("read-only transaction"));
}

TEST_F(Locking, AReadCanBeginTheTransaction) {
  api::LookupRequest request = Harness::LookupOf("K/1");
  request.mutable_read_options()->mutable_new_transaction();
  const std::string begun = db.Ask<api::LookupResponse>("lookup", request)->transaction();
  EXPECT_FALSE(Write(2)->answer);
  EXPECT_TRUE(db.Commit({Delete("K/1")}, begun)->has_commit_time());
  EXPECT_EQ(db.Get("K/1", "nonsense"), "Invalid transaction.");
}

TEST_F(Locking, OpenTransactionsAreLimited) {
  for (size_t i = 0; i < limits::kOpenTransactions; ++i) {
    ASSERT_THAT(db.Send("beginTransaction", api::BeginTransactionRequest())->answer.value(),
                IsOk());
  }
  EXPECT_THAT(db.Send("beginTransaction", api::BeginTransactionRequest())->answer.value(),
              FailsWith(absl::StatusCode::kResourceExhausted, "transactions are open"));
}

TEST(LockWait, AWriteThatWaitsTooLongIsAbortedAndTheHolderGoesOn) {
  Harness db({.lock_wait = absl::ZeroDuration()});
  const std::string holder = db.Begin();
  EXPECT_EQ(db.Get("K/1", holder), "missing");
  EXPECT_THAT(db.Commit({Upsert("K/1")}), Contention());
  EXPECT_THAT(db.Commit({Upsert("K/1")}, holder), IsOk());
}

TEST(Optimistic, TheFirstCommitWins) {
  Harness db({.concurrency = ConcurrencyMode::kOptimistic});
  const std::string loser = db.Begin();
  EXPECT_EQ(db.Get("K/1", loser), "missing");
  db.Put("K/1");
  EXPECT_EQ(db.Get("K/1", loser), "missing");
  EXPECT_THAT(db.Commit({Upsert("K/2")}, loser), Contention());
  EXPECT_EQ(db.Get("K/2"), "missing");
}

TEST(ReadTime, ReachesBackAnHourOrAsFarAsMemoryAllows) {
  Harness db;
  const auto written = [&db](const api::Mutation& mutation) {
    return db.Commit({mutation})->mutation_results(0).version();
  };
  const auto select_at = [&db](int64_t time) {
    api::RunQueryRequest request = Harness::QueryOf("SELECT v FROM K");
    *request.mutable_read_options()->mutable_read_time() = ToTimestamp(time);
    const auto response = db.Run(request);
    return response.ok() ? ResultsOf(response->batch()) : std::string(response.status().message());
  };
  const int64_t first = written(Upsert("K/1", {{"v", Integer(1)}}));
  const int64_t second = written(Upsert("K/1", {{"v", Integer(2)}}));
  const int64_t third = written(Delete("K/1"));
  EXPECT_EQ(select_at(first - 1), "");
  EXPECT_EQ(select_at(first), "K/1{v: 1}");
  EXPECT_EQ(select_at(second), "K/1{v: 2}");
  EXPECT_EQ(select_at(third), "");
  EXPECT_EQ(select_at(third + 60'000'000), "The requested 'read_time' cannot be in the future.");
  EXPECT_EQ(select_at(third - 3'601'000'000), "The requested 'read_time' is too old.");

  for (int i = 0; i < 40; ++i)
    db.Put("Big/1", {{"s", Unindexed(Text(std::string(1'000'000 + i, 'x')))}});
  EXPECT_EQ(select_at(first), "The requested 'read_time' is too old.");
}

}  // namespace
}  // namespace dowser::datastore
