package fathom.tla.stdlib;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.compile.Checks;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The natives of CommunityModules, where definitions leave them open. The values are TLC's. */
class CommunityModulesTest {
  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void foldsGoInTlcsOrder() {
    String facts =
        """
        FoldSet(LAMBDA x, a : Append(a, x), <<>>, {3, 1, 2}) = <<1, 2, 3>>
        FoldFunction(LAMBDA x, a : Append(a, x), <<>>, 3 :> 1 @@ 2 :> 7) = <<7, 1>>
        FoldLeft(-, 10, <<1, 2>>) = 7 /\\ FoldRight(-, <<1, 2>>, 10) = 9
        """;
    assertThat(
            checks.assume(
                "EXTENDS Integers, Sequences, TLC, FiniteSetsExt, Functions, SequencesExt", facts))
        .isEqualTo("true");
  }

  @Test
  void subsequencesAreFoundAndReplaced() {
    String facts =
        """
        SelectInSubSeq(<<1, 2, 3, 2>>, 3, 4, LAMBDA x : x = 2) = 4
        SelectLastInSubSeq(<<1, 2, 3, 2>>, 2, 3, LAMBDA x : x = 2) = 2
        ReplaceAllSubSeqs("x", "", "ab") = "xaxb" /\\ ReplaceAllSubSeqs("x", "", "") = "x"
        ReplaceAllSubSeqs("x", "aa", "aaaaa") = "xxa" /\\ FlattenSeq("") = ""
        """;
    assertThat(checks.assume("EXTENDS Integers, Sequences, TLC, SequencesExt", facts))
        .isEqualTo("true");
  }

  @Test
  void graphsAreSearched() {
    String facts =
        """
        SimplePath(G({<<1, 2>>, <<2, 1>>, <<1, 9>>})) = {<<1>>, <<2>>, <<3>>, <<1, 2>>, <<2, 1>>}
        AreConnectedIn(1, 3, G({<<1, 2>>, <<2, 3>>})) /\\ ~AreConnectedIn(3, 1, G({<<1, 3>>}))
        IsStronglyConnected(G({<<1, 2>>, <<2, 3>>, <<3, 1>>}))
        ~IsStronglyConnected(G({<<1, 2>>, <<2, 3>>}))
        U!ConnectedComponents(G({{1, 3}, {2}})) = {{1, 3}, {2}}
        """;
    assertThat(
            checks.assume(
                "EXTENDS Integers, Graphs\nU == INSTANCE UndirectedGraphs\nG(edges) == [node |-> 1..3, edge |-> edges]",
                facts))
        .isEqualTo("true");
  }

  @Test
  void numbersDoNotOverflowOnTheWay() {
    String facts =
        """
        <<choose(30, 15), choose(3, 5), choose(0, 0)>> = <<155117520, 0, 1>>
        <<Not(5), Not(0), Not(2147483646)>> = <<2, 0, 1>>
        Half(Zero) = Zero
        """;
    assertThat(
            checks.assume(
                "EXTENDS Integers, Sequences, TLC, Combinatorics, Bitwise, DyadicRationals", facts))
        .isEqualTo("true");
  }
}
