package fathom.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Every option, with its line of help. {@link Subcommand} says which command takes which. Where
 * commands word the same option differently, it has a constant for each wording.
 */
enum CliOption {
  CONFIG("--config FILE", "The config. Default: the .cfg beside the spec."),
  LIB("--lib PATH", "Another directory or jar to search for modules. Repeatable."),
  CONST("--const NAME=EXPR", "Set a constant, on top of the config. Repeatable."),
  INVARIANT("--invariant EXPR", "Check one more invariant. Repeatable."),
  REACH("--reach EXPR", "Fail unless some state satisfies it; show a trace. Repeatable."),
  NO_DEADLOCK("--no-deadlock", "Do not check for deadlock."),
  ALLOW_JAVA("--allow-java", "Run the spec's Java overrides, which can do whatever you can."),
  IGNORE_JAVA("--ignore-java", "Run the TLA+ definitions of operators that Java code overrides."),
  ENV("--env NAME[=VALUE]", "Put a variable into IOEnv. Default: its value here. Repeatable."),
  DATA("--data PATH", "Another file or directory that the spec may read. Repeatable."),
  OUTPUT_DIR("--output-dir DIR", "Let the spec write files there. Not on a cluster."),
  DEPTH_FIRST("--depth-first", "Take the newest state from the queue, on one thread."),
  KEEP_GOING("--keep-going", "Go on after a violation, and show a trace for each broken rule."),
  REDUCE("--reduce", "Merge the states that are proved to behave alike."),
  PROFILE("--profile", "Say where the states and the time come from."),
  MAX_DEPTH("--max-depth N", "Check the states at depth N, but do not expand them."),
  MAX_TIME("--max-time TIME", "Stop with a checkpoint after this long, such as 90s or 24h."),
  CHECKPOINT_EVERY("--checkpoint-every TIME", "The time between two checkpoints. Default: 5m."),
  SEED("--seed N", "The seed of the spec's random choices. Default: 0."),
  NO_MEMO("--no-memo", "Do not reuse the results of actions and invariants."),

  SIMULATE("--simulate", "Run random behaviours, as 'fathom simulate'."),
  BEHAVIOURS("--behaviours N", "End after N behaviours."),
  FIRST("--first N", "Start at behaviour number N. Default: 1."),
  SIMULATION_TIME("--max-time TIME", "End after this long, such as 90s or 24h."),
  SIMULATION_DEPTH("--max-depth N", "The most states of a behaviour. Default: 100."),
  SIMULATION_SEED("--seed N", "The seed of every random choice. Default: a new one."),

  // The start script reads these three too, to size the JVM.
  NODES("--nodes N", "Start N worker processes. Default: one worker in this process."),
  THREADS("--threads N", "Threads for each worker. Default: its share of the cores."),
  MEMORY("--memory SIZE", "For each worker, such as 2g. Default: its share of half the RAM."),

  DIR("--dir DIR", "Where states and checkpoints go. Default: a scratch directory."),
  CHECKPOINTS("--checkpoints STORE", "A directory, or s3://BUCKET/PREFIX. Default: inside --dir."),
  RESUME("--resume", "Go on from the last checkpoint. With --dir, the spec may be left out."),
  DIRECT_READS("--direct-reads", "Read stored states past the page cache."),
  CYCLES_AT_END(
      "--cycles-at-end", "For liveness, check for cycles only once the search has ended."),

  JSON("--json FILE", "Write the result file; - is standard output."),
  STATES("--states", "Show whole states in a trace, not only what changed."),
  COVERAGE("--coverage", "Show each action's steps and new states."),
  HTML("--html FILE", "Write the result as one page."),
  ITF("--itf FILE", "Write a trace as ITF, for 'fathom replay'."),
  MERMAID("--mermaid FILE", "Write a trace as a Mermaid diagram."),
  PICK("--pick N", "Take trace N, of several. Default: 1."),
  GRAPH("--graph FILE", "Draw the states: DOT in a .dot file, else Mermaid."),
  PROJECT("--project EXPR", "With --graph: draw the values of this expression."),
  TESTS("--tests DIR", "Write ITF traces that together take every step."),
  LOG_ENV("--log-env NAME", "The field of IOEnv that gets each log's path. Default: JSON."),
  LOG_THREADS("--threads N", "How many logs are checked at once. Default: the cores."),
  LOG_MEMORY("--memory SIZE", "For all logs together, such as 2g. Default: half the RAM."),
  LOG_STATES("--states", "Show long values whole, and every candidate action."),
  EXPLORE_MEMORY("--memory SIZE", "For the spec, such as 2g. Default: half the RAM."),
  JUNIT("--junit FILE", "Write the results as JUnit XML."),

