package fathom.cli.tlc;

import fathom.report.tlc.Transcript;
import fathom.runner.tlc.ClassPath;
import fathom.runner.tlc.TlcFile;
import fathom.runner.tlc.TlcOptions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** TLC's command line, turned into that of {@code fathom check}. */
public final class TlcFlags {
  /** Flags that ask for what Fathom does anyway. */
  private static final Set<String> DEFAULT_BEHAVIOUR =
      Set.of(
          "-modelcheck",
          "-cleanup",
          "-nogeneratespecte",
          "-note",
          "-nogeneratespectebin",
          "-notebin");

  private static final Set<String> IGNORED =
      Set.of("-gzip", "-terse", "-view", "-debug", "-generatespecte");
  private static final Set<String> IGNORED_WITH_VALUE =
      Set.of(
          "-fp",
          "-fpmem",
          "-fpbits",
          "-maxsetsize",
          "-lncheck",
          "-aril",
          "-userfile",
          "-tespecoutdir",
          "-suppressmessages");
  private static final Set<String> REFUSED = Set.of("-loadtrace", "-debugger", "-messagesaserrors");

  /** Fathom's own options that pass through, each with a value. */
  private static final Set<String> OWN =
      Set.of("--memory", "--nodes", "--lib", "--env", "--data", "--output-dir");

  /** The properties that tune the JVM or the tools. A spec must not see them: some are secrets. */
  private static final Pattern TOOLS_PROPERTY =
      Pattern.compile("(javax?|jdk|sun|com\\.sun|https?|ftp|file|user|tlc2|util|fathom)\\.|socks");

  private final Deque<String> words;
  private final List<String> options = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final TlcSimulationFlags simulation = new TlcSimulationFlags();
  private @Nullable String spec;
  private @Nullable String config;

  private @Nullable Path metadir;
  private @Nullable Path recover;
  private final List<TlcFile> files = new ArrayList<>();
  private final List<Path> classPath = new ArrayList<>();
  private boolean continues;
  private boolean endsWithInput;
  private boolean isForTool;
  private boolean showsDifferences;
  private boolean showsCoverage;
  private boolean showsWarnings = true;
  private boolean asksForHelp;

  private TlcFlags(List<String> given) {
    words = new ArrayDeque<>(given);
  }

  public static TlcFlags read(List<String> given) throws TlcFlagException {
    var flags = new TlcFlags(given);
    while (!flags.words.isEmpty()) {
      flags.take(flags.words.remove());
    }
    if (flags.spec == null && !flags.asksForHelp) {
      throw TlcFlagException.wrong("Missing input TLA+ module.");
    }
    flags.combine();
    return flags;
  }

  /** Settles what depends on more than one flag. */
  private void combine() throws TlcFlagException {
    options.addAll(simulation.options(notes));
    files.addAll(simulation.files());
    if (simulation.simulates() && simulation.samplesLargeSets) {
      options.add("--sample-large-sets");
    }
    if (simulation.simulates() && files.removeIf(TlcFile.OfStates.class::isInstance)) {
      notes.add("-dump has no meaning in a simulation, and is ignored.");
    }
    if (continues && simulation.simulates()) {
      notes.add("-continue is ignored: a simulation ends at its first violation.");
    } else if (continues) {
      options.add("--keep-going");
    }
    classPath.forEach(entry -> options.add("--lib=" + entry));
    if (isForTool) {
      // An editor adds it to every check, so the note would be about nothing that the user did.
      notes.removeIf(note -> note.startsWith("-fp "));
    }
  }

