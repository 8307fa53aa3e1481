package fathom.tla.compile;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Guards and recursion in temporal formulas. */
class TemporalFormulasTest {
  /** x counts from 0 to 3 and stays there. */
  private static final String COUNTER =
      """
      EXTENDS Naturals, Sequences
      VARIABLE x
      Next == x < 3 /\\ x' = x + 1
      Spec == x = 0 /\\ [][Next]_x /\\ WF_x(Next)
      RECURSIVE InOrder(_, _), Each(_), Nest(_, _), Even(_), Odd(_), Forever(_), Upto(_), Steps(_)
      InOrder(v, s) == CASE s = <<>> -> TRUE [] OTHER -> <>(v = Head(s) /\\ InOrder(v, Tail(s)))
      Each(S) == S = {} \\/ \\E n \\in S : <>(x = n) /\\ Each(S \\ {n})
      Nest(n, P) == IF n = 0 THEN <>P ELSE Nest(n - 1, P /\\ x # n - 1)
      Even(n) == n = 0 \\/ (<>(x = n) /\\ Odd(n - 1))
      Odd(n) == <>(x = n) /\\ Even(n - 1)
      Forever(n) == <>(x < n) /\\ Forever(n + 1) /\\ Forever(n + 2)
      Upto(n) == x = n \\/ <>Upto(n)
      Steps(n) == n > 0 => WF_x(x = n - 1 /\\ Next) /\\ Steps(n - 1)
      Prop == %s
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          [](x = 0 \\/ 6 \\div x # 3 \\/ <>(x = 3))                      ; 4 distinct
          [](x # 0 => (6 \\div x = 3 => [](x = 2)))                      ; LIVENESS
          [](IF x = 0 THEN <>(x = 1) ELSE 6 \\div x > 1 /\\ <>(x = 3))   ; 4 distinct
          []((x # 0 /\\ <>(x = 3)) => (6 \\div x > 1 /\\ <>(x = 3)))     ; 4 distinct
          6 \\div (1 - x) = 6 => <>(x = 3)                               ; 4 distinct
          x # 0 ~> 6 \\div x = 2                                         ; 4 distinct
          [](x # 0 => [](6 \\div x > 1))                                 ; 4 distinct
          x = 1 => <>(6 \\div x = 7)                                     ; 4 distinct
          x # 0 ~> 6 \\div x = 7                                         ; LIVENESS
          x # 0 ~> 6 \\div (3 - x) = 7                                   ; PROPERTY_ERROR
          [](x # 1 => (6 \\div x = 3 => <>(x = 3)))                      ; PROPERTY_ERROR
          6 \\div x = 6 => <>(x = 3)                                     ; PROPERTY_ERROR
          """)
  void anAtomNeedsAValueOnlyWhereItsGuardsHold(String property, String expected) {
    assertThat(check(property)).startsWith(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          InOrder(x, <<1, 2, 3>>)              ; 4 distinct
          InOrder(x, <<1, 3, 2>>)              ; LIVENESS
          \\A d \\in 0..1 : InOrder(x + d, <<1, 3>>) ; 4 distinct
          Each(1..3)                           ; 4 distinct
          Each({1, 4})                         ; LIVENESS
          Nest(3, x < 9)                       ; 4 distinct
          Nest(4, x < 9)                       ; LIVENESS
          Even(2) /\\ Steps(3)                 ; 4 distinct
          Even(4)                              ; LIVENESS
          Even(1 \\div 0)                      ; PROPERTY_ERROR
          Forever(1)                           ; UNSUPPORTED: the temporal formula Forever still
          Upto(3)                              ; UNSUPPORTED: the temporal formula Upto still
          """)
  void unfoldsARecursiveOperator(String property, String expected) {
    assertThat(check(property)).startsWith(expected);
  }

  private String check(String property) {
    return new Checks(folder)
        .summary(
            COUNTER.formatted(property), "SPECIFICATION Spec PROPERTY Prop CHECK_DEADLOCK FALSE");
  }
}
