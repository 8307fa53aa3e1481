package fathom.runner.explore;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import fathom.protocol.api.Json;
import fathom.runner.explore.SpecEvaluator.Reply;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Puts questions to a {@link SpecEvaluator}, one at a time. Nothing can interrupt compiled code or
 * a native operator, so one that takes too long is killed, and the next question starts another.
 */
final class EvaluatorProcess implements AutoCloseable {
  private static final Duration ANSWER_TIME = Duration.ofSeconds(20);

  /** Is added if the spec has to be read and compiled first. */
  private static final Duration LOAD_TIME = Duration.ofSeconds(100);

  /** How long a process has to say what it is running. */
  private static final long LAST_WORDS_MILLIS = 2000;

  private final List<String> command;
  private volatile @Nullable Process process;
  private volatile CompletableFuture<String> stop = new CompletableFuture<>();
  private String loadedStamp = "";

  EvaluatorProcess(List<String> command) {
    this.command = command;
  }

  /**
   * Returns the reply as JSON. Only a question for the trace loads changed files, so that all the
   * answers that the page shows beside a trace are about the same spec.
   */
  synchronized String ask(String stampOfFiles, Question question) throws IOException {
    String stamp = question.kind() == Question.Kind.TRACE ? stampOfFiles : loadedStamp;
    Process child = process;
    boolean loads = child == null || !child.isAlive() || !stamp.equals(loadedStamp);
    if (child == null || !child.isAlive()) {
      child = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
      process = child;
    }
    loadedStamp = stamp;
    Duration limit =
        ANSWER_TIME
            .plus(loads ? LOAD_TIME : Duration.ZERO)
            .plus(question.kind() == Question.Kind.SEARCH ? Answers.SEARCH_TIME : Duration.ZERO);
    String tooLong = "It had not ended after " + limit.toSeconds() + " seconds.";
    var reason = new CompletableFuture<String>();
    stop = reason.completeOnTimeout(tooLong, limit.toMillis(), TimeUnit.MILLISECONDS);
    CompletableFuture<String> reply = nextLine(child);
    send(child, Json.write(new SpecEvaluator.Request(stamp, question)));
    CompletableFuture.anyOf(reply, reason).join();
    String why = "The process that runs the spec has ended.";
    if (!reply.isDone()) {
      why = reason.join();
      send(child, "");
      reply.completeOnTimeout("", LAST_WORDS_MILLIS, TimeUnit.MILLISECONDS);
    } else if (reply.join().startsWith("{\"answer\"")) {
      return reply.join();
    }
    return afterFault(reply.join(), why, reason.isDone());
  }

  /** Takes a reply that has no answer, and ends a process that cannot go on. */
  private String afterFault(String line, String why, boolean isStopped) throws IOException {
    JsonNode reply = Json.read(line.startsWith("{") ? line : "{}", JsonNode.class);
    if (!isStopped && line.startsWith("{") && !reply.has("stoppedIn")) {
      return line;
    }
    close();
    return reply.has("answer")
        ? line
        : Json.write(
            new Reply(
                null, reply.path("error").asText(why), null, reply.path("stoppedIn").asText()));
  }

  /** Gives an empty line if the process ends first. */
  private static CompletableFuture<String> nextLine(Process child) {
    var line = new CompletableFuture<String>();
    Runnable read =
        () -> {
          try {
            String text = child.inputReader(UTF_8).readLine();
            line.complete(text == null ? "" : text);
          } catch (IOException | OutOfMemoryError e) {
            line.complete("");
          }
        };
    var thread = new Thread(read, "fathom-evaluator");
    thread.setDaemon(true);
    thread.start();
    return line;
  }

  private static void send(Process child, String line) {
    try {
      Writer input = child.outputWriter(UTF_8);
      input.write(line + "\n");
      input.flush();
    } catch (IOException e) {
      // The process has ended, which the end of its output shows.
    }
  }

  /** Gives up the question that is being answered, if there is one. */
  void stop() {
    stop.complete("It was stopped.");
  }

  @Override
  public void close() {
    Process child = process;
    if (child != null) {
      child.destroyForcibly().onExit().join();
    }
  }
}
