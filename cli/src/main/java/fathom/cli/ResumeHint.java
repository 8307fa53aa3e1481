package fathom.cli;

import fathom.model.Outcome;
import fathom.protocol.Verdict;
import fathom.runner.check.LocalRun;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Tells the user the command line that goes on from where a check has ended.
 *
 * @param words the check's own arguments
 */
record ResumeHint(List<String> words, boolean isSimulation) {
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w@%+=:,./-]+");

  /** Leaves out the limit that ended a search. A simulation's limits are its goal, so they stay. */
  String after(LocalRun.Ended ended) {
    List<String> kept = new ArrayList<>(words);
    remove(kept, CliOption.RESUME);
    if (isSimulation) {
      kept.add(0, "--resume");
      return hint("To go on", "simulate", kept);
    }
    Verdict verdict = ended.report().result().verdict();
    boolean isBounded =
        verdict.equals(Verdict.BOUNDED) || verdict.equals(Verdict.of(Outcome.REACH));
    remove(kept, CliOption.MAX_TIME);
    if (isBounded) {
      remove(kept, CliOption.MAX_DEPTH);
    }
    Path scratch = ended.scratch();
    kept.addAll(
        kept.contains("--") ? kept.indexOf("--") : kept.size(),
        scratch == null ? List.of("--resume") : List.of("--dir", scratch.toString(), "--resume"));
    return hint(isBounded ? "To go deeper" : "To go on from the last checkpoint", "check", kept);
  }

  private static String hint(String purpose, String command, List<String> words) {
    return words.stream()
        .map(ResumeHint::quoted)
        .collect(Collectors.joining(" ", "\n" + purpose + ":\n  fathom " + command + " ", "\n"));
  }

  private static void remove(List<String> words, CliOption option) {
    int length = option.valueLabel == null ? 1 : 2;
    for (int at = words.indexOf(option.flag); at >= 0; at = words.indexOf(option.flag)) {
      words.subList(at, Math.min(words.size(), at + length)).clear();
    }
    words.removeIf(word -> word.startsWith(option.flag + "="));
  }

  private static String quoted(String word) {
    return NEEDS_NO_QUOTES.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
