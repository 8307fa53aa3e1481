package fathom.coordinator.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class JobClockTest {
  @Test
  void leavesOutTheTimeForWhichItIsStopped() {
    var real = new AtomicLong(5);
    var clock = new JobClock(real::get);
    for (long expected = 5; expected < 8; expected++) {
      for (int i = 0; i < 2; i++) {
        clock.setStopped(true);
        real.addAndGet(100);
        assertThat(clock.getAsLong()).isEqualTo(expected);
      }
      clock.setStopped(false);
      real.incrementAndGet();
      clock.setStopped(false);
      assertThat(clock.getAsLong()).isEqualTo(expected + 1);
    }
  }
}
