package fathom.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.cli.Option;
import org.jspecify.annotations.Nullable;

/** The command line that goes on from where a check has ended. */
final class ResumeHint {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  private ResumeHint() {}

  /**
   * The check's own arguments, without the limit that ended it.
   *
   * @param scratch the folder that holds the checkpoint, if the arguments do not say where that is
   */
  static String after(List<String> words, boolean isBounded, @Nullable Path scratch) {
    List<String> kept = new ArrayList<>(words);
    remove(kept, RunOptions.RESUME);
    remove(kept, ModelOptions.MAX_TIME);
    if (isBounded) {
      remove(kept, ModelOptions.MAX_DEPTH);
    }
    List<String> added = new ArrayList<>();
    if (scratch != null) {
      added.addAll(List.of("--dir", scratch.toString()));
    }
    added.add("--resume");
    kept.addAll(kept.contains("--") ? kept.indexOf("--") : kept.size(), added);
    return line("check", kept);
  }

  /** A simulation's own arguments. Its limits are its ends, so they stay. */
  static String ofSimulation(List<String> words) {
    List<String> kept = new ArrayList<>(words);
    remove(kept, RunOptions.RESUME);
    kept.add(0, "--resume");
    return line("simulate", kept);
  }

  private static String line(String command, List<String> words) {
    return words.stream()
        .map(ResumeHint::quoted)
        .collect(Collectors.joining(" ", "fathom " + command + " ", ""));
  }

  private static void remove(List<String> words, Option option) {
    String name = "--" + option.getLongOpt();
    for (int at = words.indexOf(name); at >= 0; at = words.indexOf(name)) {
      words.subList(at, Math.min(words.size(), at + (option.hasArg() ? 2 : 1))).clear();
    }
    words.removeIf(word -> word.startsWith(name + "="));
  }

  private static String quoted(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
