package fathom.tla.parse;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.parse.config.ConfigParser;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** A damaged config is read, or gets an error that names a place in it, in bounded memory. */
class ConfigFuzzTest {
  private static final String MODULE =
      Specs.module(
          "M",
          """
          EXTENDS Naturals
          CONSTANTS N, Ids, Cost(_, _)
          VARIABLE x
          Few == 0..3
          Init == x = 0
          Next == x' = x
          Spec == Init /\\ [][Next]_x
          Inv == x \\in Nat
          """);

  private static final String VALID =
      """
      \\* A remark (* and another *)
      CONSTANTS N = -3 Ids = {a, "b", {1, TRUE}} Cost(1, a) = 5 Nat <- [Naturals]Few
      SPECIFICATION Spec (* nested (* remark *) *)
      INVARIANTS Inv CONSTRAINT Inv VIEW Few CHECK_DEADLOCK FALSE
      """;

  private static final List<String> PIECES =
      List.of(
          ("{ } ( ) [ ] , = <- ! \" \\ (* *) \\* - + 99999999999 -٣ ٣ ℕ ∈ 😀 \uFFFD \0 \t \n \r"
                  + " CONSTANT INIT NEXT SYMMETRY PROPERTY ALIAS _POSSIBLE x N Cost Inv Spec M TRUE")
              .split(" "));

  /** What reading may allocate for each character, garbage included. */
  private static final long BYTES_PER_CHARACTER = 1000;

  private static final long FIXED_BYTES = 4 << 20;

  @Test
  void damagedTextGetsAClearError() {
    int refused = 0;
    for (int seed = 0; seed < 10_000; seed++) {
      refused += isRefused(damaged(seed)) ? 1 : 0;
    }
    assertThat(refused).isBetween(2_000, 9_500);
  }

  @Test
  void longRunsOfOnePieceTakeBoundedMemory() {
    for (String start : List.of("", "CONSTANT N = ", "CONSTANT N = {1", "INVARIANT ")) {
      for (String piece :
          List.of("{", "(*", "\"", "9", "a", "a!", ",1", "a ", "=", "\t", "N = 1 ")) {
        isRefused(start + piece.repeat(50_000));
      }
    }
  }

  @Test
  void whatParsesIsAppliedOrGetsAClearError() {
    ReusedParser parser = ReusedParser.isolated();
    int applied = 0;
    for (int seed = 0; seed < 1_000; seed++) {
      String config = damaged(seed);
      try {
        parser.parse(new Sources("M", Map.of("M", MODULE), "M.cfg", config, List.of(), List.of()));
        applied++;
      } catch (SpecException e) {
        assertClear(e, config);
      }
    }
    assertThat(applied).isPositive();
  }

  private static boolean isRefused(String config) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    SpecException fault = null;
    try {
      ConfigParser.parse("M.cfg", config);
    } catch (SpecException e) {
      fault = e;
    }
    assertThat(threads.getCurrentThreadAllocatedBytes() - before)
        .isLessThan(FIXED_BYTES + BYTES_PER_CHARACTER * config.length());
    if (fault != null) {
      assertClear(fault, config);
      assertThat(fault.problem().place().line()).isBetween(1, config.split("\n", -1).length);
    }
    return fault != null;
  }

  private static void assertClear(SpecException fault, String config) {
    String shown = config.substring(0, Math.min(config.length(), 300));
    assertThat(fault.outcome()).as(shown).isIn(Outcome.CONFIG_ERROR, Outcome.UNSUPPORTED);
    assertThat(fault.problem().message())
        .as(shown)
        .doesNotContain("Exception", "null")
        .hasSizeBetween(10, 500);
  }

  private static String damaged(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder(VALID);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(text.length() + 1);
      int end = Math.min(text.length(), at + random.nextInt(12));
      String piece = PIECES.get(random.nextInt(PIECES.size()));
      switch (random.nextInt(6)) {
        case 0 -> text.delete(at, end);
        case 1 -> text.insert(at, text.substring(at, end));
        case 2 -> text.setLength(at);
        case 3 -> text.insert(at, (char) random.nextInt(random.nextBoolean() ? 128 : 0x10000));
        case 4 -> text.insert(at, " " + piece + " ");
        default -> text.replace(at, end, piece);
      }
    }
    return text.toString();
  }
}
