package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.text.SourceText;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's files: the spec, its config, and the path on which modules are looked for. */
final class SpecFiles {
  private final Path spec;
  private final String root;
  private final String rootText;
  private final SearchPath path;

  /** A config's text, and the name of the file that holds it. */
  record ConfigText(String name, String text) {}

  SpecFiles(Path given, List<Path> libs) {
    this(
        withExtension(given, ".tla"),
        SourceText.read(withExtension(given, ".tla"), Outcome.MODULE_ERROR),
        libs);
  }

  /** Takes a text for that of a file, which need not exist. */
  SpecFiles(Path spec, String rootText, List<Path> libs) {
    this.spec = spec;
    this.rootText = rootText;
    root = SourceText.stem(spec);
    path = new SearchPath(searchPath(spec, libs));
  }

  /** Returns the directories and jars in which a spec's modules are looked for, in order. */
  static List<Path> searchPath(Path spec, List<Path> libs) {
    List<Path> entries = new ArrayList<>(List.of(spec.toAbsolutePath().resolveSibling("")));
    entries.addAll(libs);
    addEntries(System.getProperty("TLA-Library"), entries);
    addEntries(System.getenv("TLA-Library"), entries);
    addEntries(System.getenv("TLA_LIBRARY"), entries);
    return entries;
  }

  /** Adds an extension that the user left out. */
  static Path withExtension(Path file, String extension) {
    Path longer = file.resolveSibling(file.getFileName() + extension);
    boolean isComplete =
        file.toString().endsWith(extension) || (Files.exists(file) && !Files.isRegularFile(longer));
    return isComplete ? file : longer;
  }

  String root() {
    return root;
  }

  String rootText() {
    return rootText;
  }

  /** Returns where modules and classes are looked for. The caller closes it. */
  SearchPath path() {
    return path;
  }

  /** Returns a module that follows the root module in its file. */
  @Nullable String appendedModule(String name) {
    Matcher header = header("MODULE", name).matcher(rootText);
    return header.find()
        ? lineFeedsBefore(rootText, header.start()) + rootText.substring(header.start())
        : null;
  }

  /** Reads the config, which as in TLC may also be a {@code CONFIG} section of a module's file. */
  ConfigText config(@Nullable Path given) {
    Path file = given == null ? spec.resolveSibling(root + ".cfg") : withExtension(given, ".cfg");
    if (given == null && !Files.exists(file) && header("CONFIG", root).matcher(rootText).find()) {
      file = spec;
    }
    String name = String.valueOf(file.getFileName());
    String text = SourceText.read(file, Outcome.CONFIG_ERROR);
    if (!name.endsWith(".tla")) {
      return new ConfigText(name, text);
    }
    Matcher header = header("CONFIG", SourceText.stem(file)).matcher(text);
    if (!header.find()) {
      throw new SpecException(
          Outcome.CONFIG_ERROR,
          name + " has no section ---- CONFIG " + SourceText.stem(file) + " ----.",
          null);
    }
    int end = text.indexOf("\n====", header.end());
    return new ConfigText(
        name,
        lineFeedsBefore(text, header.end())
            + text.substring(header.end(), end < 0 ? text.length() : end));
  }

  /** Does the same, but takes the lack of a config that was not named for an empty one. */
  ConfigText configIfAny(@Nullable Path given) {
    boolean exists =
        given != null
            || Files.exists(spec.resolveSibling(root + ".cfg"))
            || header("CONFIG", root).matcher(rootText).find();
    return exists ? config(given) : new ConfigText(root + ".cfg", "");
  }

  private static Pattern header(String keyword, String name) {
    return Pattern.compile(
        "(?m)^-{4,}+[ \\t]*" + keyword + "[ \\t]+" + Pattern.quote(name) + "[ \\t]*-{3,}");
  }

  /** Stands in for what precedes a section, so that the section's lines keep their numbers. */
  private static String lineFeedsBefore(String text, int end) {
    return "\n".repeat((int) text.chars().limit(end).filter(c -> c == '\n').count());
  }

  private static void addEntries(@Nullable String list, List<Path> entries) {
    if (list != null) {
      for (String entry : list.split(File.pathSeparator, -1)) {
        if (!entry.isEmpty()) {
          entries.add(Path.of(entry));
        }
      }
    }
  }
}
