import org.testcontainers.containers.GenericContainer;
import org.testcontainers.gcloud.DatastoreEmulatorContainer;
import org.testcontainers.utility.DockerImageName;

/** Build the image first, in Dowser's checkout: {@code docker build -t dowser .} */
final class DowserContainers {
  private static final DockerImageName IMAGE = DockerImageName.parse("dowser:latest");

  /** The stock module. Before Testcontainers 2, it is in {@code org.testcontainers.containers}. */
  static DatastoreEmulatorContainer datastore() {
    return new DatastoreEmulatorContainer(
        IMAGE.asCompatibleSubstituteFor("gcr.io/google.com/cloudsdktool/cloud-sdk"));
  }

  /** As one starts DynamoDB Local. */
  static GenericContainer<?> dynamoDb() {
    return new GenericContainer<>(IMAGE)
        .withCommand("-jar DynamoDBLocal.jar -inMemory -sharedDb")
        .withExposedPorts(8000);
  }
}
