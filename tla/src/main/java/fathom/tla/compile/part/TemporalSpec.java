package fathom.tla.compile.part;

import fathom.model.Liveness;
import fathom.model.Place;
import fathom.model.Trace;
import fathom.tla.temporal.Ltl;
import fathom.tla.temporal.Occurrence;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a spec's properties ask of infinite behaviours.
 *
 * @param atoms those that a formula reads, or that belong to one of the actions
 * @param fairness the temporal conjuncts of the specification
 * @param claims the conjuncts of the properties that no finite trace is checked against
 */
public record TemporalSpec(
    List<Atom> atoms,
    List<FairAction> actions,
    Ltl fairness,
    List<Claim> claims,
    Liveness liveness) {
  /** What a safety check has. */
  public static final TemporalSpec NONE =
      new TemporalSpec(List.of(), List.of(), Ltl.TRUE, List.of(), Liveness.NONE);

  /**
   * A predicate of a state or a step that has a bit in each label.
   *
   * @param values those of the quantifiers' names that it uses
   * @param occurrences where it stands; none for those of a {@code WF} or {@code SF}
   */
  public record Atom(int bit, Part part, List<Trace.Term> values, List<Occurrence> occurrences) {}

  /**
   * The action of a {@code WF} or {@code SF}, where its steps are worth listing. That one list
   * gives both atoms, for a state and all its edges.
   *
   * @param isNext whether the parts are those of the next-state relation
   * @param changes whether a step changes the subscript; null if that is every variable
   */
  public record FairAction(
      Atom enabled, Atom taken, List<Part> parts, boolean isNext, @Nullable Part changes) {}

  /** A conjunct of a property, for one value of each name that is quantified around it. */
  public record Claim(String property, Place place, Ltl formula) {}

  /** Returns the properties that have a claim. */
  public List<String> names() {
    return claims.stream().map(Claim::property).distinct().toList();
  }
}
