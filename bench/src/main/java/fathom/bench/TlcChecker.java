package fathom.bench;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TLC, tuned as its users tune it. */
record TlcChecker(String classpath) implements Checker {
  private static final Pattern VERSION = Pattern.compile("TLC2 Version ([^\\n]*)");
  private static final Pattern STATES =
      Pattern.compile("([\\d,]+) states generated[^\\n]*?, ([\\d,]+) distinct states found");
  private static final Pattern DEPTH =
      Pattern.compile("(?:Progress\\(|state graph search is )(\\d+)");

  // TLC opens an RMI port on every interface, so it gets a network of its own.
  private static final List<String> ISOLATE =
      List.of("unshare", "-rn", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");

  // The Toolbox's fingerprint set. TLC clears the whole table at start, so a larger one than the
  // workloads need would add to its time and memory: this one holds 134 million states.
  private static final List<String> OFF_HEAP =
      List.of(
          "-XX:MaxDirectMemorySize=1g",
          "-Dtlc2.tool.fp.FPSet.impl=tlc2.tool.fp.OffHeapDiskFPSet",
          "-Xmx8g");

  @Override
  public Measurement.Side side() {
    return Measurement.Side.TLC;
  }

  @Override
  public List<String> prepare(Workload workload, Path scratch)
      throws IOException, InterruptedException {
    copyModel(workload, scratch);
    List<String> command = new ArrayList<>(isolation());
    command.addAll(List.of("java", "-XX:+UseParallelGC", "-Duser.language=en"));
    if (workload.size() != Workload.Size.SMALL) {
      command.addAll(OFF_HEAP);
    }
    command.add("-Duser.home=" + homeWithoutStatistics(scratch));
    if (!workload.libs().isEmpty()) {
      command.add("-DTLA-Library=" + searchPath(workload.libs().stream()));
    }
    String jars = searchPath(Stream.of(classpath.split(":", -1)).map(Path::of));
    command.addAll(List.of("-cp", jars, "tlc2.TLC", "-workers", "auto", "-checkpoint", "0"));
    command.addAll(List.of("-metadir", scratch.resolve(DATA).toString()));
    command.addAll(List.of("-config", workload.config().getFileName().toString()));
    command.add(workload.spec().getFileName().toString());
    return command;
  }

  /** The paths are made absolute, since TLC runs in another directory. */
  private static String searchPath(Stream<Path> paths) {
    return paths.map(path -> path.toAbsolutePath().toString()).collect(Collectors.joining(":"));
  }

  /** Only this file keeps TLC from looking for a server to send statistics of the run to. */
  private static Path homeWithoutStatistics(Path scratch) throws IOException {
    Path settings = Files.createDirectories(scratch.resolve(".tlaplus"));
    Files.writeString(settings.resolve("esc.txt"), "NO_STATISTICS\n");
    return scratch;
  }

  /** TLC finds a config only in the spec's directory. */
  private static void copyModel(Workload workload, Path scratch) throws IOException {
    try (DirectoryStream<Path> modules =
        Files.newDirectoryStream(workload.spec().resolveSibling(""), "*.tla")) {
      for (Path module : modules) {
        Files.copy(module, scratch.resolve(module.getFileName()));
      }
    }
    Files.copy(
        workload.config(),
        scratch.resolve(workload.config().getFileName()),
        StandardCopyOption.REPLACE_EXISTING);
  }

  private static List<String> isolation() throws IOException, InterruptedException {
    List<String> probe = new ArrayList<>(List.of("env"));
    probe.addAll(ISOLATE);
    probe.add("true");
    if (new ProcessBuilder(probe).start().waitFor() == 0) {
      return ISOLATE;
    }
    System.err.println("warning: cannot make a network namespace, so TLC's RMI port stays open");
    return List.of();
  }

  @Override
  public Findings findings(Path scratch, Path log) throws IOException {
    String output = Files.readString(log);
    String version = last(VERSION, output).map(match -> match.group(1).strip()).orElse("");
    return new Findings(version, counts(output), 0);
  }

  /** The last counts that TLC printed: its summary, or else its latest line of progress. */
  static Counts counts(String output) {
    long depth = last(DEPTH, output).map(match -> number(match, 1)).orElse(0L);
    return last(STATES, output)
        .map(match -> new Counts(number(match, 2), number(match, 1), depth))
        .orElse(Counts.NONE);
  }

  private static Optional<MatchResult> last(Pattern pattern, String text) {
    return pattern.matcher(text).results().reduce((earlier, later) -> later);
  }

  private static long number(MatchResult match, int group) {
    return Long.parseLong(match.group(group).replace(",", ""));
  }
}
