package fathom.shim;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Runs Fathom through its launcher, which starts a JVM of the right size and kind. */
public final class FathomCommand {
  private static final long LEAST_MEMORY_MIB = 256;

  private FathomCommand() {}

  /** Runs {@code fathom tlc} with what this JVM was given for TLC, and returns its exit code. */
  public static int tlc(List<String> flags) {
    List<String> arguments = new ArrayList<>(List.of("tlc", "--end-with-input"));
    List<String> jvm = ManagementFactory.getRuntimeMXBean().getInputArguments();
    jvm.stream().filter(option -> option.matches("(?s)-D[^=]+=.*")).forEach(arguments::add);
    if (jvm.stream().anyMatch(option -> option.startsWith("-Xmx"))
        && flags.stream().noneMatch(flag -> flag.startsWith("--memory"))) {
      arguments.add("--memory=" + memoryMib() + "m");
    }
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path")));
    arguments.addAll(flags);
    try {
      Process fathom = start(arguments, ProcessBuilder.Redirect.INHERIT);
      return ChildJvm.await(fathom, () -> stop(fathom));
    } catch (IOException e) {
      return ChildJvm.fail(e);
    }
  }

  /** Fathom stops when its input ends, which it also does if this process is killed. */
  private static void stop(Process fathom) {
    try {
      fathom.getOutputStream().close();
    } catch (IOException e) {
      fathom.destroy();
    }
  }

  /** Fathom fills the memory that it is given, and Quint asks for 8 GiB on any machine. */
  private static long memoryMib() {
    var diagnostics = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    long heap = Long.parseLong(diagnostics.getVMOption("MaxHeapSize").getValue());
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return Math.max(LEAST_MEMORY_MIB, Math.min(heap, machine / 4 * 3) >> 20);
  }

  /** Returns the jar of the parser and the translator that Fathom has. */
  static String toolsJar() throws IOException {
    Process fathom = start(List.of("--tools-jar"), ProcessBuilder.Redirect.PIPE);
    String answer = new String(fathom.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (fathom.onExit().join().exitValue() != 0) {
      throw new IOException("Fathom has failed to start.");
    }
    return answer.stripTrailing();
  }

  private static Process start(List<String> arguments, ProcessBuilder.Redirect output)
      throws IOException {
    ProcessBuilder builder =
        ChildJvm.builder(Stream.concat(Stream.of(launcher()), arguments.stream()).toList());
    if (!hasJavaOnPath()) {
      builder.environment().putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    }
    try {
      return builder.redirectOutput(output).start();
    } catch (IOException e) {
      throw new IOException(
          e.getMessage() + ". Put fathom on the PATH, or name it with -Dfathom.command=FILE.", e);
    }
  }

  private static boolean hasJavaOnPath() {
    return Stream.of(Objects.toString(System.getenv("PATH"), "").split(File.pathSeparator, -1))
        .anyMatch(directory -> Files.isExecutable(Path.of(directory, "java")));
  }

  /** The launcher that is named, or that of the release or checkout which holds this jar. */
  private static String launcher() throws IOException {
    String named = System.getProperty("fathom.command");
    if (named != null) {
      return named;
    }
    Path directory = ownJar().resolveSibling("");
    if (directory.endsWith("lib") && Files.exists(directory.resolve("start"))) {
      return directory.resolveSibling("bin/fathom").toString();
    } else if (directory.endsWith("target")
        && Files.exists(directory.resolve("launcher/current"))) {
      return directory.resolveSibling("fathom").toString();
    }
    return "fathom";
  }

  /** A class on the boot class path has no code source, but it can be found as a resource. */
  private static Path ownJar() throws IOException {
    URL self = Objects.requireNonNull(FathomCommand.class.getResource("FathomCommand.class"));
    URL jar = ((JarURLConnection) self.openConnection()).getJarFileURL();
    return Path.of(URI.create(jar.toString())).toRealPath();
  }
}
