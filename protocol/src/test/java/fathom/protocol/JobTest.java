package fathom.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JobTest {
  @Test
  void theShardsFollowTheWorkersThatAreThereAndThoseThatAreAwaited() {
    assertThat(shards(List.of(), 1)).isEqualTo(256);
    assertThat(shards(List.of(2), 16)).isEqualTo(256);
    assertThat(shards(List.of(64, 64, 64), 1)).isEqualTo(1024);
    assertThat(shards(List.of(8, 16), 64)).isEqualTo(4096);
    assertThat(shards(List.of(), 64)).isEqualTo(4 * 64 * 64);
    assertThat(shards(List.of(Integer.MAX_VALUE), 256)).isEqualTo(16_384);
  }

  private static int shards(List<Integer> threads, int minWorkers) {
    return Job.shardsFor(Job.expectedThreads(threads, minWorkers));
  }
}
