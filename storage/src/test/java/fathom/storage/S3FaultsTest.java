package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The store on servers that break connections, or are only much like S3. */
@Timeout(120)
class S3FaultsTest {
  private final byte[] content = new byte[100_000];
  private MockS3 server;
  private Store store;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    server = new MockS3(dir, null);
    store = Stores.at(server.location());
    new Random(1).nextBytes(content);
  }

  @AfterEach
  void stop() {
    store.close();
    server.close();
  }

  @Test
  void aDownloadThatIsCutGoesOnFromWhereItWas() throws IOException {
    server.objects.put("file", content);
    server.cuts.addAll(List.of(30_000, 0, 1));
    try (InputStream in = store.read("file", 10, 80_000)) {
      assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(content, 10, 80_010));
    }
    assertThat(server.requests)
        .containsExactly(
            "GET bytes=10-80009",
            "GET bytes=30010-80009",
            "GET bytes=30010-80009",
            "GET bytes=30011-80009");
  }

  @Test
  void anyNumberOfCutsIsSurvivedWhileBytesCome() throws IOException {
    server.objects.put("file", content);
    new Random(2).ints(12, 1, 8000).forEach(server.cuts::add);
    assertThat(store.read("file")).isEqualTo(content);
    assertThat(server.requests).hasSize(13);
  }

  /** A fault of the file system would have the checkpoint refused as damaged. */
  @Test
  void aServerThatSendsNothingIsAFaultOfTheStoreAndNoShortFile() {
    server.objects.put("file", content);
    server.cuts.addAll(Collections.nCopies(100, 0));
    assertThatThrownBy(() -> store.read("file"))
        .isInstanceOf(IOException.class)
        .isNotInstanceOf(FileSystemException.class);
    assertThat(server.requests).hasSize(6);
  }

  @Test
  void twoFilesOfOneNameAreNotJoined() throws IOException {
    server.objects.put("file", content);
    server.cuts.add(100);
    try (InputStream in = store.read("file", 0, content.length)) {
      server.objects.put("file", new byte[content.length]);
      assertThatThrownBy(in::readAllBytes).hasMessage("file was replaced while it was being read");
    }
  }

  @Test
  void theStartOfAFileIsNotTakenForALaterStretch() throws IOException {
    server.objects.put("file", content);
    server.honoursRanges = false;
    assertThat(store.read("file")).isEqualTo(content);
    assertThatThrownBy(() -> store.read("file", 5, 5)).hasMessageContaining("'Range'");
  }

  @Test
  void anEmptyFileIsRead() throws IOException {
    server.objects.put("file", new byte[0]);
    assertThat(store.read("file")).isEmpty();
  }

  @Test
  void deletesAThousandFilesInOneRequest() throws IOException {
    store.delete(List.of());
    store.delete(files(2002));
    assertThat(server.objects).isEmpty();
    assertThat(server.requests).containsExactly("POST", "POST", "POST");
  }

  @Test
  void deletesOneByOneOnAServerThatKnowsNoBatches() throws IOException {
    server.deletesBatches = false;
    store.delete(files(3));
    assertThat(server.objects).isEmpty();
  }

  @Test
  void aFileThatStaysIsNamedThoughTheRequestSucceeds() {
    server.undeletable = "data/1";
    assertThatThrownBy(() -> store.delete(files(3)))
        .isInstanceOf(AccessDeniedException.class)
        .hasMessage("cannot delete data/1: Access Denied");
  }

  private List<String> files(int count) {
    List<String> names = IntStream.range(0, count).mapToObj(n -> "data/" + n).toList();
    names.forEach(name -> server.objects.put(name, new byte[0]));
    return names;
  }

  @Test
  void aBucketIsProbedOnceAndNothingIsLeftOfThat() throws IOException {
    assertThat(store.create("log/1", new byte[1])).isTrue();
    try (Store other = Stores.at(server.location() + "/other")) {
      assertThat(other.create("log/1", new byte[1])).isTrue();
    }
    assertThat(server.requests).containsExactly("PUT", "PUT", "DELETE", "PUT", "PUT");
    assertThat(server.objects).containsOnlyKeys("log/1", "other/log/1");
  }

  @ParameterizedTest
  @EnumSource(names = {"IGNORED", "NOT_IMPLEMENTED"})
  void aServerThatCannotFenceIsRefusedBeforeItReplacesAFile(MockS3.Conditions conditions) {
    server.conditions = conditions;
    server.objects.put("log/1", content);
    assertThatThrownBy(store::requireFencing).isInstanceOf(UnfencedStoreException.class);
    assertThatThrownBy(() -> store.create("log/1", new byte[1]))
        .isInstanceOf(UnfencedStoreException.class)
        .hasMessageContaining("If-None-Match");
    assertThat(server.objects).containsOnlyKeys("log/1").containsEntry("log/1", content);
  }
}
