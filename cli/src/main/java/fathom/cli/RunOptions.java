package fathom.cli;

import static fathom.cli.Arguments.flag;
import static fathom.cli.Arguments.option;

import fathom.coordinator.round.RunPolicy;
import fathom.protocol.Job;
import fathom.storage.Stores;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/**
 * The arguments that say how a check uses this machine.
 *
 * @param nodes how many worker processes to start; 0 for one worker inside this process
 * @param threads for each worker
 * @param checkpoints the store's location; null for a folder inside {@code dir}
 */
record RunOptions(
    int nodes,
    int threads,
    @Nullable Path dir,
    @Nullable String checkpoints,
    Start start,
    boolean directReads,
    RunPolicy.CycleChecks looks,
    @Nullable String json) {
  /** Where a check starts. */
  enum Start {
    AFRESH,
    /** From the last checkpoint, which must be of the spec that is named. */
    RESUME,
    /** From the last checkpoint, with the spec that it holds. */
    RESUME_STORED
  }

  static final int MAX_THREADS = 1024;

  private static final Option NODES =
      option("nodes", "N", "Start N worker processes. Default: one worker in this process.");
  private static final Option THREADS =
      option("threads", "N", "Threads for each worker. Default: its share of the cores.");

  /** The launcher reads this one, since it sizes the JVM. */
  private static final Option MEMORY =
      option("memory", "SIZE", "For each worker, such as 2g. Default: its share of half the RAM.");

  static final Option DIR =
      option("dir", "DIR", "Where states and checkpoints go. Default: a scratch folder.");
  private static final Option CHECKPOINTS =
      option("checkpoints", "STORE", "Another folder for checkpoints, or s3://BUCKET/PREFIX.");
  static final Option RESUME =
      flag("resume", "Go on from the last checkpoint. With --dir, the spec may be left out.");
  static final Option DIRECT_READS =
      flag("direct-reads", "Read stored states past the page cache.");
  static final Option CYCLES_AT_END =
      flag("cycles-at-end", "For liveness, look for cycles only once the search has ended.");
  static final Option JSON = option("json", "FILE", "Write the result file; - is standard output.");

  static final List<Option> ALL =
      List.of(NODES, THREADS, MEMORY, DIR, CHECKPOINTS, RESUME, DIRECT_READS, CYCLES_AT_END, JSON);

  /** Those that say how much of this machine a check takes. */
  static final List<Option> OF_MACHINE = List.of(NODES, THREADS, MEMORY);

  static RunOptions of(Arguments arguments) throws ParseException {
    int nodes = arguments.count(NODES, Job.DEFAULT_SHARDS, 0);
    int share = Math.max(1, Runtime.getRuntime().availableProcessors() / Math.max(1, nodes));
    String checkpoints = arguments.text(CHECKPOINTS);
    if (checkpoints != null) {
      try {
        Stores.at(checkpoints).close();
      } catch (IllegalArgumentException e) {
        throw new ParseException(e.getMessage());
      }
    } else if (arguments.has(RESUME) && !arguments.has(DIR) && !arguments.hasOperands()) {
      throw new ParseException(
          "--resume needs the spec, the --dir or the --checkpoints of the earlier run");
    }
    Start resumes = arguments.hasOperands() ? Start.RESUME : Start.RESUME_STORED;
    return new RunOptions(
        nodes,
        arguments.count(THREADS, MAX_THREADS, share),
        arguments.path(DIR),
        checkpoints,
        arguments.has(RESUME) ? resumes : Start.AFRESH,
        arguments.has(DIRECT_READS),
        arguments.has(CYCLES_AT_END) ? RunPolicy.CycleChecks.AT_END : RunPolicy.CycleChecks.USUAL,
        json(arguments));
  }

  static @Nullable String json(Arguments arguments) throws ParseException {
    String json = arguments.text(JSON);
    if (json != null && (json.endsWith(".tla") || json.endsWith(".cfg"))) {
      throw new ParseException("--json would overwrite a spec or a config: " + json);
    }
    return json;
  }
}
