package fathom.report.text;

import fathom.model.Sample;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Sampling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts a simulation in words. */
public final class SampleView {
  private SampleView() {}

  /** Says what is about to run, and so leaves the seed behind even if the process is killed. */
  public static String opening(Job job, Sampling sampling, @Nullable Duration maxTime) {
    List<String> ends = new ArrayList<>();
    if (sampling.behaviours() != null) {
      ends.add("after " + TextFormat.count(sampling.behaviours(), "behaviour"));
    }
    if (maxTime != null) {
      ends.add("after " + TextFormat.time(maxTime));
    }
    return "Simulating with --seed %s. It ends %s, or at Ctrl-C."
        .formatted(job.seed(), String.join(", ", ends));
  }

  static List<SummaryRow> facts(Job job, Result result, Sample sample) {
    List<SummaryRow> facts = new ArrayList<>();
    facts.add(
        new SummaryRow(
            "Sampled",
            "%s, %s, %s generated, depth %s, seed %s"
                .formatted(
                    TextFormat.count(sample.behaviours(), "behaviour"),
                    TextFormat.count(sample.steps(), "step"),
                    TextFormat.count(sample.generated(), "state"),
                    TextFormat.count(sample.depth()),
                    job.seed())));
    facts.add(
        new SummaryRow(
            "Coverage",
            "a random sample of the space, in behaviours of at most "
                + TextFormat.count(job.maxDepth(), "state")));
    Result.Origin origin =
        result.violations().isEmpty() ? null : result.violations().get(0).origin();
    if (origin != null) {
      boolean isSerial = result.description() != null && result.description().serialOrder() != null;
      String alone = " --first " + origin.behaviour() + " --behaviours 1";
      facts.add(
          new SummaryRow(
              "Reproduce",
              "with the same options and --seed " + job.seed() + (isSerial ? "" : alone)));
    }
    return facts;
  }

  /** Introduces a trace of so many states. */
  static String origin(Result.Origin origin, int length) {
    String start =
        "Behaviour " + origin.behaviour() + " has " + TextFormat.count(origin.length(), "state");
    return start + (length < origin.length() ? ", shortened to " + TextFormat.count(length) : "");
  }
}
