package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Specs far past the JVM's limits on a method, and those that invite exponential work. */
class SizeTest {
  private static final String CYCLE = "Next == x' = (x + 1) % 3\n";

  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void thousandsOfDisjunctsInsideOneAction() {
    String arms = repeat(2000, "(x = # /\\ x' = $ % 3)", " \\/ ");
    assertThat(summary("Next == x >= 0 /\\ (" + arms + ")\nInv == TRUE"))
        .isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void thousandsOfConjuncts() {
    String tests = repeat(2000, " /\\ x' + 1 > -#", "\n");
    assertThat(summary("Next ==\n /\\ x' = (x + 1) % 3\n" + tests + "\nInv == TRUE"))
        .isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void thousandsOfElementsAndFields() {
    String elements = repeat(5000, "x + #", ", ");
    String fields = repeat(3000, "f# |-> x + #", ", ");
    assertThat(
            summary(
                CYCLE
                    + "Inv == 4999 \\in {"
                    + elements
                    + "} /\\ ["
                    + fields
                    + "].f2999 = x + 2999"))
        .isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void actionsThatEachUseTheOneBeforeTwice() {
    String actions = repeat(40, "A$ == IF x = # THEN A# ELSE A# /\\ TRUE", "\n");
    assertThat(summary("A0 == x' = (x + 1) % 3\n" + actions + "\nNext == A40\nInv == TRUE"))
        .isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void manyOperatorsThatRecurseThroughEachOther() {
    String names = repeat(41, "F#(_)", ", ");
    String bodies =
        repeat(40, "F#(n) == IF n = 0 THEN x ELSE F$(n - 1) + F$(n - 1) + F0(n - 1)", "\n");
    String operators = "RECURSIVE " + names + "\n" + bodies + "\nF40(n) == F0(n)\n";
    assertThat(summary(CYCLE + operators + "Inv == F0(2) = 9 * x"))
        .isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void deepRecursion() {
    String rest =
        """
        RECURSIVE Sum(_)
        Sum(n) == IF n = 0 THEN x ELSE 1 + Sum(n - 1)
        sum[n \\in Nat] == IF n = 0 THEN x ELSE 1 + sum[n - 1]
        Inv == Sum(50000) = sum[20000] + 30000
        """;
    assertThat(summary(CYCLE + rest)).isEqualTo("3 distinct, 4 generated");
  }

  @Test
  void hundredsOfVariables() {
    String spec =
        "VARIABLES %s\nInit == %s\nNext == %s"
            .formatted(
                repeat(400, "v#", ", "),
                repeat(400, "v# = 0", " /\\ "),
                repeat(400, "(v#' = 1 \\/ FALSE)", " /\\ "));
    assertThat(checks.summary(spec, "INIT Init NEXT Next")).isEqualTo("2 distinct, 3 generated");
  }

  private String summary(String rest) {
    String spec = "EXTENDS Integers\nVARIABLE x\nInit == x = 0\n" + rest;
    return checks.summary(spec, "INIT Init NEXT Next INVARIANT Inv");
  }

  /** Fills a pattern with each index for {@code #}, and the one after it for {@code $}. */
  private static String repeat(int count, String pattern, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("#", "" + i).replace("$", "" + (i + 1)))
        .collect(Collectors.joining(separator));
  }
}
