package fathom.tla.profile;

import fathom.model.Profile;
import fathom.model.Profile.Activity;
import fathom.tla.codegen.Program;
import fathom.tla.compile.part.ActionLabel;
import fathom.tla.compile.part.CompiledSpec;
import fathom.tla.expand.EdgeLabeller;
import fathom.tla.ir.CodeSite;
import fathom.tla.memo.Memo;
import fathom.tla.memo.MemoizedPredicates;
import fathom.tla.reduce.Reduction;
import fathom.tla.step.StepRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out from samples of a thread's stack what it has spent its time on. The classes on a stack
 * give the activity, and the line numbers of compiled code give the chain of definitions.
 */
final class TimeSamples {
  /** The start of the names of classes that do one thing, whichever others they call for it. */
  private record Marker(String prefix, Activity activity) {}

  /** The first that is on a stack decides. */
  private static final List<Marker> MARKERS =
      List.of(
          new Marker(ValueCounter.class.getName(), Activity.PROFILING),
          new Marker(EdgeLabeller.class.getName(), Activity.TEMPORAL),
          new Marker(Reduction.class.getPackageName(), Activity.REDUCING),
          new Marker(StepRules.class.getName(), Activity.RULES),
          new Marker(MemoizedPredicates.class.getName(), Activity.RULES),
          // The serial search depends on this package, and so cannot be named in it.
          new Marker("fathom.tla.serial.SerialRules", Activity.RULES));

  private final Program program;
  private final Set<String> actions;
  private final Map<Activity, Map<String, Long>> shares = new HashMap<>();
  private final Map<String, Profile.Site> sites = new HashMap<>();
  private long samples;

  TimeSamples(CompiledSpec spec) {
    program = spec.program();
    actions =
        spec.labels().stream()
            .filter(label -> !label.isWrapper())
            .map(ActionLabel::name)
            .collect(Collectors.toSet());
  }

  /** Takes a stack that stands for so much time. */
  synchronized void add(StackTraceElement[] stack, long nanos) {
    List<CodeSite> chain = chain(stack);
    Activity activity = marked(stack);
    String action = "";
    if (activity == null && chain.isEmpty()) {
      activity = has(stack, Memo.class.getPackageName()) ? Activity.RECALLING : Activity.SUCCESSORS;
    } else if (activity == null) {
      activity = Activity.EVALUATING;
      action =
          chain.stream().map(CodeSite::definition).filter(actions::contains).findFirst().orElse("");
    }
    samples++;
    shares.computeIfAbsent(activity, key -> new HashMap<>()).merge(action, nanos, Long::sum);
    long ownNanos = nanos;
    for (CodeSite link : chain) {
      var site = new Profile.Site(link.definition(), link.place(), nanos, ownNanos);
      sites.merge(link.definition() + " " + link.place(), site, Profile.Site::plus);
      ownNanos = 0;
    }
  }

  /** Returns the innermost place in each definition that is being evaluated, innermost first. */
  private List<CodeSite> chain(StackTraceElement[] stack) {
    List<CodeSite> chain = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (CodeSite site : program.sitesOf(stack)) {
      for (CodeSite link = site; link != null; link = link.caller()) {
        String name = link.definition();
        if (!name.isEmpty()
            && !name.equals("LAMBDA")
            && seen.add(name + " " + link.place().file())) {
          chain.add(link);
        }
      }
    }
    return chain;
  }

  private static @Nullable Activity marked(StackTraceElement[] stack) {
    for (Marker marker : MARKERS) {
      if (has(stack, marker.prefix())) {
        return marker.activity();
      }
    }
    return null;
  }

  private static boolean has(StackTraceElement[] stack, String prefix) {
    for (StackTraceElement frame : stack) {
      String name = frame.getClassName();
      if (name.startsWith(prefix) && !name.equals(Reduction.None.class.getName())) {
        return true;
      }
    }
    return false;
  }

  /** Returns the time since the last call, as the profile of some states. */
  synchronized Profile take(long states, List<Profile.Part> parts) {
    List<Profile.Share> taken = new ArrayList<>();
    shares.forEach(
        (activity, byAction) ->
            byAction.forEach((name, nanos) -> taken.add(new Profile.Share(activity, name, nanos))));
    var profile = new Profile(states, parts, samples, taken, List.copyOf(sites.values()));
    shares.clear();
    sites.clear();
    samples = 0;
    return profile;
  }
}