  private void take(String word) throws TlcFlagException {
    if (word.matches("(?s)-D[^=]+=.*")) {
      property(word.substring(2, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
      return;
    }
    String flag = word.toLowerCase(Locale.ROOT);
    switch (flag) {
      case "-config" -> config = value(word);
      case "-workers" -> workers(word);
      case "-deadlock" -> options.add("--no-deadlock");
      case "--allow-java", "--ignore-java", "--depth-first", "--reduce" -> options.add(flag);
      case "-dfid" -> options.add("--max-depth=" + Math.max(1, count(word)));
      case "-continue", "--keep-going" -> continues = true;
      case "-postcondition" -> options.add("--postcondition=" + value(word));
      case "-invlevel" -> options.add("--invariant=TLCGet(\"level\") < " + number(word));
      case "-cp", "-classpath" -> classPath.addAll(ClassPath.libraries(value(word)));
      case "--end-with-input" -> endsWithInput = true;
      case "-simulate" -> simulation.begin(words, notes);
      case "-generate" -> {
        simulation.samplesLargeSets = true;
        simulation.begin(words, notes);
      }
      case "-depth" -> simulation.depth = number(word);
      case "-inv" -> options.add("--invariant=" + value(word));
      case "-seed" -> options.add("--seed=" + number(word));
      case "-checkpoint" -> checkpoint(count(word));
      case "-metadir" -> metadir = Path.of(value(word));
      case "-recover" -> recover = Path.of(value(word));
      case "-coverage" -> showsCoverage = count(word) >= 0;
      case "-difftrace" -> showsDifferences = true;
      case "-dump" -> files.add(TlcFileFlags.states(words, notes));
      case "-dumptrace" -> files.add(TlcFileFlags.trace(value(word), value(word)));
      case "-tool" -> isForTool = true;
      case "-nowarning" -> showsWarnings = false;
      case "-h", "-help", "--help" -> asksForHelp = true;
      default -> other(word, flag);
    }
  }

  private void other(String word, String flag) throws TlcFlagException {
    if (REFUSED.contains(flag)) {
      throw TlcFlagException.unsupported("Fathom does not support " + word + ".");
    } else if (IGNORED.contains(flag) || IGNORED_WITH_VALUE.contains(flag)) {
      if (IGNORED_WITH_VALUE.contains(flag)) {
        value(word);
      } else if ("nomonolith".equals(words.peek())) {
        words.remove();
      }
      notes.add(word + " has no meaning here, and is ignored.");
    } else if (OWN.contains(word.split("=", 2)[0])) {
      options.add(word.contains("=") ? word : word + "=" + value(word));
    } else if (word.startsWith("-") && !DEFAULT_BEHAVIOUR.contains(flag)) {
      throw TlcFlagException.wrong("unrecognized option: " + word);
    } else if (!word.startsWith("-")) {
      if (spec != null) {
        throw TlcFlagException.wrong("more than one input files: " + spec + " and " + word);
      }
      spec = word;
    }
  }

  private void workers(String word) throws TlcFlagException {
    if ("auto".equalsIgnoreCase(words.peek())) {
      words.remove();
      simulation.workers = Runtime.getRuntime().availableProcessors();
    } else {
      simulation.workers = count(word);
      options.add("--threads=" + simulation.workers);
    }
  }

  /** To TLC, no minutes means never. */
  private void checkpoint(long minutes) {
    options.add("--checkpoint-every=" + (minutes == 0 ? "8760h" : minutes + "m"));
  }

  /** Takes a system property of TLC's JVM. One of the user's own is passed on to the spec. */
  private void property(String name, String value) throws TlcFlagException {
    switch (name) {
      case "TLA-Library" ->
          Stream.of(value.split(File.pathSeparator, -1))
              .filter(directory -> !directory.isEmpty())
              .forEach(directory -> options.add("--lib=" + directory));
      case "tlc2.TLC.stopAfter" -> {
        words.push(value);
        long seconds = number("-D" + name);
        if (seconds > 0) {
          options.add("--max-time=" + seconds + "s");
        }
      }
      case "tlc2.tool.impl.Tool.probabilistic" ->
          simulation.samplesLargeSets |= Boolean.parseBoolean(value);
      case "tlc2.overrides.TLCOverrides" -> {
        for (String index : value.split(File.pathSeparator, -1)) {
          if (!index.isEmpty() && !index.matches("tlc2\\.overrides\\.[^.]+")) {
            throw TlcFlagException.unsupported(
                "Fathom would not find the overrides that %s lists. Move it to the package tlc2.overrides."
                    .formatted(index));
          }
        }
      }
      case "tlc2.tool.queue.IStateQueue" -> {
        if (value.equals("StateDeque")) {
          options.add("--depth-first");
        }
      }
      default -> {
        if (!TOOLS_PROPERTY.matcher(name).lookingAt()) {
          options.add("--env=-D" + name + "=" + value);
        }
      }
    }
  }

  private String value(String flag) throws TlcFlagException {
    if (words.isEmpty()) {
      throw TlcFlagException.wrong(flag + " needs a value.");
    }
    return words.remove();
  }

  private long number(String flag) throws TlcFlagException {
    String text = value(flag);
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw TlcFlagException.wrong(flag + " needs a whole number, not " + text + ".");
    }
  }

  private long count(String flag) throws TlcFlagException {
    long number = number(flag);
    if (number < 0) {
      throw TlcFlagException.wrong(flag + " needs a number that is not negative.");
    }
    return number;
  }

  /** Returns the arguments of the same check, but for where it keeps its files. */
  public List<String> checkArguments() {
    List<String> arguments = new ArrayList<>(options);
    if (config != null) {
      arguments.add("--config=" + locate(config, Path.of(String.valueOf(spec))));
    }
    if (recover != null) {
      arguments.add("--resume");
    }
    arguments.add(spec);
    return arguments;
  }

  /** TLC looks in the working directory first, unless the spec's path is absolute. */
  private static Path locate(String config, Path spec) {
    Path here = Path.of(config);
    Path beside = spec.resolveSibling(config);
    return exists(beside) && (spec.isAbsolute() || !exists(here)) ? beside : here;
  }

  private static boolean exists(Path config) {
    return Files.isRegularFile(config) || Files.isRegularFile(Path.of(config + ".cfg"));
  }

  public TlcOptions options() {
    var style = new Transcript.Style(isForTool, showsDifferences, showsCoverage, showsWarnings);
    return new TlcOptions(metadir, recover, files, style, notes);
  }

  /** Whether the check is to stop when standard input ends, as the jar for editors asks. */
  public boolean endsWithInput() {
    return endsWithInput;
  }

  public boolean asksForHelp() {
    return asksForHelp;
  }
}
