import com.google.datastore.v1.*;
import com.google.datastore.v1.client.Datastore;
import com.google.datastore.v1.client.DatastoreException;
import com.google.datastore.v1.client.DatastoreFactory;
import com.google.datastore.v1.client.DatastoreOptions;

/** Drives HTTP protobuf with Google's Java client, and prints what it sees. */
public class JavaClient {
  static Key task(long id) {
    return Key.newBuilder().addPath(Key.PathElement.newBuilder().setKind("Task").setId(id)).build();
  }

  static CommitRequest.Builder inserts() {
    CommitRequest.Builder commit = CommitRequest.newBuilder();
    for (long rank = 1; rank <= 200; rank++) {
      Entity.Builder entity = commit.addMutationsBuilder().getInsertBuilder().setKey(task(rank));
      entity.putProperties("rank", Value.newBuilder().setIntegerValue(rank).build());
      entity.putProperties("even", Value.newBuilder().setBooleanValue(rank % 2 == 0).build());
    }
    return commit;
  }

  public static void main(String[] arguments) throws DatastoreException {
    DatastoreOptions options =
        new DatastoreOptions.Builder().projectId("test").localHost(arguments[0]).build();
    Datastore datastore = DatastoreFactory.get().create(options);

    BeginTransactionResponse begun =
        datastore.beginTransaction(BeginTransactionRequest.getDefaultInstance());
    CommitResponse written =
        datastore.commit(inserts().setTransaction(begun.getTransaction()).build());
    System.out.println("written " + written.getMutationResultsCount());

    LookupResponse lookup =
        datastore.lookup(LookupRequest.newBuilder().addKeys(task(7)).addKeys(task(999)).build());
    System.out.println("found " + lookup.getFoundCount() + " missing " + lookup.getMissingCount());

    RunQueryRequest.Builder query = RunQueryRequest.newBuilder();
    query.getGqlQueryBuilder().setAllowLiterals(true).setQueryString(
        "SELECT * FROM Task WHERE even = true ORDER BY rank DESC");
    Entity first = datastore.runQuery(query.build()).getBatch().getEntityResults(0).getEntity();
    System.out.println("first " + first.getPropertiesOrThrow("rank").getIntegerValue());

    try {
      datastore.commit(inserts().setMode(CommitRequest.Mode.NON_TRANSACTIONAL).build());
    } catch (DatastoreException error) {
      System.out.println("again " + error.getCode());
    }
  }
}
