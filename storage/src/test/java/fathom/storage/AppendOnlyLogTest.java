package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AppendOnlyLogTest {
  private static final AppendOnlyLog LOG = new AppendOnlyLog("log", 3, ".json");

  @TempDir Path dir;

  @Test
  void aWriterThatIsBehindCannotAppend() throws IOException {
    try (Store store = Stores.at(dir.toString())) {
      assertThat(LOG.append(store, 0, new byte[] {1})).isTrue();
      assertThat(LOG.append(store, 0, new byte[] {2})).isFalse();
      assertThat(store.read("log/001.json")).containsExactly(1);
    }
  }

  @Test
  void removesOnlyChosenEntriesAndDraftsUpToTheLast() throws IOException {
    try (Store store = Stores.at(dir.toString())) {
      for (String name :
          List.of(
              "001.json",
              "002.json",
              "002.json.a.draft",
              "003.json",
              "004.json.b.draft",
              "notes")) {
        store.create("log/" + name, new byte[1]);
      }
      assertThat(LOG.numbers(store)).containsExactly(1L, 2L, 3L);

      LOG.remove(store, 2, number -> number != 2);

      assertThat(store.list("log"))
          .containsExactly("log/002.json", "log/003.json", "log/004.json.b.draft", "log/notes");
    }
  }
}
