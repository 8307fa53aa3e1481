package fathom.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;

/** Waits for what another thread or process does. */
final class Await {
  /** Only ends a test that hangs. */
  private static final long GIVE_UP_SECONDS = 180;

  private Await() {}

  static void until(BooleanSupplier condition) throws InterruptedException {
    for (long tries = GIVE_UP_SECONDS * 20; !condition.getAsBoolean(); tries--) {
      assertThat(tries).as("tries left").isPositive();
      Thread.sleep(50);
    }
  }
}
