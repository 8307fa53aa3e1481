package fathom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.BooleanSupplier;

/** Waits for what another thread or process does. */
public final class Await {
  /** Only ends a test that hangs. */
  private static final long GIVE_UP_SECONDS = 180;

  private Await() {}

  public static void until(BooleanSupplier condition) throws InterruptedException {
    for (long tries = GIVE_UP_SECONDS * 20; !condition.getAsBoolean(); tries--) {
      assertThat(tries).as("tries left").isPositive();
      Thread.sleep(50);
    }
  }
}
