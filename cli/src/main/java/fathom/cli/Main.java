package fathom.cli;

import fathom.model.Explorer;
import fathom.protocol.Verdict;
import fathom.report.Version;
import fathom.report.text.TextFormat;
import fathom.runner.FailureMessages;
import fathom.runner.StopSignals;
import fathom.runner.training.TrainingRun;
import fathom.tla.parse.FrontEnd;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The entry point. The launcher sizes the JVM before it gets here. */
public final class Main {
  /** Made ahead, since it is shown when even the report of a fault has failed. */
  private static final byte[] NO_VERDICT =
      "fathom: failed with no verdict, most likely out of memory. Give it more with --memory.\n"
          .getBytes(StandardCharsets.UTF_8);

  @SuppressWarnings("UnusedVariable") // Given up to make room for the exit when the heap is full.
  private static byte @Nullable [] reserve;

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    exitAfter(() -> execute(List.of(args)));
  }

  /**
   * Runs a command, and ends the process with the code that it returns, or as failed if it returns
   * none. A JVM whose last thread dies exits with 0, as if the spec had passed. So this thread
   * outlives the command's, and if even this one dies, the JVM exits with 1.
   */
  public static void exitAfter(IntSupplier command) throws InterruptedException {
    var code = new AtomicInteger(Verdict.FAILED.exitCode());
    // Reading and running a spec both recurse as deeply as the spec does.
    var thread =
        new Thread(null, () -> code.set(command.getAsInt()), "fathom", Explorer.STACK_BYTES);
    thread.setUncaughtExceptionHandler(
        (dead, fault) -> System.err.write(NO_VERDICT, 0, NO_VERDICT.length));
    reserve = new byte[256 << 10];
    try {
      thread.start();
      thread.join();
    } finally {
      reserve = null;
      StopSignals.exit(code.get());
    }
  }

  /** Runs a command line, and returns its exit code. */
  static int execute(List<String> args) {
    String name = args.isEmpty() ? "" : args.get(0);
    String helpCommand = "fathom --help";
    try {
      return switch (name) {
        case "--help", "-h" -> show(Subcommand.overview());
        case "--version" -> show("fathom " + Version.number() + "\n");
        case "--tools-jar" -> show(FrontEnd.toolsJar() + "\n");
        case ExploreCommand.EVALUATOR -> ExploreCommand.evaluate(args.subList(1, args.size()));
        case "--rehearse" -> TrainingRun.run(args.get(1), Path.of(args.get(2)), Main::execute);
        default -> {
          Subcommand command = Subcommand.named(name);
          helpCommand = "fathom " + name + " --help";
          yield run(command, args.subList(1, args.size()));
        }
      };
    } catch (UsageException error) {
      System.err.println("fathom: " + TextFormat.line(String.valueOf(error.getMessage())));
      System.err.println("See '" + helpCommand + "'.");
      return UsageException.EXIT_CODE;
    } catch (IOException | InterruptedException | RuntimeException | Error fault) {
      return FailureMessages.report(fault);
    }
  }

  private static int run(Subcommand command, List<String> words)
      throws UsageException, IOException, InterruptedException {
    if (command == Subcommand.TLC) {
      return LocalCommands.tlc(words);
    }
    ParsedArguments arguments =
        command.parse(command == Subcommand.EVAL ? EvalCommand.withPlainOperands(words) : words);
    if (arguments.asksForHelp()) {
      return show(command.help());
    }
    MemorySetting.validate(arguments);
    return switch (command) {
      case CHECK, SIMULATE -> LocalCommands.check(arguments, command == Subcommand.SIMULATE);
      case EXPLORE -> ExploreCommand.serve(arguments, words);
      case SUITE -> LocalCommands.suite(arguments);
      case VALIDATE -> LocalCommands.validate(arguments);
      case REPLAY -> LocalCommands.replay(arguments);
      case EVAL -> EvalCommand.run(arguments);
      case TRANSLATE -> LocalCommands.translate(arguments);
      case CREDENTIALS -> UserCommands.credentials(arguments);
      case USERS -> UserCommands.users(arguments);
      case COORDINATOR -> NodeCommands.coordinator(arguments);
      case WORKER -> NodeCommands.worker(arguments);
      case BATCH -> NodeCommands.batch(arguments);
      case SUBMIT -> JobCommands.submit(arguments);
      case JOBS -> JobCommands.list(arguments);
      case UI -> JobCommands.ui(arguments);
      case COMPLETION -> show(Completion.script(arguments.operand("shell")));
      default -> JobCommands.onJob(command, arguments);
    };
  }

  private static int show(String text) {
    System.out.print(text);
    return 0;
  }
}
