package fathom.coordinator.search;

import fathom.coordinator.round.EpochContext;
import fathom.coordinator.round.Round;
import fathom.model.Finding;
import fathom.model.Model;
import fathom.model.Outcome;
import fathom.model.input.CheckRequests.KeepGoing;
import fathom.protocol.Result.Violation;
import fathom.protocol.checkpoint.Checkpoint;
import fathom.protocol.checkpoint.ViolationSite;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rules that a search has found to be broken and has gone on from, with their traces. Unless
 * the job keeps going there are none, since every finding ends the search.
 *
 * <p>A trace is built as soon as it is known to be a shortest one, and is in every later
 * checkpoint. From the next level on the workers no longer check its rule, so the search regains
 * its speed.
 */
final class BrokenRules {
  private final EpochContext context;
  private final @Nullable KeepGoing request;
  private Predicate<Finding> isAwaited = finding -> false;
  private List<Violation> violations;

  BrokenRules(EpochContext context) {
    this.context = context;
    request = context.job().sources().requests().keepGoing();
    Checkpoint start = context.start();
    violations = start == null ? List.of() : start.broken();
  }

  /** Finds out what the job waits for. */
  void resolve(Model.Description model) {
    isAwaited = model.awaited(request == null ? null : request.until());
  }

  /** After an error or a failed assertion some steps are unknown, so no search goes on from one. */
  boolean endsSearch(Finding finding) {
    return request == null || finding.rule() == null || isAwaited.test(finding);
  }

  /** Whether the finding's rule has its trace already. */
  boolean has(Finding finding) {
    String rule = finding.rule();
    return rule != null && violations.stream().anyMatch(it -> rule.equals(it.finding().rule()));
  }

  /** The shortest first, and lassos last. */
  List<Violation> violations() {
    return violations;
  }

  /** Takes traces that are no shorter than those it has, or lassos. */
  void add(List<Violation> more) {
    violations =
        Stream.concat(violations.stream(), more.stream())
            .sorted(Comparator.comparing(it -> it.finding().outcome() == Outcome.LIVENESS))
            .toList();
  }

  /** Returns those of the sites that still need a trace. */
  List<ViolationSite> untraced(List<ViolationSite> sites) {
    return sites.stream().filter(site -> !has(site.finding())).toList();
  }

  /** Builds and takes the traces that are lacking. */
  Round<?> trace(List<ViolationSite> sites, Supplier<Round<?>> then) {
    return new TraceReconstruction(
            context.shards(),
            context.epoch(),
            untraced(sites),
            traces -> {
              add(traces);
              return then.get();
            })
        .start();
  }

  /**
   * Has the workers stop checking the broken rules. That takes effect only between levels, or else
   * scheduling would decide whether an error in such a rule is met.
   *
   * @param ofThisLevel the findings whose rules are checked until the level ends
   */
  Round<?> drop(List<ViolationSite> ofThisLevel, Supplier<Round<?>> then) {
    List<String> rules = new ArrayList<>();
    violations.forEach(it -> rules.add(Objects.requireNonNull(it.finding().rule())));
    ofThisLevel.forEach(site -> rules.removeIf(rule -> rule.equals(site.finding().rule())));
    if (rules.isEmpty()) {
      return then.get();
    }
    return Round.all(
        context.workers(),
        worker -> new Command.DropRules(context.epoch(), rules),
        Report.Done.class,
        done -> then.get());
  }
}
