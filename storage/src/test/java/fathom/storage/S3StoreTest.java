package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.services.s3.S3Client;

/** The store on a real S3 server. */
@Timeout(600)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class S3StoreTest extends StoreContract {
  private Seaweed server;

  @BeforeAll
  void startServer(@TempDir Path dir) throws Exception {
    server = new Seaweed(dir);
    server.start();
  }

  @AfterAll
  void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  String locationOf(String name) {
    return "s3://" + Seaweed.BUCKET + "/" + name;
  }

  /** S3 gives at most 1,000 keys in one answer. */
  @Tag("slow")
  @Test
  void listsPastOnePage() throws IOException {
    List<String> names = IntStream.range(1000, 2010).mapToObj(n -> "data/" + n).toList();
    try (Store store = Stores.at(locationOf("pages"))) {
      for (String name : names) {
        store.create(name, new byte[0]);
      }
      assertThat(store.list("data")).isEqualTo(names);
    }
  }

  /** The tag of an object that came in parts ends in their number. */
  @Test
  void sendsALargeFileInPartsOfTheLeastSizeAndAbortsOneThatIsGivenUp() throws IOException {
    try (Store store = Stores.at(locationOf("parts"));
        S3Client client = S3Client.create()) {
      for (String name : List.of("whole", "given-up")) {
        try (Store.Upload upload = store.upload(name)) {
          upload.write(ByteBuffer.allocate((10 << 20) + 1));
          if (name.equals("whole")) {
            upload.finish();
          }
        }
      }
      assertThat(client.headObject(head -> head.bucket(Seaweed.BUCKET).key("parts/whole")).eTag())
          .endsWith("-3\"");
      assertThat(client.listMultipartUploads(list -> list.bucket(Seaweed.BUCKET)).uploads())
          .isEmpty();
    }
  }
}
