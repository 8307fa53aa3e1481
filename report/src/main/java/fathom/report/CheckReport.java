package fathom.report;

import fathom.model.Fingerprint;
import fathom.model.Model;
import fathom.protocol.Job;
import fathom.protocol.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a check, with what every output format needs beside it.
 *
 * @param job null if the spec could not be read
 */
public record CheckReport(
    Result result, Path spec, @Nullable Job job, String version, Duration time) {
  public CheckReport with(Result other) {
    return new CheckReport(other, spec, job, version, time);
  }

  /** Whether the search ran on one thread, in TLC's order. */
  public boolean isSerial() {
    return result.description() != null && result.description().serialOrder() != null;
  }

  /** The birthday bound on the chance that two of the distinct states share a fingerprint. */
  public double collisionChance() {
    double states = (double) result.distinct();
    return Math.scalb(states * Math.max(0, states - 1), -(Fingerprint.BITS + 1));
  }

  /** Whether a goal was not reached, in a search that {@code --max-depth} cut off. */
  public boolean isUnreachedInBound() {
    return result.verdict().name().equals("unreached")
        && job != null
        && job.sampling() == null
        && job.maxDepth() == result.depth();
  }

  /** Whether the whole space was explored, and every rule is decided in it. */
  public boolean isWhole() {
    if (result.isExhaustive()) {
      return !result.violations().isEmpty();
    }
    return List.of("ok", "approximate", "postcondition", "unreached")
            .contains(result.verdict().name())
        && result.sample() == null
        && !isUnreachedInBound();
  }

  /** The liveness properties that were neither shown to hold nor found to be violated. */
  public List<String> undecided() {
    Model.Description model = result.description();
    if (model == null || isWhole()) {
      return List.of();
    }
    List<String> names = new ArrayList<>(model.liveness());
    for (Result.Violation violation : result.violations()) {
      if (violation.finding().outcome().breaksARule()) {
        names.remove(violation.finding().name());
      }
    }
    return names;
  }

  public long wireBytes() {
    return result.workers().stream().mapToLong(share -> share.usage().wireBytes()).sum();
  }

  public long peakDiskBytes() {
    return result.workers().stream().mapToLong(share -> share.usage().peakDiskBytes()).sum();
  }
}
