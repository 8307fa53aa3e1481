package fathom.cli;

import static fathom.cli.CliOption.ADMIN;
import static fathom.cli.CliOption.ALLOW_JAVA;
import static fathom.cli.CliOption.BATCH_GIVE_UP;
import static fathom.cli.CliOption.BATCH_KEY;
import static fathom.cli.CliOption.BEHAVIOURS;
import static fathom.cli.CliOption.CHECKPOINT_EVERY;
import static fathom.cli.CliOption.CLUSTER;
import static fathom.cli.CliOption.CONFIG;
import static fathom.cli.CliOption.CONST;
import static fathom.cli.CliOption.CYCLES_AT_END;
import static fathom.cli.CliOption.DATA;
import static fathom.cli.CliOption.DEPTH_FIRST;
import static fathom.cli.CliOption.DIRECT_READS;
import static fathom.cli.CliOption.ENV;
import static fathom.cli.CliOption.EXCHANGE_PORT;
import static fathom.cli.CliOption.FIRST;
import static fathom.cli.CliOption.FROM;
import static fathom.cli.CliOption.FROM_KEY;
import static fathom.cli.CliOption.GRAPH;
import static fathom.cli.CliOption.IGNORE_JAVA;
import static fathom.cli.CliOption.JSON;
import static fathom.cli.CliOption.JUNIT;
import static fathom.cli.CliOption.KEY;
import static fathom.cli.CliOption.LABEL;
import static fathom.cli.CliOption.LIB;
import static fathom.cli.CliOption.LOG_ENV;
import static fathom.cli.CliOption.LOG_MEMORY;
import static fathom.cli.CliOption.LOG_STATES;
import static fathom.cli.CliOption.LOG_THREADS;
import static fathom.cli.CliOption.MAX_DISK;
import static fathom.cli.CliOption.MAX_WORKERS;
import static fathom.cli.CliOption.MEMORY;
import static fathom.cli.CliOption.MIN_WORKERS;
import static fathom.cli.CliOption.NODES;
import static fathom.cli.CliOption.NO_MEMO;
import static fathom.cli.CliOption.OUTPUT_DIR;
import static fathom.cli.CliOption.OptionGroup.CLIENT;
import static fathom.cli.CliOption.OptionGroup.COORDINATING;
import static fathom.cli.CliOption.OptionGroup.MACHINE;
import static fathom.cli.CliOption.OptionGroup.MODEL;
import static fathom.cli.CliOption.OptionGroup.NODE;
import static fathom.cli.CliOption.OptionGroup.OUTPUT;
import static fathom.cli.CliOption.OptionGroup.RUN;
import static fathom.cli.CliOption.OptionGroup.SAMPLING;
import static fathom.cli.CliOption.OptionGroup.SPEC;
import static fathom.cli.CliOption.PAGE_PORT;
import static fathom.cli.CliOption.PICK;
import static fathom.cli.CliOption.PRIORITY;
import static fathom.cli.CliOption.PROJECT;
import static fathom.cli.CliOption.REACH;
import static fathom.cli.CliOption.REDUCE;
import static fathom.cli.CliOption.RESTORE;
import static fathom.cli.CliOption.RESUME_DEPTH;
import static fathom.cli.CliOption.RESUME_TIME;
import static fathom.cli.CliOption.REVOKE;
import static fathom.cli.CliOption.SEED;
import static fathom.cli.CliOption.SIDE_MEMORY;
import static fathom.cli.CliOption.SIDE_PORT;
import static fathom.cli.CliOption.SIMULATION_DEPTH;
import static fathom.cli.CliOption.SIMULATION_SEED;
import static fathom.cli.CliOption.SIMULATION_TIME;
import static fathom.cli.CliOption.STATES;
import static fathom.cli.CliOption.TERMINATION_LOG;
import static fathom.cli.CliOption.TESTS;
import static fathom.cli.CliOption.TLC_CONFIG;
import static fathom.cli.CliOption.TLC_DUMP_TRACE;
import static fathom.cli.CliOption.TOTAL_THREADS;
import static fathom.cli.CliOption.USER;
import static fathom.cli.CliOption.WAIT;
import static fathom.cli.CliOption.WORKER_ALLOW_JAVA;
import static fathom.cli.CliOption.WORKER_GIVE_UP;
import static fathom.cli.CliOption.WORKER_LISTEN;
import static fathom.cli.CliOption.WORKER_MEMORY;
import static fathom.cli.CliOption.WORKER_THREADS;

