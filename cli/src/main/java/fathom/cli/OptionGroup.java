package fathom.cli;

import static fathom.cli.CliOption.ADVERTISE;
import static fathom.cli.CliOption.API_LISTEN;
import static fathom.cli.CliOption.BEHAVIOURS;
import static fathom.cli.CliOption.CHECKPOINTS;
import static fathom.cli.CliOption.CHECKPOINT_EVERY;
import static fathom.cli.CliOption.CLUSTER;
import static fathom.cli.CliOption.CONFIG;
import static fathom.cli.CliOption.CONST;
import static fathom.cli.CliOption.CONTROL_PORT;
import static fathom.cli.CliOption.COVERAGE;
import static fathom.cli.CliOption.CREDENTIALS;
import static fathom.cli.CliOption.DIR;
import static fathom.cli.CliOption.FIRST;
import static fathom.cli.CliOption.HTML;
import static fathom.cli.CliOption.IGNORE_JAVA;
import static fathom.cli.CliOption.INSECURE;
import static fathom.cli.CliOption.INVARIANT;
import static fathom.cli.CliOption.ITF;
import static fathom.cli.CliOption.JSON;
import static fathom.cli.CliOption.LIB;
import static fathom.cli.CliOption.MAX_DEPTH;
import static fathom.cli.CliOption.MAX_TIME;
import static fathom.cli.CliOption.MEMORY;
import static fathom.cli.CliOption.MERMAID;
import static fathom.cli.CliOption.NODES;
import static fathom.cli.CliOption.NODE_DIR;
import static fathom.cli.CliOption.NO_DEADLOCK;
import static fathom.cli.CliOption.NO_MEMO;
import static fathom.cli.CliOption.PICK;
import static fathom.cli.CliOption.REACH;
import static fathom.cli.CliOption.RESUME;
import static fathom.cli.CliOption.SEED;
import static fathom.cli.CliOption.SIMULATE;
import static fathom.cli.CliOption.STATES;
import static fathom.cli.CliOption.THREADS;
import static fathom.cli.CliOption.WORKER_TIMEOUT;

import java.util.ArrayList;
import java.util.List;

/** Options that a command's help lists under one heading. */
record OptionGroup(String heading, List<CliOption> options) {
  static final OptionGroup SPEC =
      of("What to check", CONFIG, LIB, CONST, INVARIANT, NO_DEADLOCK, IGNORE_JAVA);
  static final OptionGroup MODEL =
      SPEC.with(REACH, MAX_DEPTH, MAX_TIME, CHECKPOINT_EVERY, SEED, NO_MEMO);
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
