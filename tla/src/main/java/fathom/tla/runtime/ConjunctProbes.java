package fathom.tla.runtime;

import fathom.model.Trace;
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
 * Finds where the actions stop in a state. Code that was compiled to explain a rejected log or a
 * disabled action runs each part of an action under a probe. A conjunct that is reached but never
 * holds, for any value of the names around it, is where its action stops.
 */
public final class ConjunctProbes {
  /** Orders failures by how far their actions got. */
  public static final Comparator<Failure> BY_PROGRESS =
      Comparator.comparingInt(Failure::matched).thenComparingInt(Failure::passed);

  private static final int MAX_VARIANTS = 50;

  private final Set<Object> held = new HashSet<>();

  /** A guard may be false for another reason under each choice, as for each message. */
  private final Map<Object, Map<List<Trace.Term>, Failure>> failures = new LinkedHashMap<>();

  private @Nullable Attempt open;
  private @Nullable Use entering;
  private long attempts;
  private int passed;
  private int matched;

  /**
   * A conjunct that was false, or had no value.
   *
   * @param site tells it from all others
   * @param passed how many conjuncts had held before it
   * @param matched how many of those had read the log
   * @param use null unless the code was compiled to name its actions
   * @param choices what had been chosen on the way to it
   */
  public record Failure(
      Object site,
      int passed,
      int matched,
      List<ExplanationNotes.Note> notes,
      @Nullable String error,
      @Nullable Use use,
      List<Trace.Term> choices) {}

  /**
   * A term on the way from the next-state relation to the named actions.
   *
   * @param name the definition that names a step so far
   * @param leadsTo the names that steps through it can have
   */
  public record Branch(String name, Set<String> leadsTo) {}

  /** The innermost branch around a conjunct, and the arguments of the definition that names it. */
  public record Use(Branch branch, List<String> arguments) {}

  /** One evaluation of a part of an action. */
  private static final class Attempt {
    final @Nullable Attempt outer;
    final Object site;
    final @Nullable Use use;

    /** A conjunct may hold for some arguments of its action, and stop it for others. */
    final Object key;

    final long number;
    final long readsBefore;
    boolean hasHeld;
    boolean isLeaf;
    boolean readsLog;

    Attempt(
        @Nullable Attempt outer, Object site, @Nullable Use own, long number, long readsBefore) {
      use = own != null || outer == null ? own : outer.use;
      key = use == null ? site : List.of(site, use.arguments());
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
    List<Failure> all = new ArrayList<>();
    failures.values().forEach(variants -> all.addAll(variants.values()));
    failures.clear();
    held.clear();
    return all;
  }

  /** Says that the next probe is that of a branch, and returns true. */
  public static boolean enter(EvalContext context, Branch branch, Closure[] arguments) {
    of(context).entering = new Use(branch, ExplanationNotes.of(context).arguments(arguments));
    return true;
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
    var attempt =
        new Attempt(probes.open, site, probes.entering, ++probes.attempts, reads(context));
    probes.entering = null;
    Frame frame = context.frame;
    int mark = context.mark();
    probes.open = attempt;
    try {
      boolean stops = Values.asBoolean(code.run(context));
      if (!attempt.hasHeld && (isWhole || attempt.number == probes.attempts)) {
        probes.fail(context, attempt, why, null);
      }
      return stops;
    } catch (EvalError e) {
      context.frame = frame;
      context.undo(mark);
      probes.fail(context, attempt, null, e.getMessage());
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
      probes.held.add(attempt.key);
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
      EvalContext context, Attempt attempt, @Nullable Closure why, @Nullable String error) {
    if (held.contains(attempt.key)) {
      return;
    }
    ExplanationNotes notes = ExplanationNotes.of(context);
    Use use = attempt.use;
    List<Trace.Term> choices =
        use == null ? List.of() : notes.choices(use.branch().name(), use.arguments());
    Map<List<Trace.Term>, Failure> variants =
        failures.computeIfAbsent(attempt.key, unused -> new LinkedHashMap<>());
    List<Trace.Term> variant = variants.size() < MAX_VARIANTS ? choices : List.of();
    Failure known = variants.get(variant);
    var bare = new Failure(attempt.site, passed, matched, List.of(), error, use, choices);
    if (known != null && BY_PROGRESS.compare(bare, known) <= 0) {
      return;
    }
    if (why != null) {
      notes.text(why);
    }
    variants.put(
        variant, new Failure(attempt.site, passed, matched, notes.take(), error, use, choices));
  }

  private static long reads(EvalContext context) {
    LogCursor log = context.environment().externals().log;
    return log == null ? 0 : log.reads();
  }
}
