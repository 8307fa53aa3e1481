package fathom.tla.cover;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.state.IntList;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class EdgeCoverTest {
  @Test
  void takesEveryEdgeInAsFewStepsAsAnExhaustiveSearch() {
    for (int seed = 0; seed < 400; seed++) {
      var random = new Random(seed);
      int nodes = 2 + random.nextInt(7);
      IntList tails = new IntList();
      IntList heads = new IntList();
      for (int edge = 0, edges = nodes + random.nextInt(5); edge < edges; edge++) {
        boolean isNew = edge + 1 < nodes;
        tails.add(random.nextInt(isNew ? edge + 1 : nodes));
        heads.add(isNew ? edge + 1 : 1 + random.nextInt(nodes - 1));
      }
      int least = leastLength(tails, heads);
      BitSet taken = new BitSet();
      int length = 0;
      for (int[] path : EdgeCover.of(nodes, tails, heads, least)) {
        int node = EdgeCover.ROOT;
        for (int edge : path) {
          assertThat(tails.items[edge]).as("seed %s", seed).isEqualTo(node);
          node = heads.items[edge];
          taken.set(edge);
          length++;
        }
      }
      assertThat(List.of(taken.cardinality(), length))
          .as("seed %s", seed)
          .containsExactly(tails.size, least);
      assertThat(EdgeCover.of(nodes, tails, heads, least - 1)).isNull();
    }
  }

  private record Walk(int node, int taken) {}

  private static int leastLength(IntList tails, IntList heads) {
    Set<Walk> seen = new HashSet<>();
    Deque<Walk> level = new ArrayDeque<>(List.of(new Walk(EdgeCover.ROOT, 0)));
    for (int length = 1; ; length++) {
      for (int left = level.size(); left > 0; left--) {
        Walk walk = level.remove();
        for (int edge = 0; edge < tails.size; edge++) {
          var next = new Walk(heads.items[edge], walk.taken() | 1 << edge);
          boolean isPossible =
              tails.items[edge] == walk.node() || tails.items[edge] == EdgeCover.ROOT;
          if (isPossible && next.taken() == (1 << tails.size) - 1) {
            return length;
          } else if (isPossible && seen.add(next)) {
            level.add(next);
          }
        }
      }
    }
  }
}
