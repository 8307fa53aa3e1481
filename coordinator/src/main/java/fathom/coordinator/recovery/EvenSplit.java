package fathom.coordinator.recovery;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Divides items evenly among workers, and takes as few as possible from those that hold them. */
final class EvenSplit {
  /** The holder of an item that no worker has. */
  static final int NOBODY = -1;

  private EvenSplit() {}

  /**
   * Returns each item's worker. The numbers of items of two workers differ by at most one. What one
   * holder gives up goes to as few workers as can be, so that each reads from few others' files.
   */
  static int[] of(int[] holders, int workers) {
    int[] room = quotas(holders, workers);
    int[] chosen = holders.clone();
    List<Integer> moving = new ArrayList<>();
    for (int item = 0; item < holders.length; item++) {
      if (holders[item] != NOBODY && room[holders[item]] > 0) {
        room[holders[item]]--;
      } else {
        moving.add(item);
      }
    }
    moving.sort(Comparator.comparingInt(item -> holders[item]));
    int taker = 0;
    for (int item : moving) {
      while (room[taker] == 0) {
        taker++;
      }
      room[taker]--;
      chosen[item] = taker;
    }
    return chosen;
  }

  /** The items that are left over after an equal split go to those that hold the most. */
  private static int[] quotas(int[] holders, int workers) {
    int[] held = new int[workers];
    Arrays.stream(holders).filter(holder -> holder != NOBODY).forEach(holder -> held[holder]++);
    int[] quotas = new int[workers];
    Arrays.fill(quotas, holders.length / workers);
    IntStream.range(0, workers)
        .boxed()
        .sorted(Comparator.comparingInt(worker -> -held[worker]))
        .limit(holders.length % workers)
        .forEach(worker -> quotas[worker]++);
    return quotas;
  }
}
