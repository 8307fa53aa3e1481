package fathom.tla.runtime;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Records where an action both changes a variable and says that it is {@code UNCHANGED}. Such a
 * step is disabled, which is seldom what the author meant.
 */
public final class UnchangedClashes {
  private final int variables;
  private final BitSet known = new BitSet();
  private List<Clash> fresh = new ArrayList<>();

  /**
   * The first clash of an action on a variable.
   *
   * @param stack leads through the compiled code, and so to the place in the spec
   */
  public record Clash(int action, int variable, Throwable stack) {}

  UnchangedClashes(int variables) {
    this.variables = variables;
  }

  void note(int action, int variable) {
    if (!known.get(action * variables + variable)) {
      known.set(action * variables + variable);
      fresh.add(new Clash(action, variable, new Throwable()));
    }
  }

  /** Moves another's new clashes into this. */
  public void takeFrom(UnchangedClashes other) {
    for (Clash clash : other.take()) {
      if (!known.get(clash.action() * variables + clash.variable())) {
        known.set(clash.action() * variables + clash.variable());
        fresh.add(clash);
      }
    }
  }

  /** Returns those that are new since the last call. */
  public List<Clash> take() {
    List<Clash> taken = fresh;
    fresh = new ArrayList<>();
    return taken;
  }
}
