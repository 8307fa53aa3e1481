package fathom.coordinator.recovery.journal;

import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.Sources;
import fathom.protocol.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says how a job differs from the one that a checkpoint was taken of. */
public final class JobDiff {
  private static final int MOST_SHOWN_CHARS = 100;
  private static final String BYTE_ORDER_MARK = "\ufeff";

  private final List<String> lines = new ArrayList<>();

  private JobDiff() {}

  /** A line for each difference that could change a count or the verdict. */
  public static List<String> between(Job saved, Job now) {
    var changes = new JobDiff();
    Sources before = saved.sources();
    Sources after = now.sources();
    changes.value("The spec", before.root(), after.root());
    var modules = new TreeSet<>(before.modules().keySet());
    modules.addAll(after.modules().keySet());
    for (String name : modules) {
      changes.text(name + ".tla", before.modules().get(name), after.modules().get(name));
    }
    changes.text(after.configName(), before.config(), after.config());
    changes.value("--const", listed(before.constants()), listed(after.constants()));
    changes.value("--invariant", listed(before.invariants()), listed(after.invariants()));
    for (String operator : after.javaOverrides()) {
      if (!before.javaOverrides().contains(operator)) {
        changes.lines.add(
            operator + " ran by its TLA+ definition. To go on that way, give --ignore-java.");
      }
    }
    if (!before.javaCode().equals(after.javaCode())) {
      changes.lines.add(
          after.javaCode().hasClasses()
              ? "The Java code is not that of the earlier run."
              : "Java code was run. To go on that way, give --allow-java.");
    }
    CheckRequests oldRequests = before.requests();
    CheckRequests newRequests = after.requests();
    changes.value("--reach", listed(oldRequests.goals()), listed(newRequests.goals()));
    changes.value("What to draw", "" + oldRequests.projection(), "" + newRequests.projection());
    changes.value("Allowing deadlock", oldRequests.allowsDeadlock(), newRequests.allowsDeadlock());
    changes.inputs(before.inputs(), after.inputs());
    changes.value("--keep-going", oldRequests.keepGoing() != null, newRequests.keepGoing() != null);
    changes.value(
        "-postCondition",
        listed(oldRequests.postconditions()),
        listed(newRequests.postconditions()));
    changes.value("-generate", oldRequests.samplesLargeSets(), newRequests.samplesLargeSets());
    changes.value("--reduce", given(oldRequests.reduces()), given(newRequests.reduces()));
    changes.value("--seed", saved.seed(), now.seed());
    changes.value("The run", kind(saved), kind(now));
    return changes.lines;
  }

  private void inputs(Inputs before, Inputs after) {
    var names = new TreeSet<>(before.variables().keySet());
    names.addAll(after.variables().keySet());
    for (String name : names) {
      // The values may be secrets, so they are not shown.
      if (!Objects.equals(before.variables().get(name), after.variables().get(name))) {
        lines.add("--env " + name + " has changed.");
      }
    }
    Map<String, String> old = versions(before);
    Map<String, String> fresh = versions(after);
    var paths = new TreeSet<>(old.keySet());
    paths.addAll(fresh.keySet());
    paths.stream()
        .filter(path -> !Objects.equals(old.get(path), fresh.get(path)))
        .forEach(path -> lines.add("The data in " + path + " has changed."));
    value("--depth-first", before.depthFirst(), after.depthFirst());
    value(
        "Having an --output-dir",
        before.outputDirectory() != null,
        after.outputDirectory() != null);
  }

  private static Map<String, String> versions(Inputs inputs) {
    Map<String, String> versions = new HashMap<>();
    inputs.files().forEach(file -> versions.put(file.path(), file.version()));
    return versions;
  }

  private static String kind(Job job) {
    return job.sampling() == null
        ? "a check"
        : "a simulation with --first %s --max-depth %s"
            .formatted(job.sampling().first(), job.maxDepth());
  }

  private static String given(boolean isGiven) {
    return isGiven ? "given" : "not given";
  }

  private static String listed(List<String> options) {
    return options.isEmpty() ? "not given" : String.join(", ", options);
  }

  private void value(String name, Object before, Object after) {
    if (!before.equals(after)) {
      lines.add(name + " was " + before + ", and is now " + after + ".");
    }
  }

  private void text(String file, @Nullable String before, @Nullable String after) {
    if (before == null || after == null) {
      lines.add(file + (before == null ? " is new." : " is no longer used."));
      return;
    }
    List<String> old = linesOf(before);
    List<String> fresh = linesOf(after);
    for (int i = 0; i < Math.max(old.size(), fresh.size()); i++) {
      if (i >= old.size() || i >= fresh.size() || !old.get(i).equals(fresh.get(i))) {
        lines.add(file + " differs first at line " + (i + 1) + ":");
        lines.add("  was: " + shown(old, i));
        lines.add("  now: " + shown(fresh, i));
        return;
      }
    }
  }

  /** Leaves out what an editor or a checkout changes unasked: the mark, and the ends of lines. */
  private static List<String> linesOf(String text) {
    String plain = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    return plain.stripTrailing().lines().map(String::stripTrailing).toList();
  }

  private static String shown(List<String> text, int index) {
    String line = index < text.size() ? text.get(index) : "(the end of the file)";
    return line.length() <= MOST_SHOWN_CHARS ? line : line.substring(0, MOST_SHOWN_CHARS) + "...";
  }
}
