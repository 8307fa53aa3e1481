package fathom.tla.stdlib;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.compile.Checks;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Library modules need no set-up, and give what TLC gives with the published ones. */
class BundledModulesTest {
  private Checks checks;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    checks = new Checks(folder);
  }

  @Test
  void proofsCanCiteTheProversLibrary() {
    String preamble =
        """
        EXTENDS TLAPS, FiniteSetTheorems, FunctionTheorems, SequenceTheorems, SequencesExtTheorems,
          FiniteSetsExtTheorems, FoldsTheorems, GraphTheorems, QuorumTheorems
        THEOREM Cardinality({}) = 0 BY FS_EmptySet, NatInduction, SMTT(30), PTL DEF OpToRel
        """;
    assertThat(checks.assume(preamble, "OpToRel(<, 1..2) = {<<1, 2>>}")).isEqualTo("true");
  }

  @Test
  void aModuleBesideTheSpecComesFirst() {
    checks.module("Folds", "MapThenFoldSet == 7");
    assertThat(checks.assume("EXTENDS Folds", "MapThenFoldSet = 7")).isEqualTo("true");
  }

  @Test
  void stringsAreOrderedByTheWordsOfThePublishedModule() {
    // The published Functions has parameters named narrow and wide, and the bundled one has not.
    String fact = "SetToSeq({\"zebra\", \"wide\", \"narrow\"})[1] = \"narrow\"";
    assertThat(checks.assume("EXTENDS SequencesExt", fact)).isEqualTo("true");
  }
}
