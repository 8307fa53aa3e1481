package fathom.report.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import fathom.protocol.Recovery;
import fathom.protocol.api.ProgressSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ScreenTest {
  private static ProgressSnapshot snapshot(int workers, int depth, String text) {
    return snapshot(workers, depth, text, null);
  }

  private static ProgressSnapshot snapshot(
      int workers, int depth, String text, ProgressSnapshot.Cycles cycles) {
    return new ProgressSnapshot(
        depth,
        1_234_567,
        10_001_000,
        45_600,
        3725,
        2_000_000,
        LongStream.rangeClosed(1, depth).boxed().toList(),
        1,
        new ProgressSnapshot.Estimate(
            new ProgressSnapshot.Range(2_000_000, 5_000_000), new ProgressSnapshot.Range(61, 600)),
        cycles,
        Collections.nCopies(workers, new ProgressSnapshot.Worker(text, 617_283, 1000, 1 << 30, 0)),
        List.of(),
        List.of(new Recovery(7, text)),
        null);
  }

  @Test
  void aLookForCyclesTakesThePlaceOfTheEstimate() {
    var look = new ProgressSnapshot.Cycles("narrowing", 900, "Saved", 2, 3, 40, 700);
    assertThat(new ProgressScreen("M", null, snapshot(2, 4, "w", look)).line())
        .endsWith(
            "cycles among 900 states  Saved (case 2 of 3)  40 candidates left  700 edges taken")
        .doesNotContain("time left");
  }

  @Test
  void showsTheCountsTheEstimateTheLevelsAndEachWorker() {
    assertThat(new ProgressScreen("M", null, snapshot(2, 4, "w")).fit(new Terminal(14, 70, false)))
        .containsExactly(
            "M",
            "Recovery 1, from depth 7: w",
            "1:02:05  depth 4  1,234,567 distinct  10,001,000 generated",
            "45.6k in frontier  2.0M generated/s",
            "total 2.0M to 5.0M  time left 0:01:01 to 0:10:00",
            "",
            "     4 │      ▄▄▄███",
            "       │▄▄▄█████████",
            " depth  1          4",
            "",
            "worker   share  generated/s      memory        disk",
            "w        50.0%         1.0k     1.0 GiB         0 B",
            "w        50.0%         1.0k     1.0 GiB         0 B");
  }

  @Property(tries = 300, seed = "1")
  void fitsAnyTerminalAndLetsNoTextSteerIt(
      @ForAll @IntRange(min = 2, max = 60) int rows,
      @ForAll @IntRange(min = 1, max = 200) int columns,
      @ForAll @IntRange(max = 80) int workers,
      @ForAll @IntRange(max = 500) int depth,
      @ForAll @CharRange(to = 0xA0) String text) {
    var screen = new ProgressScreen(text, text, snapshot(workers, depth, text));
    assertThat(screen.fit(new Terminal(rows, columns, false)))
        .hasSizeLessThan(rows)
        .allMatch(
            line -> line.length() <= columns && line.chars().noneMatch(Character::isISOControl));
    assertThat(screen.report(true)).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
  }

  @Test
  void aLogGetsEachNoticeOnceAndTheCountsEverMoreRarely() {
    var bytes = new ByteArrayOutputStream();
    var stream = new PrintStream(bytes, true, UTF_8);
    var clock = new AtomicLong();
    var display = new ProgressDisplay(new Console(stream, stream, false), true, clock::get);
    for (int second = 0; second < 3600; second++) {
      clock.set(TimeUnit.SECONDS.toNanos(second));
      display.show(new ProgressScreen("M", second > 9 ? "held" : null, snapshot(1, 4, "w")));
    }
    List<String> lines = bytes.toString(UTF_8).lines().toList();
    assertThat(lines).containsOnlyOnce("M", "held").hasSizeBetween(60, 80);
    assertThat(lines.get(2)).startsWith("1:02:05  depth 4").endsWith("0:10:00");
  }

  @Test
  void theLiveScreenMakesWayForOtherOutput() {
    var bytes = new ByteArrayOutputStream();
    var stream = new PrintStream(bytes, true, UTF_8);
    var console = new Console(stream, stream, true);
    console.draw(List.of("one", "1"));
    console.print("hello");
    console.draw(List.of("two"));
    console.end("done\n");
    console.draw(List.of("late"));
    assertThat(bytes.toString(UTF_8).replaceAll("\\e\\[\\?7[hl]|\r", "").replace("\u001b", "^"))
        .isEqualTo("^[Jone\n1\n^[2A^[Jhello\n^[Jtwo\n^[1A^[Jdone\n");
  }
}
