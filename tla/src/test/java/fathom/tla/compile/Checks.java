package fathom.tla.compile;

import fathom.model.Explorer;
import fathom.model.Outcome;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Checks small specs that are given as text, in a scratch folder. */
public record Checks(Path folder) {
  /** Writes a module that the checked one may use. */
  public void module(String name, String body) {
    write(name + ".tla", "---- MODULE " + name + " ----\n" + body + "\n====\n");
  }

  /** Checks the module {@code M}, on a thread with as much stack as a worker has. */
  public PlainSearch.Result check(String body, String config) {
    module("M", body);
    Path configFile = write("M.cfg", config);
    TlaModels.Settings settings = new TlaModels.Settings(1, true, line -> {});
    return CompletableFuture.supplyAsync(
            () ->
                PlainSearch.check(
                    folder.resolve("M.tla"), configFile, List.of(), settings, 1 << 26),
            task -> new Thread(null, task, "check", Explorer.STACK_BYTES).start())
        .join();
  }

  /** Returns the counts of a pass, or else the outcome with its message and details. */
  public String summary(String body, String config) {
    PlainSearch.Result result = check(body, config);
    Outcome outcome = result.outcome();
    if (outcome == null) {
      return result.distinct() + " distinct, " + result.generated() + " generated";
    }
    return result.problem() == null
        ? outcome.toString()
        : outcome + ": " + result.problem().message() + " " + result.problem().details();
  }

  /** Takes each line as an assumption, and returns "true" or what went wrong. */
  public String assume(String preamble, String lines) {
    StringBuilder body = new StringBuilder(preamble);
    lines.lines().forEach(line -> body.append("\nASSUME ").append(line));
    String summary = summary(body.toString(), "");
    return summary.equals("0 distinct, 0 generated") ? "true" : summary;
  }

  private Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
