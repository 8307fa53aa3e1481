package fathom.cli.tlc;

import fathom.report.tlc.StateDump;
import fathom.runner.tlc.TlcFile;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Locale;

/** Reads the words that follow {@code -dump} and {@code -dumpTrace}. */
final class TlcFileFlags {
  private static final List<String> IGNORED_DOT_OPTIONS =
      List.of("snapshot", "constrained", "stuttering");
  private static final List<String> REFUSED_FORMATS = List.of("tlctespec", "tlcaction", "dot");

  private TlcFileFlags() {}

  /** As in TLC, a word that begins with {@code dot} is the format unless it is the last. */
  static TlcFile states(Deque<String> words, List<String> notes) throws TlcFlagException {
    if (words.isEmpty()) {
      throw TlcFlagException.wrong("-dump needs a file.");
    }
    String first = words.remove();
    if (first.startsWith("class,")) {
      throw TlcFlagException.unsupported("Fathom does not support -dump class.");
    } else if (!first.startsWith("dot") || words.isEmpty()) {
      return new TlcFile.OfStates(withSuffix(first, ".dump"), null);
    }
    String options = first.toLowerCase(Locale.ROOT);
    IGNORED_DOT_OPTIONS.stream()
        .filter(options::contains)
        .forEach(option -> notes.add("-dump dot," + option + " is ignored."));
    var style =
        new StateDump.DotStyle(
            options.contains("colorize"),
            options.contains("actionlabels"),
            options.contains("strict"));
    return new TlcFile.OfStates(withSuffix(words.remove(), ".dot"), style);
  }

  private static Path withSuffix(String name, String suffix) {
    return Path.of(name.endsWith(suffix) ? name : name + suffix);
  }

  static TlcFile trace(String format, String file) throws TlcFlagException {
    for (TlcFile.TraceFormat known : TlcFile.TraceFormat.values()) {
      if (known.name().equalsIgnoreCase(format)) {
        return new TlcFile.OfTrace(Path.of(file), known);
      }
    }
    throw REFUSED_FORMATS.contains(format.toLowerCase(Locale.ROOT))
        ? TlcFlagException.unsupported(
            "Fathom supports -dumpTrace json, tlc, tla and tlcplain, but not " + format + ".")
        : TlcFlagException.wrong("Unknown format " + format + " given to -dumpTrace.");
  }
}
