package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.testing.Await;
import fathom.testing.Tools;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * A SeaweedFS server on loopback with one bucket. While it lives, the AWS SDK in this process is
 * given its endpoint and its keys, and looks nowhere else for either.
 */
public final class Seaweed implements AutoCloseable {
  public static final String BUCKET = "checks";

  private static final String KEYS =
      """
      {"identities": [{"name": "test", "actions": ["Admin", "Read", "List", "Write"],
        "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]}]}
      """;

  /** What a child process needs. */
  public final Map<String, String> environment;

  private final Map<String, String> properties;
  private final List<String> command = new ArrayList<>();
  private final Path dir;
  private final String endpoint;
  private Process process;

  public Seaweed(Path dir) throws Exception {
    this.dir = dir;
    Files.writeString(dir.resolve("keys.json"), KEYS);
    command.addAll(
        List.of(Tools.program("weed"), "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"));
    command.addAll(List.of("-s3", "-s3.config=keys.json", "-s3.port.iceberg=0"));
    command.addAll(
        List.of("-master.telemetry=false", "-master.volumeSizeLimitMB=1024", "-volume.max=64"));
    command.add("-master.peers=none"); // Then it waits for no election.
    endpoint = "http://127.0.0.1:" + choosePorts();
    String none = dir.resolve("no such file").toString();
    environment =
        Map.of(
            "AWS_ENDPOINT_URL_S3", endpoint,
            "AWS_ACCESS_KEY_ID", "test-key",
            "AWS_SECRET_ACCESS_KEY", "test-secret",
            "AWS_REGION", "us-east-1",
            "AWS_EC2_METADATA_DISABLED", "true",
            "AWS_CONFIG_FILE", none,
            "AWS_SHARED_CREDENTIALS_FILE", none);
    properties =
        Map.of(
            "aws.endpointUrlS3", endpoint,
            "aws.accessKeyId", "test-key",
            "aws.secretAccessKey", "test-secret",
            "aws.region", "us-east-1",
            "aws.disableEc2Metadata", "true",
            "aws.configFile", none,
            "aws.sharedCredentialsFile", none);
    properties.forEach(System::setProperty);
  }

  /** Returns the port of S3. All are held until all are chosen, so that none is chosen twice. */
  private int choosePorts() throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    for (String server : List.of("s3", "master", "volume", "filer")) {
      for (String kind : List.of("port", "port.grpc")) {
        sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        command.add(
            "-" + server + "." + kind + "=" + sockets.get(sockets.size() - 1).getLocalPort());
      }
    }
    for (ServerSocket socket : sockets) {
      socket.close();
    }
    return sockets.get(0).getLocalPort();
  }

  /** Starts the server, and returns once the bucket can be written. */
  public void start() throws Exception {
    try (S3Client client = S3Client.create()) {
      // Before any request: the settings above must be what the SDK goes by.
      assertThat(client.serviceClientConfiguration().endpointOverride())
          .contains(URI.create(endpoint));
      process =
          new ProcessBuilder(command)
              .directory(dir.toFile())
              .redirectErrorStream(true)
              .redirectOutput(dir.resolve("weed.log").toFile())
              .start();
      Await.until(() -> isReady(client));
    }
  }

  private static boolean isReady(S3Client client) {
    try {
      if (client.listBuckets().buckets().isEmpty()) {
        client.createBucket(create -> create.bucket(BUCKET));
      }
      try (Store store = Stores.at("s3://" + BUCKET)) {
        store.create("ready", new byte[1]);
      }
      return true;
    } catch (SdkException | IOException notYet) {
      return false;
    }
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  @Override
  public void close() {
    properties.keySet().forEach(System::clearProperty);
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
