package fathom.tla.temporal;

import static fathom.tla.temporal.Ltl.always;
import static fathom.tla.temporal.Ltl.eventually;
import static fathom.tla.temporal.Ltl.not;
import static fathom.tla.temporal.Ltl.or;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.EdgeGuard;
import fathom.model.Liveness.Pattern;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.temporal.SmallGraph.Edge;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The patterns of a property accept just the fair behaviours that break it. */
class PatternsTest {
  private static final int ATOMS = 3;
  private static final Ltl P = new Ltl.Atom(0);
  private static final Ltl Q = new Ltl.Atom(1);

  @Property(tries = 1500, seed = "1")
  void acceptALassoIfAndOnlyIfItIsAFairViolation(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Ltl fairness = random.nextBoolean() ? Ltl.TRUE : formula(random, 2);
    Ltl property = formula(random, 4);
    List<Pattern> patterns = patterns(fairness, property);
    for (int round = 0; round < 8; round++) {
      int size = 1 + random.nextInt(5);
      int loop = random.nextInt(size);
      List<long[]> labels = IntStream.range(0, size).mapToObj(i -> label(random)).toList();
      List<List<Edge>> graph = new ArrayList<>();
      for (int i = 0; i < size; i++) {
        graph.add(List.of(new Edge(i, i + 1 < size ? i + 1 : loop, labels.get(i))));
      }
      LassoWord word = new LassoWord(labels, loop);
      assertThat(patterns.stream().anyMatch(pattern -> find(graph, pattern) != null))
          .isEqualTo(word.satisfies(fairness) && !word.satisfies(property));
    }
  }

  @Property(tries = 500, seed = "2")
  void aLassoFoundInAGraphIsAFairViolation(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Ltl fairness = all(3, i -> Ltl.strongFairness(formula(random, 0), formula(random, 0)));
    Ltl property = formula(random, 3);
    int size = 2 + random.nextInt(6);
    List<List<Edge>> graph = new ArrayList<>();
    for (long from = 0; from < size; from++) {
      graph.add(
          List.of(
              new Edge(from, random.nextInt(size), label(random)),
              new Edge(from, random.nextInt(size), label(random))));
    }
    for (Pattern pattern : patterns(fairness, property)) {
      SmallGraph.Lasso lasso = find(graph, pattern);
      if (lasso != null) {
        List<Edge> edges = lasso.edges();
        for (int i = 0; i < edges.size(); i++) {
          int next = i + 1 < edges.size() ? i + 1 : lasso.loop();
          assertThat(edges.get(i).to()).isEqualTo(edges.get(next).from());
        }
        LassoWord word = new LassoWord(edges.stream().map(Edge::label).toList(), lasso.loop());
        assertThat(word.satisfies(Ltl.and(List.of(fairness, not(property))))).isTrue();
      }
    }
  }

  @Example
  void theCommonShapesNeedOneStateOrTwo() {
    List<Ltl> simplest =
        List.of(
            eventually(P),
            always(eventually(P)),
            eventually(always(P)),
            Ltl.weakFairness(P, Q),
            Ltl.strongFairness(P, Q));
    for (Ltl property : simplest) {
      assertThat(patterns(Ltl.TRUE, property)).extracting(Pattern::states).containsExactly(1);
    }
    assertThat(patterns(Ltl.TRUE, leadsTo(P, Q))).extracting(Pattern::states).containsExactly(2);
  }

  @Example
  void eachStrongFairnessIsOnePair() {
    Ltl fairness = all(200, i -> Ltl.strongFairness(atom(2 * i), atom(2 * i + 1)));
    List<Pattern> patterns = patterns(fairness, eventually(P));
    assertThat(patterns).hasSize(1);
    assertThat(patterns.get(0).pairs())
        .hasSize(200)
        .noneMatch(pair -> pair.request().equals(EdgeGuard.TRUE));
  }

  @Example
  void whatIsTooLargeIsRefused() {
    Ltl promises = all(40, i -> leadsTo(atom(2 * i), atom(2 * i + 1)));
    assertThatThrownBy(() -> patterns(promises, eventually(P)))
        .isInstanceOf(SpecException.class)
        .hasMessageContaining("its automaton");
    Ltl choices = all(40, i -> or(atom(2 * i), always(eventually(atom(2 * i + 1)))));
    assertThatThrownBy(() -> patterns(choices, eventually(P)))
        .isInstanceOf(SpecException.class)
        .hasMessageContaining("more than 4096 cases");
  }

  private static List<Pattern> patterns(Ltl fairness, Ltl property) {
    Patterns patterns = new Patterns(fairness);
    patterns.add("Live", new Place("M.tla", 1, 1, 1, 1), property);
    return patterns.list();
  }

  private static SmallGraph.Lasso find(List<List<Edge>> graph, Pattern pattern) {
    return SmallGraph.find(List.of(0L), state -> graph.get((int) state), pattern);
  }

  private static long[] label(SplittableRandom random) {
    return new long[] {random.nextInt(1 << ATOMS)};
  }

  private static Ltl formula(SplittableRandom random, int depth) {
    int less = depth - 1;
    return switch (depth == 0 ? 0 : random.nextInt(9)) {
      case 1 -> not(formula(random, less));
      case 2 -> Ltl.and(List.of(formula(random, less), formula(random, less)));
      case 3 -> or(formula(random, less), formula(random, less));
      case 4 -> always(formula(random, less));
      case 5 -> eventually(formula(random, less));
      case 6 -> leadsTo(formula(random, less / 2), formula(random, less));
      case 7 -> Ltl.weakFairness(formula(random, 0), formula(random, 0));
      case 8 -> Ltl.strongFairness(formula(random, 0), formula(random, less / 2));
      default ->
          random.nextBoolean() ? atom(random.nextInt(ATOMS)) : not(atom(random.nextInt(ATOMS)));
    };
  }

  private static Ltl atom(int index) {
    return new Ltl.Atom(index);
  }

  private static Ltl leadsTo(Ltl cause, Ltl effect) {
    return always(or(not(cause), eventually(effect)));
  }

  private static Ltl all(int count, IntFunction<Ltl> conjunct) {
    return Ltl.and(IntStream.range(0, count).mapToObj(conjunct).toList());
  }
}
