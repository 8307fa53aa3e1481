package fathom.tla.analysis;

import fathom.model.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Tries to prove a {@code VIEW}. It keeps the variables that it holds whole, and drops the others.
 * If those flow into nothing but each other, then states that agree on the kept variables have the
 * same verdicts, the same errors, and successors that agree again.
 */
final class ViewProof {
  private static final int MAX_OBSTACLES = 6;

  private final ResolvedSpec spec;
  private final Set<StatePath> kept;

  /** How each dropped part is used, as the end of a sentence. */
  private final SortedMap<StatePath, String> uses = new TreeMap<>();

  private boolean rulesReadDropped;

  ViewProof(ResolvedSpec spec, Node view, FlowAnalysis flow) {
    this.spec = spec;
    kept = flow.heldBy(view);
    if (kept.stream().filter(path -> path.variable() >= 0).count() == spec.variables().size()) {
      // It merges no two states.
      return;
    }
    List<Footprint> actions = spec.steps().stream().map(flow::ofAction).toList();
    actions.forEach(action -> note(action.reads(), "an action reads"));
    for (Node rule : spec.rules()) {
      rulesReadDropped |= note(flow.ofRule(rule).reads(), "an invariant or property reads");
    }
    for (Node constraint : relevant(spec.constraints(), flow)) {
      rulesReadDropped |= note(flow.ofRule(constraint).reads(), "a constraint reads");
    }
    for (Node constraint : relevant(spec.actionConstraints(), flow)) {
      note(flow.ofRule(constraint).reads(), "an action constraint reads");
    }
    for (Node condition : spec.conditions()) {
      note(flow.ofRule(condition).reads(), "a temporal conjunct of the specification reads");
    }
    for (Footprint action : actions) {
      for (var write : action.writes().entrySet()) {
        if (kept.contains(write.getKey())) {
          String name = spec.variables().get(write.getKey().variable());
          note(write.getValue().sources(), "the next value of " + name + " depends on");
        }
      }
    }
  }

  /** Under liveness a bound on the depth matters, since merging can close a path that it cuts. */
  private List<Node> relevant(List<Node> constraints, FlowAnalysis flow) {
    return spec.checksLiveness() ? constraints : DepthBounds.without(constraints, flow.freeNames);
  }

  /** Returns whether any of the parts is dropped. */
  private boolean note(Uses parts, String how) {
    boolean isDropped = false;
    for (Map.Entry<StatePath, Place> use : parts.places().entrySet()) {
      if (!kept.contains(use.getKey())) {
        isDropped = true;
        uses.putIfAbsent(use.getKey(), how + " at " + line(use.getValue()));
      }
    }
    return isDropped;
  }

  boolean rulesReadDropped() {
    return rulesReadDropped;
  }

  List<String> obstacles(String name) {
    List<String> sentences = new ArrayList<>();
    List<String> others = new ArrayList<>();
    uses.forEach(
        (path, use) -> {
          if (sentences.size() < MAX_OBSTACLES || path.variable() < 0) {
            sentences.add("VIEW %s %s, which %s.".formatted(name, describe(path), use));
          } else {
            others.add(spec.variables().get(path.variable()));
          }
        });
    if (!others.isEmpty()) {
      sentences.add(
          "VIEW %s drops more that is read: %s.".formatted(name, String.join(", ", others)));
    }
    return sentences;
  }

  private String describe(StatePath path) {
    if (path.equals(StatePath.LEVEL)) {
      return "merges states that differ in TLCGet(\"level\")";
    }
    return path.equals(StatePath.OUTSIDE)
        ? "merges states that may differ in a random or outside value"
        : "drops " + spec.variables().get(path.variable());
  }

  /** Returns a place as the messages of both proofs give it. */
  static String line(Place place) {
    return place.file() + ":" + place.line();
  }
}
