package fathom.tla.stdlib;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.model.input.Sources;
import fathom.tla.compile.Checks;
import fathom.tla.parse.ReusedParser;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A native stands only for a definition that it was tested against. */
class LibraryTest {
  private static final ReusedParser PARSER = ReusedParser.isolated();
  private static final String CONNECTED = "AreConnectedIn(1, 2, 3)";

  @Test
  void commentsLayoutAndLocalNamesDoNotCount() throws IOException {
    UnaryOperator<String> restyled =
        text ->
            text.replace("==\n", "== (* a remark *)\n\n   ")
                .replace("path", "walk")
                .replace("Reached", "Seen")
                .replace("\\cup", "\\union");
    assertThat(nameOf("EXTENDS Graphs", CONNECTED, "", restyled))
        .isEqualTo("Graphs!AreConnectedIn");
  }

  @Test
  void aChangeInAHelperCounts() throws IOException {
    UnaryOperator<String> reversed = text -> text.replace("Head(p) = from", "Head(p) # from");
    assertThat(nameOf("EXTENDS Graphs", CONNECTED, "", reversed)).isNull();
    assertThat(nameOf("EXTENDS Graphs", "SimplePath(1)", "", reversed)).isNotNull();
  }

  @Test
  void aChangeInAnotherLibraryOperatorCounts() throws IOException {
    assertThat(nameOf("EXTENDS Graphs", CONNECTED, "", text -> text.replace("g.edge", "g.link")))
        .isNull();
  }

  @Test
  void aDependencyThatTheConfigReplacesCounts() throws IOException {
    String preamble = "EXTENDS Graphs\nNone(g) == {}";
    for (String replacement : List.of("None", "[Graphs]None")) {
      String config = "CONSTANT SimplePath <- " + replacement;
      assertThat(nameOf(preamble, CONNECTED, config, text -> text)).isNull();
    }
    assertThat(nameOf(preamble, CONNECTED, "CONSTANT IsStronglyConnected <- None", text -> text))
        .isNotNull();
  }

  @Test
  void aDependencyThatAnInstanceSubstitutesCounts() throws IOException {
    UnaryOperator<String> open =
        text ->
            text.replace("LOCAL INSTANCE Sequences", "LOCAL INSTANCE Sequences\nCONSTANT First(_)")
                .replace("Head(p)", "First(p)");
    String preamble = "EXTENDS Sequences\nG(n) == INSTANCE Graphs WITH First <- LAMBDA p : p[n]";
    assertThat(nameOf(preamble, "G(2)!" + CONNECTED, "", open)).isNull();
    assertThat(nameOf(preamble, "G(2)!SimplePath(1)", "", open)).isEqualTo("Graphs!SimplePath");
  }

  @Test
  void boundingNatLeavesTheStandardOperatorsAlone() throws IOException {
    String preamble = "EXTENDS Naturals, Sequences\nFew == 0..1";
    assertThat(nameOf(preamble, "Len(1)", "CONSTANT Nat <- [Naturals]Few", text -> text))
        .isEqualTo("Sequences!Len");
  }

  @Test
  void effectsComeFromTheRegistry() throws IOException {
    assertThat(operator("EXTENDS TLC", "RandomElement({1})", "", text -> text).effects())
        .containsExactly(OperatorEffect.DRAWS);
    assertThat(operator("EXTENDS Json", "JsonDeserialize(1)", "", text -> text))
        .matches(found -> found.has(OperatorEffect.READS_FILE));
  }

  @Test
  void ownModulesWithLibraryNamesRunAsWritten(@TempDir Path folder) {
    Checks checks = new Checks(folder);
    checks.module("CSV", "CSVRecords(file) == 3");
    checks.module("TLC", "RandomElement(set) == 7\nTLCSet(key, value) == key\nJavaTime == 5");
    checks.module("FiniteSets", "Cardinality(set) == 0");
    String facts = "<<CSVRecords(1), RandomElement({1}), TLCSet(4, 2), JavaTime>> = <<3, 7, 4, 5>>";
    assertThat(checks.assume("EXTENDS CSV, TLC, FiniteSets", facts + "\nCardinality({1}) = 0"))
        .isEqualTo("true");
  }

  private static @Nullable String nameOf(
      String preamble, String call, String config, UnaryOperator<String> edit) throws IOException {
    LibraryOperator operator = operator(preamble, call, config, edit);
    return operator == null ? null : operator.fullName();
  }

  /** Returns what a call stands for, next to an edited copy of the tested {@code Graphs}. */
  private static @Nullable LibraryOperator operator(
      String preamble, String call, String config, UnaryOperator<String> edit) throws IOException {
    Map<String, String> modules = new HashMap<>();
    modules.put(
        "Graphs", edit.apply(Files.readString(Path.of("src/test/resources/library/Graphs.tla"))));
    modules.put("M", "---- MODULE M ----\n" + preamble + "\nASSUME " + call + "\n====");
    Spec spec = PARSER.parse(new Sources("M", modules, "M.cfg", config, List.of(), List.of()));
    Expr.Apply apply = (Expr.Apply) spec.assumptions().get(0).expr();
    return new Library(spec).operator((Definition) apply.symbol());
  }
}
