package fathom.tla.runtime;

import fathom.tla.external.LogCursor;
import fathom.tla.value.EvalError;
import fathom.tla.value.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where the actions stop in a state. Code that was compiled to explain a rejected log runs
 * each part of an action under a probe. A conjunct that is reached but never holds, for any value
 * of the names around it, is where its action stops.
 */
public final class ConjunctProbes {
  /** Orders failures by how far their actions got. */
  public static final Comparator<Failure> BY_PROGRESS =
      Comparator.comparingInt(Failure::matched).thenComparingInt(Failure::passed);

  private final Set<Object> held = new HashSet<>();
  private final Map<Object, Failure> failures = new LinkedHashMap<>();
  private @Nullable Attempt open;
  private long attempts;
  private int passed;
  private int matched;

  /**
   * A conjunct that was false, or had no value.
   *
   * @param site tells it from all others
   * @param passed how many conjuncts had held before it
   * @param matched how many of those had read the log
   */
  public record Failure(
      Object site,
      int passed,
      int matched,
      List<ExplanationNotes.Note> notes,
      @Nullable String error) {}

  /** One evaluation of a part of an action. */
  private static final class Attempt {
    final @Nullable Attempt outer;
    final Object site;
    final long number;
    final long readsBefore;
    boolean hasHeld;
    boolean isLeaf;
    boolean readsLog;

    Attempt(@Nullable Attempt outer, Object site, long number, long readsBefore) {
      this.outer = outer;
      this.site = site;
      this.number = number;
      this.readsBefore = readsBefore;
    }
  }

  /** Returns the probes of a context, which are made on first use. */
  public static ConjunctProbes of(EvalContext context) {
    ExplanationNotes notes = ExplanationNotes.of(context);
    if (notes.probes == null) {
      notes.probes = new ConjunctProbes();
    }
    return (ConjunctProbes) notes.probes;
  }

  /** Returns the conjuncts that have never held since the last call. */
  public List<Failure> take() {
    failures.keySet().removeAll(held);
    List<Failure> all = new ArrayList<>(failures.values());
    failures.clear();
    held.clear();
    return all;
  }

  /**
   * Runs a part of an action, whose code calls {@link #pass} wherever it holds. An error ends only
   * that part.
   *
   * @param isWhole whether its failure counts even though parts inside it were tried
   * @param why writes the notes on why it is false
   */
  public static boolean probe(
      EvalContext context, Object site, boolean isWhole, Closure code, Closure why) {
    ConjunctProbes probes = of(context);
    var attempt = new Attempt(probes.open, site, ++probes.attempts, reads(context));
    Frame frame = context.frame;
    int mark = context.mark();
    probes.open = attempt;
    try {
      boolean stops = Values.asBoolean(code.run(context));
      if (!attempt.hasHeld && (isWhole || attempt.number == probes.attempts)) {
        probes.fail(context, site, why, null);
      }
      return stops;
    } catch (EvalError e) {
      context.frame = frame;
      context.undo(mark);
      probes.fail(context, site, null, e.getMessage());
      return false;
    } finally {
      probes.open = attempt.outer;
    }
  }

  /** Notes that the innermost open part holds, and runs what follows it. */
  public static boolean pass(EvalContext context, Closure rest) {
    ConjunctProbes probes = of(context);
    Attempt attempt = Objects.requireNonNull(probes.open);
    if (!attempt.hasHeld) {
      attempt.hasHeld = true;
      attempt.isLeaf = attempt.number == probes.attempts;
      attempt.readsLog = attempt.isLeaf && reads(context) > attempt.readsBefore;
      probes.held.add(attempt.site);
    }
    probes.open = attempt.outer;
    probes.count(attempt, 1);
    try {
      return Values.asBoolean(rest.run(context));
    } finally {
      probes.count(attempt, -1);
      probes.open = attempt;
    }
  }

  private void count(Attempt attempt, int change) {
    passed += attempt.isLeaf ? change : 0;
    matched += attempt.readsLog ? change : 0;
  }

  private void fail(
      EvalContext context, Object site, @Nullable Closure why, @Nullable String error) {
    Failure known = failures.get(site);
    var bare = new Failure(site, passed, matched, List.of(), error);
    if (held.contains(site) || (known != null && BY_PROGRESS.compare(bare, known) <= 0)) {
      return;
    }
    ExplanationNotes notes = ExplanationNotes.of(context);
    if (why != null) {
      notes.text(why);
    }
    failures.put(site, new Failure(site, passed, matched, notes.take(), error));
  }

  private static long reads(EvalContext context) {
    LogCursor log = context.environment().externals().log;
    return log == null ? 0 : log.reads();
  }
}