import fathom.cli.CliOption.OptionGroup;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;

/**
 * The declaration of every command, from which picocli parses its arguments and writes its help. It
 * uses picocli's programmatic API, since reading annotations would slow every start.
 */
enum Subcommand {
  CHECK(
      "SPEC.tla [OPTION...]",
      "Check a spec on this machine.",
      """
      Exit codes:
        0            ok, approximate, or bounded by --max-depth
        2            a bad command line
        10           a false assumption or postcondition, or a goal that is not reached
        11           deadlock
        12           a broken invariant
        13           a broken property, of safety or liveness
        14           a failed assertion
        20           stopped by --max-time
        75, 76, 77   an error while evaluating the spec, an invariant, a property
        130, 143     stopped by SIGINT, SIGTERM
        150, 151     an error in a module, in the config
        255          unsupported, or a fault of the machine or of Fathom""",
      MODEL,
      RUN.with(DIRECT_READS, CYCLES_AT_END),
      OUTPUT.with(GRAPH, PROJECT, TESTS)),
  SIMULATE(
      "SPEC.tla [OPTION...]",
      "Check random behaviours of a spec, and shorten the first that breaks a rule.",
      """
      With neither --behaviours nor --max-time, it ends after 100,000 or a minute.
      It exits with 0 and the verdict 'sampled' if no behaviour breaks a rule, which is
      no proof that none can. The other exit codes are those of 'fathom check'.""",
      OptionGroup.of(
          "How much to sample",
          BEHAVIOURS,
          FIRST,
          SIMULATION_TIME,
          SIMULATION_DEPTH,
          SIMULATION_SEED),
      SPEC.with(REACH, CHECKPOINT_EVERY, NO_MEMO),
      RUN,
      OUTPUT),
  EXPLORE(
      "SPEC.tla [TRACE.json] [OPTION...]",
      "Step through a spec in a browser, from its start or along a saved trace.",
      "It prints the page's address. The page follows each change to the spec's files.",
      OptionGroup.of(
          "What to explore",
          CliOption.CONFIG,
          LIB,
          CliOption.CONST,
          CliOption.INVARIANT,
          ALLOW_JAVA,
          IGNORE_JAVA,
          ENV,
          DATA,
          SEED,
          PICK),
      OptionGroup.of("How to run it", PAGE_PORT, CliOption.EXPLORE_MEMORY)),
  SUITE(
      "FILE [OPTION...]",
      "Run checks against their expected results.",
      """
      It exits with 1 if a result is not the expected one. The file is YAML:

        spec: Lock.tla
        checks:
          - {config: Lock.cfg, sweep: {MaxToken: [2, 5]}, expect: pass}
          - {config: Lock.cfg, constants: {Fenced: FALSE}, expect: NoStaleWrite, after: Write}""",
      MACHINE.with(JUNIT),
      CLIENT.with(PRIORITY)),
  VALIDATE(
      "SPEC.tla LOG... [OPTION...]",
      "Check logs against a trace spec, and say why one is rejected.",
      """
      It exits with 0 if every log is accepted, and with 1 if one is rejected. Otherwise it exits as
      a check would, with the error that left a log without an answer.""",
      SPEC.with(LOG_ENV, SEED),
      OptionGroup.of("How to run it", LOG_THREADS, LOG_MEMORY),
      OptionGroup.of("What to show and write", JSON, JUNIT, LOG_STATES)),
  REPLAY(
      "TRACE.json SPEC.tla [OPTION...]",
      "Run a trace from --itf or --json against a changed spec.",
      "It exits as a check would if the trace still breaks a rule, and otherwise with 0.",
      SPEC.with(SEED),
      OptionGroup.of("What to show", STATES, PICK)),
  EVAL(
      "[EXPR] [SPEC.tla] [OPTION...]",
      "Print the value of a constant expression, alone or in a spec's scope.",
      """
      With no expression it is a prompt, which also takes definitions. The spec needs no config.
      It exits with 75 if the expression has no value, and with 151 if it cannot be read.""",
      OptionGroup.of(
          "What it may use",
          CONFIG,
          LIB,
          CONST,
          ALLOW_JAVA,
          IGNORE_JAVA,
          ENV,
          DATA,
          OUTPUT_DIR,
          SEED)),
  TLC(
      "[FLAG...] SPEC.tla",
      "Check a spec as 'java tlc2.TLC' would, and print the same lines.",
      "TLC's tuning flags are ignored with a note. The rest are refused.",
      new OptionGroup("TLC's flags", List.copyOf(EnumSet.range(TLC_CONFIG, TLC_DUMP_TRACE))),
      OptionGroup.of(
          "As for 'fathom check'",
          LIB,
          REDUCE,
          MEMORY,
          NODES,
          ALLOW_JAVA,
          IGNORE_JAVA,
          ENV,
          DATA,
          OUTPUT_DIR,
          DEPTH_FIRST)),
  TRANSLATE(
      "SPEC.tla",
      "Translate a module's PlusCal algorithm, in place.",
      "The former text is kept as SPEC.old, and a config is written if there is none."),
  CREDENTIALS(
      "DIR [OPTION...]",
      "Make a standing cluster's credentials, for mutual TLS, or add users to them.",
      """
      DIR/coordinator.pem   for the coordinator
      DIR/worker.pem        for every worker
      DIR/client.pem        for whoever runs the cluster: it can change any job, and add users
      DIR/authority.pem     public; other HTTP clients check the coordinator by it

      A user can be added at any time, where DIR has client.pem. The cluster need not be told.""",
      OptionGroup.of("Users", USER, ADMIN)),
  USERS(
      "--cluster URL [OPTION...]",
      "List a cluster's users, shut one out, or let one in again.",
      "",
      CLIENT.with(REVOKE, RESTORE)),
  COORDINATOR(
      "--dir DIR [OPTION...]",
      "Take a cluster's jobs, and divide between them the workers that join.",
      "It prints its URL.",
      COORDINATING),
  WORKER(
      "--cluster URL --dir DIR [OPTION...]",
      "Join a coordinator, as soon as there is one, and work on its jobs.",
      "On SIGTERM it hands its states over and leaves. It ends with the check of 'fathom batch'.",
      NODE.with(
          CLUSTER,
          EXCHANGE_PORT,
          WORKER_LISTEN,
          WORKER_THREADS,
          WORKER_MEMORY,
          MAX_DISK,
          SIDE_MEMORY,
          SIDE_PORT,
          DIRECT_READS,
          WORKER_ALLOW_JAVA,
          WORKER_GIVE_UP)),
  SUBMIT(
      "SPEC.tla --cluster URL [OPTION...]",
      "Parse a spec, send it to a cluster, and print the job's id.",
      "",
      MODEL,
      SAMPLING,
      CLIENT.with(MIN_WORKERS, MAX_WORKERS, PRIORITY, LABEL, WAIT, KEY, JSON)),
  JOBS("--cluster URL [OPTION...]", "List a cluster's jobs, oldest first.", "", CLIENT.with(JSON)),
  STATUS(
      "[JOB] --cluster URL [OPTION...]",
      "Say how far a job is, or what it waits for.",
      "",
      CLIENT.with(JSON)),
  WATCH(
      "[JOB] --cluster URL [OPTION...]",
      "Show a job live, and end with its exit code.",
      "Ctrl-C leaves the job running.",
      CLIENT,
      OUTPUT),
  RESULT(
      "[JOB] --cluster URL [OPTION...]",
      "Print a job's result as 'fathom check' would, and end with its exit code.",
      "",
      CLIENT.with(FROM, FROM_KEY),
      OUTPUT),
  PAUSE("Stop a job at a checkpoint, and free its workers for others."),
  RESUME(
      "Queue a paused, bounded or failed job, to go on from its checkpoint.",
      RESUME_DEPTH,
      RESUME_TIME),
  CANCEL("End a job for good."),
  DELETE("Remove a job that has ended or is paused, with its result and its checkpoints."),
  UI(
      "--cluster URL [OPTION...]",
      "Serve a cluster's queue, workers and jobs as live pages, for a browser.",
      "It prints their address, with which anyone on this machine can act with your credentials.",
      CLIENT.with(PAGE_PORT)),
  BATCH(
      "SPEC.tla --dir DIR [OPTION...]",
      "Be the coordinator of one check, for a scheduler such as Kubernetes.",
      """
      Started again, it goes on from its checkpoint.
      When the check ends, so do its workers. 'fathom result --from STORE' then has the result.
      It ends with the verdict's exit code, but with 254 for a 255 that is not worth a new start.""",
      MODEL,
      SAMPLING,
      OptionGroup.of(
          "How to run it", MIN_WORKERS, TOTAL_THREADS, BATCH_GIVE_UP, BATCH_KEY, TERMINATION_LOG),
      COORDINATING),
  COMPLETION(
      "bash|zsh",
      "Print a shell's script that completes commands, options and files.",
      "To use it: source <(fathom completion bash)");

