package fathom.report.profile;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Profile;
import fathom.model.sketch.DistinctValues;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ValueGrowthTest {
  private static final int DEPTH = 30;

  /** A part that gets so many new values, and is one larger, at every so many levels up to one. */
  private static Profile.Part part(String name, String parent, int values, int every, int last) {
    var random = new SplittableRandom(1);
    var collector = new DistinctValues.Collector();
    List<Profile.Peak> peaks = new ArrayList<>();
    for (int depth = 1; depth <= last; depth += every) {
      for (int i = 0; i < values; i++) {
        collector.add(random.nextLong(), depth);
      }
      peaks.add(new Profile.Peak(depth, Profile.Measure.SIZE, peaks.size()));
    }
    return new Profile.Part(name, parent, collector.take(), peaks);
  }

  private static List<String> ranking(boolean isWhole) {
    List<Profile.Part> parts =
        List.of(
            part("levelledOff", "", 100, 1, 20),
            part("subset", "", 50, 1, DEPTH),
            part("subset{*}", "subset", 40, 1, 2),
            part("slowHistory", "", 1, 7, 22),
            part("server", "", 9, 1, 2),
            part("server.term", "server", 1, 1, DEPTH));
    return ValueGrowth.variables(new Profile(0, parts, 0, List.of(), List.of()), DEPTH, isWhole)
        .stream()
        .map(it -> it.name() + (it.seemsUnbounded() ? "!" : ""))
        .toList();
  }

  @Test
  void whatKeepsGrowingComesBeforeWhatHasMoreValues() {
    assertThat(ranking(false)).containsExactly("server!", "slowHistory!", "levelledOff", "subset");
  }

  @Test
  void aHistoryComesBeforeACounterWithMoreValues() {
    Profile.Part rising = part("counter", "", 9, 1, DEPTH);
    List<Profile.Peak> numbers =
        rising.peaks().stream()
            .map(it -> new Profile.Peak(it.depth(), Profile.Measure.NUMBER, it.amount()))
            .toList();
    List<Profile.Part> parts =
        List.of(
            new Profile.Part("counter", "", rising.values(), numbers),
            part("log", "", 1, 1, DEPTH));
    assertThat(ValueGrowth.variables(new Profile(0, parts, 0, List.of(), List.of()), DEPTH, false))
        .filteredOn(ValueGrowth::seemsUnbounded)
        .map(ValueGrowth::name)
        .containsExactly("log", "counter");
  }

  @Test
  void nothingInAWholeSpaceIsUnbounded() {
    assertThat(ranking(true)).containsExactly("levelledOff", "subset", "server", "slowHistory");
  }
}
