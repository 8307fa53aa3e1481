package fathom.coordinator.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LoadBalanceTest {
  private static final long SECOND_NANOS = 1_000_000_000;

  private final LoadBalance balance = new LoadBalance(2, 1000, 10);

  @Test
  void nothingMovesWhileEveryWorkerHasWork() {
    balance.measure(0, 1000, SECOND_NANOS);
    balance.measure(1, 1000, SECOND_NANOS);
    long[] remaining = {90_000, 2000};
    assertThat(balance.transfers(remaining)).isEmpty();
    assertThat(balance.sliceMillis(remaining)).isEqualTo(1000);
  }

  @Test
  void aWorkerThatRunsDryBorrowsLittleMoreThanASlice() {
    balance.measure(0, 1000, SECOND_NANOS);
    balance.measure(1, 1000, SECOND_NANOS);
    assertThat(balance.transfers(new long[] {90_000, 100}).get(0)).containsExactly(0, 1400);
  }

  @Test
  void theEndOfALevelIsSharedByPaceInAShorterSlice() {
    balance.measure(0, 500, SECOND_NANOS / 2);
    balance.measure(1, 3000, SECOND_NANOS);
    long[] remaining = {2000, 0};
    assertThat(balance.transfers(remaining).get(0)).containsExactly(0, 1500);
    assertThat(balance.sliceMillis(remaining)).isEqualTo(375);
  }

  @Test
  void aFewStatesAreNotWorthALoan() {
    assertThat(balance.transfers(new long[] {15, 0})).isEmpty();
  }

  @Test
  void someIdleWorkersBorrowWhereEvenSharesWouldBeTooSmall() {
    var transfers = new LoadBalance(5, 1000, 10).transfers(new long[] {35, 0, 0, 0, 0});
    assertThat(transfers.get(0)).containsExactly(0, 10, 10, 0, 0);
  }

  @Test
  void noWorkerLendsMoreThanItHasOrBothLendsAndBorrows() {
    var random = new Random(1);
    int lenders = 0;
    for (int round = 0; round < 2000; round++) {
      int workers = 2 + random.nextInt(8);
      var many = new LoadBalance(workers, random.nextInt(3) * 500L, 1 + random.nextInt(20));
      for (int worker = random.nextInt(2); worker < workers; worker++) {
        many.measure(worker, random.nextInt(2000), random.nextLong(SECOND_NANOS));
      }
      long[] remaining = random.longs(workers, -2000, 5000).map(n -> Math.max(0, n)).toArray();
      var transfers = many.transfers(remaining);
      transfers.forEach(
          (sender, states) -> {
            assertThat(Arrays.stream(states).sum()).isBetween(1L, remaining[sender]);
            assertThat(transfers.values()).allMatch(other -> other[sender] == 0);
          });
      lenders += transfers.size();
    }
    assertThat(lenders).isGreaterThan(1000);
  }
}
