package fathom.runner.explore;

import static java.nio.charset.StandardCharsets.UTF_8;

import fathom.model.Explorer;
import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.protocol.api.Json;
import fathom.report.text.ProblemView;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.tla.compile.part.Part;
import fathom.tla.explore.SteppedSpec;
import fathom.tla.parse.FrontEnd;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The child process that runs the spec. It reads a {@link Request} from each line of its input, and
 * writes a {@link Reply} on one line. An empty line asks it what it is running, before it is
 * killed.
 */
public final class SpecEvaluator {
  private final ModelOptions model;
  private @Nullable String stamp;
  private @Nullable Sources sources;
  private @Nullable Answers answers;

  /** What is wrong with the files. The last version that could be loaded is still served. */
  private @Nullable String problem;

  private List<String> skipped = List.of();
  private volatile String running = "";

  /** A question, and a text that changes whenever the spec's files do. */
  record Request(String stamp, Question question) {}

  /**
   * What goes to the page.
   *
   * @param error why there is no answer
   * @param problem what is wrong with the files
   * @param stoppedIn if the process is to be replaced, the action or rule that it was running, or
   *     else nothing
   */
  record Reply(
      @Nullable Object answer,
      @Nullable String error,
      @Nullable String problem,
      @Nullable String stoppedIn) {}

  public SpecEvaluator(ModelOptions model) {
    this.model = model;
  }

  /** Serves until its input ends, as it does if the parent is killed. */
  public void serve() throws IOException {
    var out = new PrintStream(System.out, true, UTF_8);
    // A Java override may print.
    System.setOut(System.err);
    ExecutorService thread =
        Executors.newSingleThreadExecutor(
            task -> new Thread(null, task, "fathom-explore", Explorer.STACK_BYTES));
    var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String request = line;
      if (request.isEmpty()) {
        out.println(Json.write(new Reply(null, null, null, running)));
      } else {
        thread.execute(() -> out.println(answer(request)));
      }
    }
  }

  /** Answers one line. */
  String answer(String line) {
    running = "";
    try {
      Request request = Json.read(line, Request.class);
      skipped = request.question().skipped();
      if (!request.stamp().equals(stamp)) {
        reload();
        stamp = request.stamp();
      }
      Object answer = answers == null ? null : answers.to(request.question());
      return Json.write(new Reply(answer, null, problem, null));
    } catch (OutOfMemoryError e) {
      answers = null;
      return Json.write(new Reply(null, "It has run out of memory.", null, running));
    } catch (IOException | RuntimeException | Error fault) {
      return Json.write(new Reply(null, describe(fault), problem, null));
    }
  }

  private void reload() {
    try {
      FrontEnd.Parsed parsed = model.read();
      if (!parsed.sources().equals(sources)) {
        var spec = new SteppedSpec(parsed.sources(), parsed.spec(), model.seed(), this::mayRun);
        answers = new Answers(model.spec(), spec);
        sources = parsed.sources();
      }
      problem = null;
    } catch (SpecException e) {
      problem = describe(e);
    }
  }

  private boolean mayRun(Part part) {
    running = part.name();
    return !skipped.contains(part.name());
  }

  private static String describe(Throwable fault) {
    return ProblemView.render(Objects.requireNonNull(FailureMessages.resultOf(fault).problem()))
        .strip();
  }
}
