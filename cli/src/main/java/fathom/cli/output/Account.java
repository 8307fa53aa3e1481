package fathom.cli.output;

import fathom.model.Fingerprint;
import fathom.protocol.Job;
import fathom.protocol.Result;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that is told of a check once it has ended.
 *
 * @param job null if the spec could not be read
 */
public record Account(Result result, Path spec, @Nullable Job job, String version, Duration time) {
  /** The birthday bound on the chance that two of the distinct states share a fingerprint. */
  public double collisionChance() {
    double states = (double) result.distinct();
    return Math.scalb(states * Math.max(0, states - 1), -(Fingerprint.BITS + 1));
  }

  long wireBytes() {
    return result.workers().stream().mapToLong(share -> share.usage().wireBytes()).sum();
  }

  long peakDiskBytes() {
    return result.workers().stream().mapToLong(share -> share.usage().peakDiskBytes()).sum();
  }
}
