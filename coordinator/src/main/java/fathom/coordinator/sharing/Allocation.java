package fathom.coordinator.sharing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * Divides workers between jobs. A priority gets only what the higher ones cannot use. Within a
 * priority, each owner gets as many as any other, give or take one, unless its jobs want fewer. An
 * owner's part is divided between its jobs in the same way.
 *
 * <p>A worker that cannot be divided evenly stays where it is, and otherwise goes to the earlier
 * claim. So dividing again moves nothing.
 */
final class Allocation {
  /**
   * What one job asks for.
   *
   * @param most how many workers it can use
   * @param held how many it has now
   */
  record Claim(String job, String owner, int priority, int most, int held) {}

  private Allocation() {}

  /** Returns each job's number of workers. */
  static Map<String, Integer> divide(int workers, List<Claim> claims) {
    Map<Integer, List<Claim>> byPriority = new TreeMap<>(Comparator.reverseOrder());
    claims.forEach(it -> byPriority.computeIfAbsent(it.priority(), p -> new ArrayList<>()).add(it));
    Map<String, Integer> shares = new HashMap<>();
    int left = workers;
    for (List<Claim> equals : byPriority.values()) {
      left -= divideBetweenOwners(left, equals, shares);
    }
    return shares;
  }

  /** Adds the shares of one priority, and returns their sum. */
  private static int divideBetweenOwners(
      int workers, List<Claim> claims, Map<String, Integer> shares) {
    List<List<Claim>> groups =
        List.copyOf(
            claims.stream()
                .collect(groupingBy(Claim::owner, LinkedHashMap::new, toList()))
                .values());
    int[] parts = deal(workers, groups);
    for (int i = 0; i < parts.length; i++) {
      List<Claim> jobs = groups.get(i);
      int[] own = deal(parts[i], jobs.stream().map(List::of).toList());
      for (int j = 0; j < own.length; j++) {
        shares.put(jobs.get(j).job(), own[j]);
      }
    }
    return Arrays.stream(parts).sum();
  }

  /** Gives one worker after another to the group that has the fewest and can use more. */
  private static int[] deal(int workers, List<List<Claim>> groups) {
    long[] most = groups.stream().mapToLong(group -> sum(group, Claim::most)).toArray();
    long[] held =
        groups.stream()
            .mapToLong(group -> sum(group, it -> Math.min(it.held(), it.most())))
            .toArray();
    int[] parts = new int[groups.size()];
    Comparator<Integer> order =
        Comparator.<Integer>comparingInt(i -> parts[i])
            .thenComparing(i -> parts[i] >= held[i])
            .thenComparingInt(i -> i);
    var wanting = new PriorityQueue<>(order);
    IntStream.range(0, parts.length).filter(i -> most[i] > 0).forEach(wanting::add);
    for (int dealt = 0; dealt < workers && !wanting.isEmpty(); dealt++) {
      int next = wanting.remove();
      if (++parts[next] < most[next]) {
        wanting.add(next);
      }
    }
    return parts;
  }

  private static long sum(List<Claim> claims, ToLongFunction<Claim> value) {
    return claims.stream().mapToLong(value).sum();
  }
}
