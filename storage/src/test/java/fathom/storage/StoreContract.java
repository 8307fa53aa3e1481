package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** What the protocol relies on in any store. */
abstract class StoreContract {
  /** The location of a new store, beside the others. */
  abstract String locationOf(String name);

  /** The races run side by side, since a server may make each loser wait for a second. */
  @Test
  void exactlyOneOfSeveralWritersCreatesAFile() throws Exception {
    int files = 10;
    int rivals = 4;
    ExecutorService threads = Executors.newFixedThreadPool(files * rivals);
    try (Store store = Stores.at(locationOf("race"))) {
      List<Callable<Boolean>> writers = new ArrayList<>();
      for (int file = 0; file < files; file++) {
        String name = "log/" + file;
        var start = new CyclicBarrier(rivals);
        for (byte writer = 0; writer < rivals; writer++) {
          byte[] content = {writer};
          writers.add(
              () -> {
                start.await();
                return store.create(name, content);
              });
        }
      }
      List<Future<Boolean>> answers = threads.invokeAll(writers);
      for (int file = 0; file < files; file++) {
        List<Boolean> created = new ArrayList<>();
        for (Future<Boolean> answer : answers.subList(file * rivals, (file + 1) * rivals)) {
          created.add(answer.get());
        }
        assertThat(created).containsOnlyOnce(true);
        assertThat(store.read("log/" + file)).containsExactly(created.indexOf(true));
      }
      assertThat(store.list("log")).hasSize(files);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void readsAnyStretchOfALargeFile() throws IOException {
    byte[] content = new byte[11 << 20];
    new Random(1).nextBytes(content);
    try (Store store = Stores.at(locationOf("large"))) {
      try (Store.Upload upload = store.upload("data/file")) {
        upload.write(ByteBuffer.wrap(content, 0, 1000));
        upload.write(ByteBuffer.wrap(content, 1000, content.length - 1000));
        upload.finish();
      }
      assertThat(Arrays.mismatch(store.read("data/file"), content)).isEqualTo(-1);
      int from = (5 << 20) - 3;
      try (InputStream in = store.read("data/file", from, 7)) {
        assertThat(in.readNBytes(7)).isEqualTo(Arrays.copyOfRange(content, from, from + 7));
      }
      try (InputStream in = store.read("data/file", content.length + 1L, 7)) {
        assertThat(in.readNBytes(7)).isEmpty();
      }
    }
  }

  @Test
  void aFileThatIsGivenUpOrDeletedIsNotThereAndANeighbourIsNotTouched() throws IOException {
    try (Store store = Stores.at(locationOf("job"));
        Store neighbour = Stores.at(locationOf("job2"))) {
      neighbour.create("log/1", new byte[1]);
      store.create("log/1", new byte[1]);
      try (Store.Upload upload = store.upload("data/1")) {
        upload.write(ByteBuffer.allocate(10));
      }
      assertThat(store.list("")).containsExactly("log/1");

      store.delete(List.of("log/1", "log/2"));

      assertThat(store.list("log")).isEmpty();
      assertThatThrownBy(() -> store.read("log/1")).isInstanceOf(NoSuchFileException.class);
      assertThatThrownBy(() -> store.read("data/1", 0, 1)).isInstanceOf(NoSuchFileException.class);
      assertThat(neighbour.list("")).containsExactly("log/1");
    }
  }
}
