package fathom.coordinator.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.protocol.checkpoint.Sections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final Sections EMPTY = new Sections(Map.of());

  @Test
  void aFourthWorkerTakesAQuarterOfTheShardsAndNoOtherMoves() {
    Placement three = next(Placement.NONE, EMPTY, "a", "b", "c");
    Placement four = next(three, EMPTY, "a", "b", "c", "d");

    assertThat(IntStream.range(0, 256).filter(shard -> hasMoved(three, four, shard)))
        .hasSize(64)
        .allMatch(shard -> owner(four, shard).equals("d"));
  }

  @Test
  void everyChangeMovesTheLeastThatKeepsTheSharesEven() {
    var random = new Random(1);
    Placement before = next(Placement.NONE, EMPTY, "w0");
    for (int change = 0; change < 300; change++) {
      String[] names =
          IntStream.range(0, 70)
              .filter(i -> i == 69 || random.nextInt(4) > 0)
              .limit(1 + random.nextInt(50))
              .mapToObj(i -> "w" + i)
              .toArray(String[]::new);
      Placement old = before;
      Placement after = next(old, EMPTY, names);

      // Each may keep an equal share, and as many as there are shards left over may keep one more.
      int share = 256 / names.length;
      long mostKept =
          Stream.of(names).mapToLong(name -> Math.min(share, count(old, name))).sum()
              + Math.min(
                  256 % names.length,
                  Stream.of(names).filter(name -> count(old, name) > share).count());
      assertThat(after.workers()).containsExactlyInAnyOrder(names);
      assertThat(names)
          .allMatch(name -> count(after, name) == share || count(after, name) == share + 1);
      assertThat(IntStream.range(0, 256).filter(shard -> !hasMoved(old, after, shard)).count())
          .isEqualTo(mostKept);
      before = after;
    }
  }

  @Test
  void aReplacementTakesThePlaceOfTheWorkerThatIsGone() {
    Map<String, List<SectionPart>> parts = new TreeMap<>();
    parts.put(Sections.FRONTIER, parts(30, SectionPart.ANY));
    parts.put("previous", parts(30, SectionPart.ANY));
    parts.put(Sections.EDGES, parts(30, 0));
    parts.put(
        "kept",
        IntStream.range(0, 3).mapToObj(i -> SectionPart.ofWorker(i, 1, extent(i))).toList());
    Placement before = next(Placement.NONE, new Sections(parts), "a", "b", "c");
    Placement after = next(before, new Sections(parts), "a", "c", "d");

    assertThat(after.workers()).containsExactly("a", "d", "c");
    assertThat(after.shards().owners()).isEqualTo(before.shards().owners());
    assertThat(after.shares()).isEqualTo(before.shares());
  }

  @Test
  void aJoinerGetsItsShareOfTheFrontierAndTheCandidatesOfItsShardsButNoEdges() {
    var ofFirst = SectionPart.ofShards(List.of(0, 86), 1, extent(0));
    var ofLast = SectionPart.ofShards(List.of(0, 255), 1, extent(1));
    var all =
        new Sections(
            Map.of(
                Sections.FRONTIER,
                parts(60, SectionPart.ANY),
                Sections.EDGES,
                parts(30, 0),
                "candidates",
                List.of(ofFirst, ofLast)));
    Placement after = next(next(Placement.NONE, all, "a", "b", "c"), all, "a", "b", "c", "d");

    assertThat(after.shares()).allMatch(share -> share.of(Sections.FRONTIER).size() == 15);
    assertThat(after.shares().get(3).of("candidates")).containsExactly(ofLast);
    assertThat(after.shares().get(3).of(Sections.EDGES)).isEmpty();
    for (String section : List.of(Sections.FRONTIER, Sections.EDGES)) {
      assertThat(after.shares().stream().flatMap(share -> share.of(section).stream()))
          .containsExactlyInAnyOrderElementsOf(all.of(section));
    }
  }

  private static Placement next(Placement before, Sections sections, String... names) {
    Map<String, String> addresses = new LinkedHashMap<>();
    Stream.of(names).forEach(name -> addresses.put(name, name + ":1"));
    return before.next(addresses, 256, sections);
  }

  private static List<SectionPart> parts(int count, int shard) {
    return IntStream.range(0, count)
        .mapToObj(i -> new SectionPart(shard, shard, 1, extent(i)))
        .toList();
  }

  private static List<Extent> extent(int number) {
    return List.of(new Extent("file", 100L * number, 100));
  }

  private static String owner(Placement placement, int shard) {
    return placement.workers().get(placement.shards().owners()[shard]);
  }

  private static boolean hasMoved(Placement before, Placement after, int shard) {
    return !owner(before, shard).equals(owner(after, shard));
  }

  private static long count(Placement placement, String name) {
    return IntStream.range(0, 256).filter(shard -> owner(placement, shard).equals(name)).count();
  }
}
