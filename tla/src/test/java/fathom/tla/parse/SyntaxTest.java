package fathom.tla.parse;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.Place;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.Unicode;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol.Declared;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyntaxTest {
  @Test
  void convertsEachConstruct() {
    Spec spec =
        Specs.parse(
            """
            CONSTANT S
            Ap(F(_, _)) == F(1, 2)
            Op == lbl :: <<1, 2>>
            ASSUME CASE S -> 1 [] OTHER -> 2
            ASSUME [S EXCEPT !.a[1, 2] = @]
            ASSUME \\E x, y \\in S, <<u, v>> \\in S : x
            ASSUME CHOOSE <<x, y>> : x
            ASSUME [a |-> S.b, c |-> S[1, 2]]
            ASSUME Ap(\\cup) /\\ Ap(LAMBDA p, q : q)
            ASSUME Op!lbl = Op!lbl!2
            ASSUME <<1.5, 2147483648, \\hFF, "a\\"b">>
            AXIOM FALSE
            """,
            "CONSTANT S = 1");
    assertThat(Specs.assumptions(spec))
        .containsExactly(
            "CASE(S,1,2)",
            "S[!(\"a\",TUPLE(1,2))At]",
            "EXISTS[x:S, y:S, <u v>:S]x",
            "CHOOSE[<x y>]x",
            "RECORD(\"a\",APPLY(S,\"b\"),\"c\",APPLY(S,TUPLE(1,2)))",
            "AND(Ap(&CUP(argument1,argument2)),Ap(&q))",
            "EQUAL(TUPLE(1,2),2)",
            "TUPLE(Invalid,Invalid,255,\"a\"b\")");
  }

  @Test
  void recursionRefersToTheSameSymbol() {
    Spec spec =
        Specs.parse(
            "RECURSIVE R(_)\nR(n) == R(n)\nf[n \\in {1}] == f[n]\nASSUME R(1)\nASSUME f", "");
    Definition operator = Specs.definition(spec.assumptions().get(0).expr());
    assertThat(Specs.definition(operator.body())).isSameAs(operator);
    var function =
        (Expr.RecursiveFunction) Specs.definition(spec.assumptions().get(1).expr()).body();
    var callee = (Expr.Apply) ((Expr.Builtin) function.body()).arguments().get(0);
    assertThat(callee.symbol()).isSameAs(function.self());
  }

  @Test
  void instancesKeepTheModuleOfTheTextAndShareTheirReplacements() {
    String inner = "EXTENDS Integers\nCONSTANT C\nA(y) == C\nASSUME Fact == C";
    String root =
        "I(x) == INSTANCE N WITH C <- x\nASSUME I(1)!A(2)\nASSUME I(1)!Fact\nASSUME LET J == INSTANCE N WITH C <- 3 IN J!A(1)";
    Spec spec =
        Specs.parse(Map.of("M", Specs.module("M", root), "N", Specs.module("N", inner)), "");
    Definition operator = Specs.definition(spec.assumptions().get(0).expr());
    Definition fact = Specs.definition(spec.assumptions().get(1).expr());
    assertThat(operator.parameters()).extracting(Declared::name).containsExactly("x", "y");
    assertThat(operator.module()).isEqualTo("N");
    assertThat(operator.isTopLevel()).isTrue();
    assertThat(Specs.show(operator.body())).isEqualTo("[C<-x]C");
    assertThat(((Expr.Substitution) fact.body()).replacements())
        .isSameAs(((Expr.Substitution) operator.body()).replacements());
    assertThat(((Expr.Let) spec.assumptions().get(2).expr()).definitions())
        .noneMatch(Definition::isTopLevel)
        .extracting(each -> each.module() + " " + each.name())
        .contains("N J!A", "N J!Fact", "Naturals J!\\leq", "Integers J!-.");
  }

  @Test
  void offersTheModulesThatTheJarLacks() {
    Spec spec =
        Specs.parse("EXTENDS TLCExt\nLOCAL INSTANCE Json\nASSUME ToJson(1)\nASSUME TLCNoOp(1)", "");
    assertThat(spec.assumptions())
        .extracting(named -> Specs.definition(named.expr()).module())
        .containsExactly("Json", "TLCExt");
  }

  @Test
  void namesRankByConfigThenIdentifiersThenLiteralsInEveryParse() {
    String body =
        "CONSTANT C\nASSUME <<\"late\", \"field\", \"later\", [other |-> 1, field |-> 2]>>";
    assertThat(Specs.parse(body, "CONSTANT C = {zz, \"later\"}").names())
        .containsExactly("zz", "later", "other", "field", "late");
    assertThat(Specs.parse(body, "CONSTANT C = 1").names())
        .containsExactly("other", "field", "late", "later");
  }

  @Test
  void unicodeMeansWhatAsciiMeansAndKeepsItsColumns() {
    Spec spec =
        Specs.parse(
            """
            EXTENDS Naturals
            ℕ ≜ Nat (* größer ∧ *)
            ASSUME ∀ x ∈ ℕ : ∧ ∨ x ≤ 1
                               ∨ ¬⟨x⟩
                             ∧ "é∧,日本"
            Step ≜ ⟨TRUE⟩_⟨⟩
            """,
            "ALIAS Step");
    assertThat(Specs.show(Specs.definition(spec.config().alias().expr()).body()))
        .isEqualTo("ANGLE_ACTION(TRUE,TUPLE)");
    assertThat(Specs.assumptions(spec))
        .containsExactly("FOR_ALL[x:ℕ]AND(OR(\\leq(x,1),NOT(TUPLE(x))),\"é∧,日本\")");
    assertThat(((Expr.Binding) spec.assumptions().get(0).expr()).body().place())
        .isEqualTo(new Place("M.tla", 4, 18, 6, 26));
  }

  @Test
  void everyInfixSymbolCanBeDefinedInUnicodeAndUsedInAscii() {
    String symbols = "≤≥≪≫⊂⊃⊇÷∘‥…≔⩴‼⁇‖⊢⊨⊣⫤≈≍≅≐∼≃∝≺⪯≻⪰⊕⊖⊙⊘⊗⊎⊓⊔⊏⊑⊐⊒◯●⋆≀";
    StringBuilder body = new StringBuilder();
    for (char symbol : symbols.toCharArray()) {
      body.append(
          "a %s b ≜ \"%s\"\nASSUME 1 %s 2\n".formatted(symbol, symbol, Unicode.spelling(symbol)));
    }
    assertThat(String.join("", Specs.parse(body.toString(), "").names())).isEqualTo(symbols);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          A == Nope; 150 M.tla:2:6 Unknown operator
          A == 1 ); 150 M.tla:2:8 Syntax error: unexpected )
          A ≜ ⟨1⟩ § 2; 150 M.tla:2:9 Unexpected character '§'
          A == 1 (* open; 150 M.tla:2:8 The file ends inside a comment
          A == "open; 150 M.tla:2:6 This string is not closed
          A == 1 ? 2; 150 M.tla:2:8 Unexpected character
          EXTENDS Nowhere; 150 M.tla:2:9 Cannot find the module Nowhere.
          EXTENDS M; 150 M.tla:2:9 Modules use each other in a circle: M -> M.
          EXTENDS _TLCTrace; 255 M.tla:2:9 The module _TLCTrace is internal to TLC
          VARIABLE x ASSUME x; 150 M.tla:2:12 Level error
          """)
  void aBadModuleIsReportedWithItsPlace(String body, String expected) {
    assertThat(Specs.report(() -> Specs.parse(body, ""))).contains(expected);
  }

  @Test
  void inputAtALimitIsTakenAndInputPastItIsRefused() {
    int depth = InputLimits.BRACKET_DEPTH;
    String nested = "ASSUME " + "(".repeat(depth) + "1" + ")".repeat(depth);
    assertThat(Specs.assumptions(Specs.parse(nested, ""))).containsExactly("1");
    assertThat(Specs.report(() -> Specs.parse("A == " + "{".repeat(depth + 1), "")))
        .contains("Brackets are nested beyond");
    assertThat(
            Specs.report(
                () -> Specs.parse("A == 1" + " \\cup 1".repeat(InputLimits.SYNTAX_DEPTH), "")))
        .contains("Expressions are nested beyond");
    assertThat(Specs.report(() -> Specs.parse("", "CONSTANT A = " + "{".repeat(depth + 1))))
        .contains("Sets are nested beyond");
    assertThat(Specs.report(() -> Specs.parse(" ".repeat(InputLimits.FILE_BYTES), "")))
        .contains("larger than the limit");
  }
}