  CLUSTER("--cluster URL", "The coordinator. Default: $FATHOM_CLUSTER."),
  CREDENTIALS("--credentials PATH", "A file or directory of them. Default: $FATHOM_CREDENTIALS."),
  MIN_WORKERS("--min-workers N", "Start only when N workers have joined. Default: 1."),
  MAX_WORKERS("--max-workers N", "The most workers that the job takes. Default: no limit."),
  PRIORITY("--priority N", "On a cluster, a higher one gets its workers first. Default: 0."),
  LABEL("--label TEXT", "Shown by 'fathom jobs'."),
  WAIT("--wait", "Watch the job, and end with its exit code."),
  KEY("--idempotency-key KEY", "Make no second job if one has this key."),
  RESUME_DEPTH(
      "--max-depth N", "Go on to this depth. Default: as before, or all if it was reached."),
  RESUME_TIME("--max-time TIME", "Pause again after this long."),
  PAGE_PORT("--port PORT", "Serve the pages on this port of 127.0.0.1. Default: any free one."),
  FROM("--from STORE", "Read it from a checkpoint store, with no cluster."),
  FROM_KEY("--idempotency-key KEY", "With --from: take only the batch that had this key."),

  USER("--user NAME", "Write DIR/NAME.pem, which can change only its own jobs. Repeatable."),
  ADMIN("--admin NAME", "The same, but it can change any job, and revoke users. Repeatable."),
  REVOKE("--revoke NAME", "Shut a user out, at once. The user's jobs go on. Repeatable."),
  RESTORE("--restore NAME", "Let all credentials of that name in again. Repeatable."),

  NODE_DIR("--dir DIR", "A directory for this process alone."),
  ADVERTISE("--advertise HOST", "How other hosts reach this one, if not at the bound address."),
  CONTROL_PORT("--control-port PORT", "For membership and commands. Default: any free port."),
  INSECURE("--insecure", "Listen beyond loopback with no credentials."),
  API_LISTEN("--listen HOST:PORT", "Where the API listens. Default: 127.0.0.1:7400."),
  WORKER_TIMEOUT("--worker-timeout TIME", "When to give a silent worker up. Default: 30s."),
  WORKER_LISTEN("--listen HOST", "Default: the address by which it reaches the coordinator."),
  EXCHANGE_PORT("--exchange-port PORT", "For states from other workers. Default: any free port."),
  WORKER_THREADS("--threads N", "Default: the cores."),
  WORKER_MEMORY("--memory SIZE", "The most that it may hold, such as 2g. Default: half the RAM."),
  MAX_DISK("--max-disk SIZE", "Count the disk as full when its files hold this much, such as 90g."),
  WORKER_ALLOW_JAVA("--allow-java", "Run the Java code of any client's job, with no sandbox."),
  SIDE_MEMORY("--side-memory SIZE", "The part of it for small jobs, or 0. Default: up to 1g."),
  SIDE_PORT("--side-port PORT", "The side process's control port. Default: any free port."),
  WORKER_GIVE_UP("--give-up-after TIME", "End, with 20, after this long with no coordinator."),
  BATCH_KEY("--idempotency-key KEY", "A later start with this key repeats the verdict."),
  TOTAL_THREADS("--total-threads N", "How many the workers will have, to cut enough shards."),
  BATCH_GIVE_UP(
      "--give-up-after TIME", "Stop after this long held, or short of workers. Default: 20m."),
  TERMINATION_LOG("--termination-log FILE", "Write the verdict there, in a few lines."),

