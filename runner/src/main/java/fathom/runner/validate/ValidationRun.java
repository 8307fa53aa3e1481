package fathom.runner.validate;

import fathom.model.Explorer;
import fathom.model.LogResult;
import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.report.export.Exports;
import fathom.report.json.ResultFile;
import fathom.report.text.ProblemView;
import fathom.report.text.TextFormat;
import fathom.report.validate.ValidatedLog;
import fathom.report.validate.ValidationReport;
import fathom.runner.FailureMessages;
import fathom.runner.ModelOptions;
import fathom.runner.OutputOptions;
import fathom.tla.data.LocalData;
import fathom.tla.syntax.Spec;
import fathom.tla.validate.LogValidator;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * {@code fathom validate}: compiles a trace spec once, and gives each log a thread.
 *
 * @param variable the field of {@code IOEnv} that gets each log's path
 */
public record ValidationRun(ModelOptions model, List<String> logs, String variable, int threads) {

  /** Prints and writes the results, and returns the exit code. */
  public int run(OutputOptions output, @Nullable Path junit) throws IOException {
    // Whatever happens from here on, CI must not publish an earlier run's results.
    ResultFile file = output.json() == null ? null : ResultFile.open(output.json());
    if (junit != null) {
      Exports.remove(junit);
    }
    PrintStream out = output.hasJsonOnStdout() ? System.err : System.out;
    ValidationReport report;
    try {
      report = new ValidationReport(model.spec().toString(), validateAll());
      out.print(report.text(output.detail().states()));
    } catch (SpecException e) {
      out.print(ProblemView.render(e.problem()));
      LogResult failure = LogResult.failed(e.outcome(), e.problem());
      report =
          new ValidationReport(
              model.spec().toString(),
              logs.stream().map(log -> new ValidatedLog(log, failure, Duration.ZERO)).toList());
    }
    if (file != null) {
      file.write(report.json());
    }
    if (junit != null) {
      Exports.write(junit, report.junit());
    }
    return report.exitCode();
  }

  private List<ValidatedLog> validateAll() {
    Spec spec = model.parse().spec().with(new LocalData(model.spec(), model.data()).pack());
    var validator = new LogValidator(spec, model.seed());
    int size = Math.min(threads, logs.size());
    long budgetBytes = Runtime.getRuntime().maxMemory() / 4 / size;
    var done = new AtomicInteger();
    ExecutorService pool =
        Executors.newFixedThreadPool(
            size, task -> new Thread(null, task, "fathom-validate", Explorer.STACK_BYTES));
    try {
      List<CompletableFuture<ValidatedLog>> results = new ArrayList<>();
      for (String log : logs) {
        results.add(
            CompletableFuture.supplyAsync(
                () -> {
                  ValidatedLog result = validate(validator, log, budgetBytes);
                  if (logs.size() > 1) {
                    System.err.println(
                        done.incrementAndGet() + "/" + logs.size() + " " + TextFormat.line(log));
                  }
                  return result;
                },
                pool));
      }
      return results.stream().map(CompletableFuture::join).toList();
    } finally {
      pool.shutdown();
    }
  }

  private ValidatedLog validate(LogValidator validator, String log, long budgetBytes) {
    long startNanos = System.nanoTime();
    LogResult result;
    try {
      var data = new LocalData(model.spec(), model.data().with(variable, log));
      result = validator.validate(data, log, budgetBytes, () -> false);
      if (!data.hasRead(log)) {
        result = unread(result);
      }
    } catch (RuntimeException | Error fault) {
      Problem problem = Objects.requireNonNull(FailureMessages.resultOf(fault).problem());
      result = LogResult.failed(Outcome.UNSUPPORTED, problem);
    }
    return new ValidatedLog(log, result, Duration.ofNanos(System.nanoTime() - startNanos));
  }

  /** Whatever a spec has found without reading the log says nothing about the log. */
  private LogResult unread(LogResult result) {
    List<String> details = new ArrayList<>();
    if (result.problem() != null) {
      details.add("It ended with: " + result.problem().message());
      details.addAll(result.problem().details());
    }
    details.add("If it takes the path from another variable, name that with --log-env.");
    String message = "the spec has not read the log, whose path is in IOEnv." + variable;
    return LogResult.failed(Outcome.UNSUPPORTED, new Problem(message, null, details));
  }
}
