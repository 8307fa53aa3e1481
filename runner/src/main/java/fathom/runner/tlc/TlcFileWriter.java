package fathom.runner.tlc;

import fathom.model.Sample;
import fathom.model.Trace;
import fathom.protocol.Job;
import fathom.protocol.Result;
import fathom.protocol.Verdict;
import fathom.report.export.Exports;
import fathom.report.text.TextFormat;
import fathom.report.tlc.BinaryTrace;
import fathom.report.tlc.StateDump;
import fathom.report.tlc.TraceDump;
import fathom.report.tlc.TraceModules;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.parse.FrontEnd;
import fathom.tla.replay.FirstFinding;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@link TlcFile}s once a check has ended. States and behaviours are generated again for it,
 * on one thread, so that a search pays nothing and a file is the same on any number of workers.
 *
 * @param first where TLC would have stopped; null if the check passed or kept going
 */
record TlcFileWriter(Job job, Result result, @Nullable FirstFinding first, Consumer<String> notes) {
  /** Returns whether there was a trace to write. The exit code stands even if it does not fit. */
  boolean trace(TlcFile.OfTrace file) throws IOException {
    Trace trace =
        first != null
            ? first.trace()
            : result.violations().stream().map(Result.Violation::trace).findFirst().orElse(null);
    if (trace == null || trace.steps().isEmpty()) {
      return false;
    }
    Path path = file.path();
    String module = String.valueOf(path.getFileName()).replaceFirst("\\.tla$", "");
    try {
      switch (file.format()) {
        case JSON -> Exports.write(path, TraceDump.render(trace));
        case TLA -> Exports.write(path, TraceModules.counterExample(module, trace));
        case TLCPLAIN -> Exports.write(path, TraceModules.sequence(module, trace));
        case TLC -> {
          return binary(trace, path);
        }
      }
      return true;
    } catch (OutOfMemoryError e) {
      notes.accept(path + " is not written: the trace does not fit in memory.");
      return false;
    }
  }

  /** An editor asks for this file on every check, so it is no error if it cannot be made. */
  private boolean binary(Trace trace, Path path) {
    try {
      Files.write(path, BinaryTrace.encode(trace, FrontEnd.modelValues(job.sources())));
      return true;
    } catch (IOException e) {
      notes.accept(path + " is not written: " + TextFormat.reason(e));
      return false;
    }
  }

  void states(TlcFile.OfStates file) throws IOException {
    if (isCutShort()) {
      notes.accept(file.path() + " is not written, since the search did not reach a verdict.");
      return;
    }
    if (result.description() != null && result.description().serialOrder() != null) {
      notes.accept(
          file.path()
              + " is not written, since this spec's states depend on the search that finds them.");
      return;
    }
    TlaModel declared = TlaModels.compile(spec(), settings());
    boolean isSecond = result.secondSearch() != null && !result.violations().isEmpty();
    TlaModel model = isSecond ? declared.withProvedReductions() : declared;
    long expected = first != null ? first.distinct() : result.distinct();
    long limit = result.violations().isEmpty() || result.isExhaustive() ? Long.MAX_VALUE : expected;
    long[] listed = {0};
    try {
      Exports.write(
          file.path(),
          out ->
              StateDump.write(
                  out,
                  file.style(),
                  listener -> listed[0] = model.list(job.maxDepth(), limit, listener)));
    } catch (OutOfMemoryError e) {
      throw new IOException(
          "cannot write " + file.path() + ": give the check more with --memory", e);
    }
    if (listed[0] != expected) {
      notes.accept(
          "%s has %s, since TLC's order of search meets other states than Fathom's."
              .formatted(file.path(), TextFormat.count(listed[0], "state")));
    }
  }

  /** As in TLC, the behaviour that breaks a rule gets no file. */
  void behaviours(TlcFile.OfBehaviours files) throws IOException {
    Sample sample = result.sample();
    long count = sample == null ? 0 : sample.behaviours() - (result.violations().isEmpty() ? 0 : 1);
    if (isCutShort() || count <= 0) {
      return;
    } else if (result.description() != null && result.description().serialOrder() != null) {
      notes.accept("No behaviour is written, since this spec's behaviours depend on each other.");
      return;
    }
    LongFunction<Trace> behaviours =
        TlaModels.forSampling(
                spec(), settings(), Objects.requireNonNull(job.sampling()).behaviours())
            .behaviours(job.maxDepth());
    for (long i = 0; i < count; i++) {
      Path path = Path.of(files.path() + "_" + i % files.workers() + "_" + i / files.workers());
      try {
        Files.writeString(path, TraceModules.behaviour(path.toString(), behaviours.apply(i + 1)));
      } catch (IOException e) {
        throw new IOException("cannot write " + path + ": " + TextFormat.reason(e), e);
      }
    }
  }

  private boolean isCutShort() {
    Verdict verdict = result.verdict();
    return verdict.equals(Verdict.STOPPED)
        || verdict.equals(Verdict.FAILED)
        || (result.depth() == 0 && verdict.exitCode() != 0);
  }

  /** The job has Java code only if the user has allowed it. */
  private Spec spec() {
    return FrontEnd.parse(job.sources(), /* allowsJava= */ true);
  }

  private TlaModels.Settings settings() {
    return new TlaModels.Settings(job.seed(), job.memoizes(), line -> {});
  }
}