  private static final int HELP_WIDTH = 100;

  private final String synopsis;
  private final String summary;
  private final String footer;

  @SuppressWarnings("ImmutableEnumChecker") // No list in it is ever changed.
  private final List<OptionGroup> groups;

  Subcommand(String synopsis, String summary, String footer, OptionGroup... groups) {
    this.synopsis = synopsis;
    this.summary = summary;
    this.footer = footer;
    this.groups = List.of(groups);
  }

  /** A command that changes one job. */
  Subcommand(String summary, CliOption... options) {
    this("JOB --cluster URL [OPTION...]", summary, "", CLIENT.with(JSON).with(options));
  }

  static Subcommand named(String word) throws UsageException {
    for (Subcommand command : values()) {
      if (command.word().equals(word)) {
        return command;
      }
    }
    throw new UsageException(
        word.isEmpty()
            ? "a command is needed, such as 'fathom check SPEC.tla'"
            : "there is no command '" + word + "'");
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  ParsedArguments parse(List<String> words) throws UsageException {
    return ParsedArguments.parse(words, groups);
  }

  /** Returns the model that help and completion are made from. */
  CommandSpec spec() {
    CommandSpec spec = CommandSpec.create().name(word());
    for (OptionGroup group : groups) {
      var section = ArgGroupSpec.builder().validate(false).heading("%n" + group.heading() + ":%n");
      group.options().forEach(option -> section.addArg(option.spec()));
      spec.addArgGroup(section.build());
    }
    spec.usageMessage().customSynopsis("fathom " + word() + " " + synopsis).description(summary);
    if (!footer.isEmpty()) {
      spec.usageMessage().footerHeading("%n").footer(footer.split("\n", -1));
    }
    return spec;
  }

  String help() {
    return help(spec());
  }

  /** Returns the help of {@code fathom} itself. */
  static String overview() {
    CommandSpec spec = CommandSpec.create();
    for (Subcommand command : values()) {
      spec.addSubcommand(command.word(), command.spec());
    }
    spec.usageMessage()
        .customSynopsis("fathom COMMAND [ARGUMENT...] | fathom COMMAND --help | fathom --version")
        .description("Fathom is a compiled, distributed model checker for TLA+.")
        .commandListHeading("%nCommands:%n");
    return help(spec);
  }

  private static String help(CommandSpec spec) {
    spec.usageMessage()
        .descriptionHeading("%n")
        .sortOptions(false)
        .width(HELP_WIDTH)
        .longOptionsMaxWidth(25);
    return new CommandLine(spec).setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
  }
}