  // These serve help and completion. TlcFlags reads them, since TLC has a syntax of its own.
  TLC_CONFIG("-config FILE", "The config."),
  TLC_WORKERS("-workers N|auto", "The threads."),
  TLC_DEADLOCK("-deadlock", "Do not check for deadlock."),
  TLC_DFID("-dfid DEPTH", "Search only to this depth."),
  TLC_INV("-inv EXPR", "Check one more invariant."),
  TLC_SEED("-seed N", "The seed of random choices."),
  TLC_INV_LEVEL("-invlevel N", "Check that no behaviour reaches N states."),
  TLC_POSTCONDITION("-postCondition MODULE!NAME", "Check one more postcondition."),
  TLC_CONTINUE("-continue", "Go on after a violation, and show a trace for each broken rule."),
  TLC_SIMULATE("-simulate [num=N,file=F]", "Run random behaviours, N for each thread."),
  TLC_GENERATE("-generate [num=N,file=F]", "The same, drawing from sets too large to list."),
  TLC_DEPTH("-depth STEPS", "The most steps of a behaviour."),
  TLC_METADIR("-metadir DIR", "Where states and checkpoints go."),
  TLC_CLEANUP("-cleanup", "Remove the working files, as every run does."),
  TLC_CHECKPOINT("-checkpoint MINUTES", "The time between two checkpoints; 0 is never."),
  TLC_RECOVER("-recover DIR", "Go on from the last checkpoint there."),
  TLC_TOOL("-tool", "Mark each message, for an editor."),
  TLC_COVERAGE("-coverage MINUTES", "Show each action's steps and new states, at the end."),
  TLC_DIFFTRACE("-difftrace", "Show only what changed in a trace."),
  TLC_NOWARNING("-nowarning", "Show no warnings."),
  TLC_CLASS_PATH("-cp PATH", "More directories and jars of modules."),
  TLC_DUMP("-dump [dot] FILE", "Write the states, or their graph."),
  TLC_DUMP_TRACE("-dumpTrace FORMAT FILE", "Write the trace as json, tlc, tla or tlcplain."),

  // TlcFlags passes these on for flags that `check` has no option for.
  POSTCONDITION("--postcondition MODULE!NAME", "Check one more postcondition."),
  SAMPLE_LARGE_SETS(
      "--sample-large-sets", "Try only a few elements of a very large set in a step.");

  /** Options that a command's help lists under one heading. */
  record OptionGroup(String heading, List<CliOption> options) {
    static final OptionGroup SPEC =
        of(
            "What to check",
            CONFIG,
            LIB,
            CONST,
            INVARIANT,
            NO_DEADLOCK,
            ALLOW_JAVA,
            IGNORE_JAVA,
            ENV,
            DATA,
            OUTPUT_DIR,
            DEPTH_FIRST);
    static final OptionGroup MODEL =
        SPEC.with(
            REACH,
            KEEP_GOING,
            REDUCE,
            PROFILE,
            MAX_DEPTH,
            MAX_TIME,
            CHECKPOINT_EVERY,
            SEED,
            NO_MEMO);
    static final OptionGroup SAMPLING = of("To sample it instead", SIMULATE, BEHAVIOURS, FIRST);
    static final OptionGroup MACHINE = of("How to run it", NODES, THREADS, MEMORY);
    static final OptionGroup RUN = MACHINE.with(DIR, CHECKPOINTS, RESUME);
    static final OptionGroup OUTPUT =
        of("What to show and write", JSON, STATES, COVERAGE, HTML, ITF, MERMAID, PICK);
    static final OptionGroup CLIENT = of("The cluster", CLUSTER, CREDENTIALS);
    static final OptionGroup NODE =
        of("This process", NODE_DIR, CREDENTIALS, INSECURE, ADVERTISE, CONTROL_PORT);
    static final OptionGroup COORDINATING = NODE.with(API_LISTEN, CHECKPOINTS, WORKER_TIMEOUT);

    static OptionGroup of(String heading, CliOption... options) {
      return new OptionGroup(heading, List.of(options));
    }

    OptionGroup with(CliOption... more) {
      List<CliOption> all = new ArrayList<>(options);
      all.addAll(List.of(more));
      return new OptionGroup(heading, all);
    }
  }

  /** As the user types it, with its dashes. */
  final String flag;

  /** Null if the option takes no value. */
  final @Nullable String valueLabel;

  private final String description;

  CliOption(String usage, String description) {
    int space = usage.indexOf(' ');
    flag = space < 0 ? usage : usage.substring(0, space);
    valueLabel = space < 0 ? null : usage.substring(space + 1);
    this.description = description;
  }

  /** Returns a new one each time, since picocli keeps the parsed values in it. */
  OptionSpec spec() {
    OptionSpec.Builder spec = OptionSpec.builder(flag).description(description);
    return valueLabel == null
        ? spec.arity("0").type(boolean.class).build()
        : spec.arity("1").type(String.class).paramLabel(valueLabel).build();
  }
}
