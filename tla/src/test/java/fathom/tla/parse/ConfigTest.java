package fathom.tla.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.parse.config.ConfigParser;
import fathom.tla.parse.text.SourceText;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Spec.Named;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  private static final String BODY =
      """
      EXTENDS Naturals
      CONSTANT N
      VARIABLE x
      Init == x = 0
      Next == x' = x
      Spec == Init /\\ [][Next]_x
      Safe == x < N /\\ x # "text"
      Two(a, b) == a
      """;

  @Test
  void readsEveryKeyword() {
    Spec.Config config =
        Specs.parse(
                BODY,
                """
                CONSTANTS N = 1 \\* INIT Init
                SPECIFICATION (* a (* nested *) comment *) Spec
                INVARIANTS Safe Init INVARIANT Safe PROPERTIES Spec CONSTRAINT Safe
                ACTION_CONSTRAINTS Next POSTCONDITION Init SYMMETRY Safe VIEW Init ALIAS Next
                CHECK_DEADLOCK FALSE
                """)
            .config();
    assertThat(config.invariants()).extracting(Named::name).containsExactly("Safe", "Init", "Safe");
    assertThat(
            Arrays.asList(
                config.specification(),
                config.properties().get(0),
                config.constraints().get(0),
                config.actionConstraints().get(0),
                config.postconditions().get(0),
                config.symmetry(),
                config.view(),
                config.alias()))
        .extracting(Named::name)
        .containsExactly("Spec", "Spec", "Safe", "Next", "Init", "Safe", "Init", "Next");
    assertThat(config.checksDeadlock()).isFalse();
  }

  @Test
  void readsEveryFormOfValue() {
    Spec spec =
        Specs.parse(
            "CONSTANTS A, B, C, F(_), G(_), _++_\nD == 1\nPlus(a, b) == b",
            "CONSTANTS A={{-1,m},{},\"s\",TRUE} B<-D C<-A D=d F(1)=2 F(m)=3 G=4 ++<-Plus spare=spare");
    assertThat(Specs.overrides(spec))
        .isEqualTo(
            Map.of(
                "A", "SET(SET(-1,#m),SET,\"s\",TRUE)",
                "B", "#d",
                "C", "SET(SET(-1,#m),SET,\"s\",TRUE)",
                "D", "#d",
                "F", "CASE(AND(EQUAL(1,argument1)),2,AND(EQUAL(#m,argument1)),3,Invalid)",
                "G", "4",
                "++", "b"));
  }

  @Test
  void onlyAScopedOverrideReachesTheCopiesInInstances() {
    String root =
        "EXTENDS N\nI == INSTANCE N\nJ(p) == INSTANCE N\nNew == 7\nASSUME <<Op, I!Op, J(1)!Op>>";
    Map<String, String> modules =
        Map.of("M", Specs.module("M", root), "N", Specs.module("N", "CONSTANT C\nOp == C"));
    assertThat(Specs.overrides(Specs.parse(modules, "CONSTANT C = 1 Op <- New")))
        .isEqualTo(Map.of("C", "1", "Op", "7"));
    assertThat(Specs.overrides(Specs.parse(modules, "CONSTANT C = 1 Op <- [N] New")))
        .isEqualTo(Map.of("C", "1", "Op", "7", "I!Op", "[C<-C]New", "J!Op", "[C<-C]New"));
    assertThat(Specs.overrides(Specs.parse(modules, "CONSTANT C = 1 Op = 2 Op = [N] 3")))
        .isEqualTo(Map.of("C", "1", "Op", "2", "I!Op", "3", "J!Op", "3"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          SPECIFICATON Spec; 151 M.cfg:2:1 SPECIFICATON is not a keyword of a config. Did you mean SPECIFICATION?
          INVARIANT Safe CONSTRAIT Safe; 151 M.cfg:2:16 CONSTRAIT is neither a keyword nor defined in the spec. Did you mean CONSTRAINT?
          INVARIANT Saef; 151 M.cfg:2:11 INVARIANT names Saef, which the spec does not define. Did you mean Safe?
          INVARIANT Next; 76 M.cfg:2:11 The invariant Next is not a state predicate
          INVARIANT Two; 151 M.cfg:2:11 INVARIANT needs a definition without arguments
          Safe = FALSE INVARIANT Safe; 151 M.cfg:2:24 INVARIANT needs a formula
          SPECIFICATION Spec INIT Init; 151 M.cfg:2:25 A config has either SPECIFICATION
          INIT Init; 151 M.cfg:2:6 The config has INIT but no NEXT.
          INIT Init INIT Init; 151 M.cfg:2:11 INIT is given twice.
          INVARIANT Safe; 151 M.cfg:1:1 The config names no behavior.
          N <- Safe; 151 M.cfg:2:6 The constant N cannot be replaced by Safe
          Safe <- Two; 151 M.cfg:2:9 Safe takes no arguments, but Two takes 2
          Nope <- Safe; 151 M.cfg:2:1 The spec has no constant or definition Nope.
          Init <- Safe Safe <- Next; 151 M.cfg:2:9 Safe is itself replaced
          Init <- [Other] Safe; 151 M.cfg:2:10 The spec uses no module Other.
          N = 2147483648; 151 M.cfg:2:5 The number 2147483648 does not fit
          CHECK_DEADLOCK no; 151 M.cfg:2:16 Expected TRUE or FALSE
          (* INVARIANT Safe; 151 M.cfg:2:1 This comment is never closed.
          _PERIODIC Safe; 255 M.cfg:2:1 The config keyword _PERIODIC is not supported.
          """)
  void aBadConfigIsReportedWithItsPlace(String line, String expected) {
    assertThat(Specs.report(() -> Specs.parse(BODY, "CONSTANT N = 1\n" + line)))
        .startsWith(expected);
  }

  @Test
  void aConstantNeedsAValue() {
    assertThat(Specs.report(() -> Specs.parse(BODY, "SPECIFICATION Spec")))
        .isEqualTo("151 M.tla:3:10 The constant N is given no value in M.cfg.");
  }

  @Test
  void optionsTakeAnyExpressionAndLeaveTheOrderOfNames() {
    Spec spec = withOptions("N=[text |-> -1, new |-> old]", "x ≠ Len(<<\"z\">>)");
    assertThat(Specs.overrides(spec)).containsEntry("N", "RECORD(\"text\",-.(1),\"new\",#old)");
    Named added = spec.config().invariants().get(1);
    assertThat(added.name()).isEqualTo("x ≠ Len(<<\"z\">>)");
    assertThat(Specs.show(Specs.definition(added.expr()).body()))
        .isEqualTo("NOT_EQUAL(x,Len(TUPLE(\"z\")))");
    assertThat(spec.names()).containsExactly("old", "text", "new", "z");
  }

  @Test
  void aConstantOptionMayBringModelValues() {
    assertThat(Specs.overrides(withOptions("N={p, q}", "x # q"))).containsEntry("N", "SET(#p,#q)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          N; TRUE; 151 null --const needs NAME=EXPR
          K=1; TRUE; 151 --const K:1:1 The spec has no constant or definition K.
          N=1 + y; TRUE; 151 --const N:1:5 Unknown operator
          N=N + 1; TRUE; 151 --const N:1:1 The value of N depends on N itself.
          N=x; TRUE; 151 --const N:1:1 The constant N cannot be replaced by x
          N=1; x' = 1; 76 --invariant:1:1 The invariant x' = 1 is not a state predicate
          N=1; (x; 151 --invariant:1:1 Syntax error: the expression is not complete.
          N=1; TRUE ==== FALSE; 151 --invariant:1:1 Syntax error: this is more than one expression.
          """)
  void aBadOptionIsReportedByName(String constant, String invariant, String expected) {
    assertThat(Specs.report(() -> withOptions(constant, invariant))).startsWith(expected);
  }

  @Property(tries = 2000, seed = "1")
  void anyTextIsParsedOrRefusedWithAPlace(@ForAll("fragments") List<String> fragments) {
    String text = String.join("", fragments);
    SpecException fault =
        catchThrowableOfType(SpecException.class, () -> ConfigParser.parse("M.cfg", text));
    if (fault != null) {
      assertThat(fault.problem().place().line()).isBetween(1, SourceText.lines(text).size());
    }
  }

  @Provide
  Arbitrary<List<String>> fragments() {
    return Arbitraries.of(
            "CONSTANT ",
            "INIT ",
            "a",
            "1",
            "=",
            "<-",
            "{",
            "}",
            "(",
            ")",
            "[",
            "]",
            ",",
            "!",
            "\"",
            "\\",
            "*",
            "-",
            "\n",
            "é")
        .list()
        .ofMaxSize(12);
  }

  private static Spec withOptions(String constant, String invariant) {
    return FrontEnd.parse(
        new Sources(
            "M",
            Map.of("M", Specs.module("M", BODY)),
            "M.cfg",
            "CONSTANT N = old SPECIFICATION Spec INVARIANT Safe",
            List.of(constant),
            List.of(invariant)));
  }
}
