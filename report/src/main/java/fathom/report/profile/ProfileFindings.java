package fathom.report.profile;

import fathom.model.Coverage;
import fathom.model.Model;
import fathom.model.Place;
import fathom.model.Profile;
import fathom.model.Profile.Activity;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.CheckReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the states and the time of a check have come from. Each list has its largest item first.
 */
public final class ProfileFindings {
  private final CheckReport report;
  private final Result result;
  private final Profile profile;
  private final List<ValueGrowth> variables;

  /** The time of one activity. */
  public record ActivityTime(Activity activity, long nanos) {}

  /**
   * The time of one action.
   *
   * @param successorNanos its share, by its steps, of the time that all successors have taken
   */
  public record ActionTime(
      Coverage.Use use, @Nullable Place place, long evaluatingNanos, long successorNanos) {}

  private ProfileFindings(CheckReport report, Profile profile) {
    this.report = report;
    this.profile = profile;
    result = report.result();
    variables = ValueGrowth.variables(profile, wholeDepth(), report.isWhole());
  }

  /** Returns null if no profile was asked for, or the check has ended before it began one. */
  public static @Nullable ProfileFindings of(CheckReport report) {
    Job job = report.job();
    Profile profile = report.result().coverage().profile();
    // A run that goes on from a profiled one without the option has only that one's profile.
    return profile == null || job == null || !job.sources().requests().profiles()
        ? null
        : new ProfileFindings(report, profile);
  }

  /** Returns how many states the values are from. */
  public long states() {
    return profile.states();
  }

  /** Returns the deepest level that the search has gone through to its end. */
  public int wholeDepth() {
    boolean isDone =
        report.isWhole() || report.isUnreachedInBound() || result.verdict().equals(Verdict.BOUNDED);
    return isDone ? result.depth() : Math.max(1, result.depth() - 1);
  }

  public List<ValueGrowth> variables() {
    return variables;
  }

  public long samples() {
    return profile.samples();
  }

  /** Returns the time that all threads together have spent on expanding states. */
  public long nanos() {
    return nanos(share -> true);
  }

  private long nanos(Predicate<Profile.Share> counts) {
    return profile.shares().stream().filter(counts).mapToLong(Profile.Share::nanos).sum();
  }

  public List<ActivityTime> activities() {
    return Stream.of(Activity.values())
        .map(activity -> new ActivityTime(activity, nanos(share -> share.activity() == activity)))
        .filter(time -> time.nanos() > 0)
        .sorted(Comparator.comparingLong(time -> -time.nanos()))
        .toList();
  }

  /** Returns every action, since one that is never taken may be costly too. */
  public List<ActionTime> actions() {
    Map<String, Place> places = new HashMap<>();
    Map<String, Coverage.Use> uses = new HashMap<>();
    Model.Description model = result.description();
    for (Model.Action action : model == null ? List.<Model.Action>of() : model.actions()) {
      places.put(action.name(), action.place());
      uses.put(action.name(), new Coverage.Use(action.name(), 0, 0));
    }
    result.coverage().uses().forEach(use -> uses.put(use.action(), use));
    long steps = uses.values().stream().mapToLong(Coverage.Use::steps).sum();
    long successors =
        nanos(it -> it.activity() == Activity.SUCCESSORS || it.activity() == Activity.REDUCING);
    double perStep = (double) successors / (double) Math.max(1, steps);
    return uses.values().stream()
        .map(
            use ->
                new ActionTime(
                    use,
                    places.get(use.action()),
                    nanos(share -> share.action().equals(use.action())),
                    Math.round(perStep * (double) use.steps())))
        .sorted(
            Comparator.comparingLong((ActionTime it) -> -it.evaluatingNanos() - it.successorNanos())
                .thenComparingLong(it -> -it.use().steps())
                .thenComparing(it -> it.use().action()))
        .toList();
  }

  /** Returns the time of each definition that a sample has met, with its costliest place. */
  public List<Profile.Site> definitions() {
    List<Profile.Site> definitions = new ArrayList<>();
    for (List<Profile.Site> sites :
        profile.sites().stream()
            .collect(Collectors.groupingBy(site -> site.definition() + " " + site.place().file()))
            .values()) {
      Profile.Site costliest =
          Collections.max(sites, Comparator.comparingLong(Profile.Site::nanos));
      definitions.add(
          sites.stream().filter(site -> site != costliest).reduce(costliest, Profile.Site::plus));
    }
    definitions.sort(
        Comparator.comparingLong((Profile.Site site) -> -site.nanos())
            .thenComparingLong(site -> -site.ownNanos())
            .thenComparing(Profile.Site::definition));
    return definitions;
  }
}
