package fathom.tla.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Outcome;
import fathom.model.SerialSearch;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Specs that use registers, the queue or a composition of actions. */
class OrderedSearchTest {
  private static final String STEPS = "INIT Init NEXT Next CHECK_DEADLOCK FALSE ";

  /** A binary tree of the states 1 to 7, which notes the order in which it is expanded. */
  private static final String TREE =
      """
      EXTENDS Integers, Sequences, TLC
      VARIABLE n
      ASSUME TLCSet(0, <<>>)
      Init == n = 1
      Next == TLCSet(0, Append(TLCGet(0), n)) /\\ n < 4 /\\ n' \\in {2 * n, 2 * n + 1}
      Show == PrintT(<<TLCGet(0), TLCGet("stats").distinct, TLCGet("queue")>>)
      NotThree == n # 3
      Small == n < 6
      IsFive == n = 5
      IsNine == n = 9
      Exit == TLCSet("exit", n = 2)
      """;

  private SpecDirectory user;

  @BeforeEach
  void open(@TempDir Path home) throws IOException {
    user = new SpecDirectory(home);
  }

  private SerialSearch.Progress search(String config) {
    TlaModel model = user.compile(TREE, STEPS + config);
    assertThat(model.description().serialOrder()).contains("one thread");
    SerialSearch.Progress end = SpecDirectory.searchSerially(model, finding -> true);
    if (end.ending().traces().isEmpty()) {
      model.checkPostconditions(0, 0, 0);
    }
    return end;
  }

  @Test
  void registersFollowTheOrderOfTheQueue() {
    search("POSTCONDITION Show");
    user.isDepthFirst = true;
    search("POSTCONDITION Show");
    assertThat(user.printed)
        .containsExactly("<<<<1, 2, 3, 4, 5, 6, 7>>, 7, 0>>", "<<<<1, 3, 7, 6, 2, 5, 4>>, 7, 0>>");
  }

  @Test
  void anExitThatLeavesStatesIsNoProof() {
    SerialSearch.Progress end = search("CONSTRAINT Exit INVARIANT Small");
    assertThat(end.levels()).containsExactly(1L, 2L);
    assertThat(end.ending().approximations()).singleElement().asString().contains("exit");
  }

  @Test
  void aSearchEndsAtItsFirstViolationUnlessItKeepsGoing() {
    String config = "INVARIANT Small NotThree";
    assertThat(search(config).ending().traces())
        .extracting(it -> it.finding().name() + it.trace().steps().size())
        .containsExactly("NotThree2");
    var end = SpecDirectory.searchSerially(user.compile(TREE, STEPS + config), finding -> false);
    assertThat(end.ending().traces())
        .extracting(it -> it.finding().name() + it.trace().steps().size())
        .containsExactly("NotThree2", "Small3");
    assertThat(end.ending().exhaustive()).isTrue();
  }

  @Test
  void aPossiblePredicateMustHoldSomewhere() {
    assertThatThrownBy(() -> search("_POSSIBLE IsFive IsNine")).hasMessageContaining("IsNine");
  }

  @Test
  void aRegisterThatOnlyAnAssumptionSetsLeavesTheSearchParallel() {
    String body =
        """
        EXTENDS Integers, TLC, TLCExt
        VARIABLE n
        ASSUME TLCSet(1, 0)
        Once == TLCCache(TLCSet(1, TLCGet(1) + 3), 0)
        ASSUME TLCDefer(FALSE) /\\ Once /\\ Once /\\ TLCGet("config").mode = "bfs"
        Init == n = 1
        Next == n < TLCGet(1) /\\ n' = n + 1
        """;
    assertThat(user.compile(body, STEPS).description().serialOrder()).isNull();
    assertThat(user.search(body, STEPS).distinct()).isEqualTo(3);
  }

  @Test
  void aCompositionIsItsActionsWithAStateBetweenThem() {
    String body =
        """
        EXTENDS Integers
        VARIABLES x, y
        Init == x = 0 /\\ y = 0
        A == x' \\in {x + 1, x + 2} /\\ y' = y
        B == x % 3 # 0 /\\ x' = x /\\ y' = (y + x) % 4
        Next == x < 6 /\\ (A \\cdot B \\cdot B)
        Plain == x < 6 /\\ \\E m \\in {x + 1, x + 2} : m % 3 # 0 /\\ x' = m /\\ y' = (y + 2 * m) % 4
        Same == [][Next <=> Plain]_<<x, y>>
        Enabled == (ENABLED Next) <=> (ENABLED Plain)
        Never == [][~(A \\cdot B \\cdot B)]_<<x, y>>
        """;
    String rules = " CHECK_DEADLOCK FALSE PROPERTY Same INVARIANT Enabled";
    PlainSearch.Result composed = user.search(body, "INIT Init NEXT Next" + rules);
    PlainSearch.Result plain = user.search(body, "INIT Init NEXT Plain" + rules);
    assertThat(composed.outcome()).isNull();
    assertThat(plain.outcome()).isNull();
    assertThat(composed.distinct()).isEqualTo(plain.distinct()).isGreaterThan(5);
    assertThat(user.search(body, STEPS + "PROPERTY Never").outcome()).isEqualTo(Outcome.PROPERTY);
  }
}
