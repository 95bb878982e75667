import org.testcontainers.containers.DatastoreEmulatorContainer;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.utility.DockerImageName;

/** Build the image first, in Dowser's checkout: {@code docker build -t dowser .} */
final class DowserContainers {
  private static final DockerImageName IMAGE = DockerImageName.parse("dowser:latest");

  /** The stock module of {@code org.testcontainers:gcloud}, which runs gcloud's command. */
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
