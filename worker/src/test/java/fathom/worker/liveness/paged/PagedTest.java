package fathom.worker.liveness.paged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.worker.resource.FailureLatch;
import fathom.worker.resource.SearchThreads;
import fathom.worker.resource.WorkDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every cache here has only its four least pages. */
class PagedTest {
  private static final int LENGTH = 20_000;

  @TempDir Path dir;

  @Test
  void arraysKeepTheirContentThroughEvictionAndReuse() {
    var random = new Random(1);
    var directory = new WorkDirectory(dir, false);
    try (directory;
        var cache = new PageCache(0, directory, new FailureLatch())) {
      LongArray[] arrays = {new LongArray(cache), new LongArray(cache)};
      long[][] plain = new long[2][LENGTH];
      for (int step = 0; step < 20_000; step++) {
        int which = random.nextInt(2);
        int index = random.nextInt(LENGTH);
        assertThat(arrays[which].get(index)).isEqualTo(plain[which][index]);
        if (random.nextInt(5000) == 0) {
          arrays[which].close();
          plain[which] = new long[LENGTH];
        } else if (random.nextBoolean()) {
          plain[which][index] = random.nextLong();
          arrays[which].set(index, plain[which][index]);
        }
      }
      assertThat(directory.peakBytes()).isBetween(8L * LENGTH, 3 * 8L * LENGTH);
    }
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aDamagedPageIsNotHandedOut() throws Exception {
    var directory = new WorkDirectory(dir, false);
    try (var cache = new PageCache(0, directory, new FailureLatch())) {
      var array = new LongArray(cache);
      LongStream.range(0, LENGTH).forEach(index -> array.set(index, index));
      Path file = directory.path().resolve("0.pages");
      Files.write(file, new byte[(int) Files.size(file)]);

      assertThatThrownBy(() -> array.get(5)).hasMessageContaining("is damaged");
    }
  }

  @Test
  void aSetAgreesWithAPlainOne() {
    var random = new Random(2);
    try (var cache = new PageCache(0, new WorkDirectory(dir, false), new FailureLatch())) {
      var set = new LongSet(cache, 1_000_200, 9);
      var plain = new TreeSet<Long>();
      for (int step = 0; step < 1500; step++) {
        long from = random.nextInt(1_000_000);
        long next = Objects.requireNonNullElse(plain.ceiling(from), -1L);
        assertThat(set.next(from)).isEqualTo(next);
        if (step % 50 == 0) {
          long to = from + random.nextInt(200);
          set.addRange(from, to);
          LongStream.range(from, to).forEach(plain::add);
        } else if (random.nextBoolean() && plain.remove(next)) {
          set.remove(next);
        } else {
          assertThat(set.add(from)).isEqualTo(plain.add(from));
        }
        assertThat(set.count()).isEqualTo(plain.size());
      }
    }
  }

  @Test
  void threadsLoseNoUpdateAndTakeEachMemberOnceWhilePagesAreEvicted() {
    var failures = new FailureLatch();
    try (var cache = new PageCache(0, new WorkDirectory(dir, false), failures);
        var threads = new SearchThreads(4, failures)) {
      var visits = new LongArray(cache);
      var reached = new LongSet(cache, LENGTH, 6);
      var pending = new LongSet(cache, LENGTH, 6);
      LongConsumer visit =
          member -> {
            visits.getAndAdd(member, 1);
            visits.setRelease(LENGTH, visits.lock(LENGTH) + member);
            for (long next = member + 1; next < Math.min(LENGTH, member + 200); next += 66) {
              if (reached.add(next)) {
                pending.add(next);
              }
            }
          };
      pending.add(0);
      while (pending.markedChunks() > 0) {
        threads.run(4, thread -> drain(pending, cache, visit));
      }
      assertThat(LongStream.range(0, LENGTH).map(visits::get)).containsOnly(1L);
      assertThat(visits.get(LENGTH)).isEqualTo(LongStream.range(0, LENGTH).sum());
    }
  }

  private static void drain(LongSet set, PageCache cache, LongConsumer visit) {
    cache.enter();
    try {
      for (long chunk = set.claim(); chunk >= 0; chunk = set.claim()) {
        for (long bits = set.takeWord(set.firstOf(chunk)); bits != 0; bits &= bits - 1) {
          visit.accept(set.firstOf(chunk) + Long.numberOfTrailingZeros(bits));
        }
      }
    } finally {
      cache.leave();
    }
  }
}
