package fathom.worker.cycles;

import fathom.model.Guard;
import fathom.model.Liveness.Pair;
import fathom.model.Liveness.Pattern;
import fathom.model.Liveness.Transition;
import fathom.worker.edges.Labels;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a pattern makes of each label, worked out once, so that the search tests no guard. */
final class Moves {
  final Automaton automaton;
  final int words;

  /** The mask of every pair, and of those that every edge requests. */
  final long[] all;

  final long[] required;

  private final Pattern pattern;
  private final Labels labels;

  /** By state of the automaton and by label, where they have been asked for. */
  private final Move[][][] known;

  /** Labels that differ only in what this pattern does not read share their moves. */
  private final Map<List<Meaning>, Move[]> shared = new HashMap<>();

  /**
   * A transition that a label allows.
   *
   * @param isCyclic whether a fair cycle may take it; if not, its masks mean nothing
   * @param responses as for an edge to another node
   */
  record Move(int to, boolean isCyclic, long[] requests, long[] responses) {}

  private record Meaning(int to, boolean isCyclic, BitSet requests, BitSet responses) {}

  Moves(Pattern pattern, Labels labels) {
    this.pattern = pattern;
    this.labels = labels;
    automaton = new Automaton(pattern);
    words = Masks.wordsFor(pattern.pairs().size());
    known = new Move[pattern.states()][0][];
    var bits = new BitSet();
    bits.set(0, pattern.pairs().size() + 1);
    all = Masks.of(bits, words);
    for (int pair = 0; pair < pattern.pairs().size(); pair++) {
      bits.set(pair + 1, pattern.pairs().get(pair).request().equals(Guard.TRUE));
    }
    required = Masks.of(bits, words);
  }

  Move[] of(int state, int label) {
    Move[][] row = known[state];
    Move[] moves = label < row.length ? row[label] : null;
    return moves != null ? moves : learn(state, label);
  }

  private Move[] learn(int state, int number) {
    long[] label = labels.get(number);
    Set<Meaning> meanings = new LinkedHashSet<>();
    for (Transition transition : automaton.leaving(state)) {
      if (transition.guard().test(label)) {
        meanings.add(meaningOf(transition, label));
      }
    }
    if (known[state].length == 0) {
      known[state] = new Move[labels.size()][];
    }
    known[state][number] = shared.computeIfAbsent(List.copyOf(meanings), this::compile);
    return known[state][number];
  }

  private Meaning meaningOf(Transition transition, long[] label) {
    long marks = transition.marks();
    boolean isCyclic = automaton.mayCycle(transition) && pattern.always().test(label, marks);
    var requests = new BitSet();
    var responses = new BitSet();
    requests.set(0);
    responses.set(0);
    for (int i = 0; isCyclic && i < pattern.pairs().size(); i++) {
      Pair pair = pattern.pairs().get(i);
      requests.set(i + 1, pair.request().test(label, marks));
      responses.set(i + 1, pair.response().test(label, marks));
    }
    return new Meaning(transition.to(), isCyclic, requests, responses);
  }

  private Move[] compile(List<Meaning> meanings) {
    Move[] moves = new Move[meanings.size()];
    for (int i = 0; i < moves.length; i++) {
      Meaning meaning = meanings.get(i);
      moves[i] =
          new Move(
              meaning.to(),
              meaning.isCyclic(),
              Masks.of(meaning.requests(), words),
              Masks.of(meaning.responses(), words));
    }
    return moves;
  }
}
