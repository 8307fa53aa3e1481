package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Writes a spec that uses a module of its own with a library's name, and with that library's
 * operators. The module is written afresh, or is a tested copy with one small change.
 */
final class RandomOwnLibrary {
  private static final String ROOT = "UsesOwn";
  private static final Pattern LIBRARY_NAME =
      Pattern.compile(
          "\\b(?:Bitwise|Combinatorics|CSV|FiniteSetsExt|Functions|Graphs|IOUtils|Json|Randomization"
              + "|Reals|SequencesExt|Statistics|TLCExt)\\b");

  /** Operators of two values, which Fathom runs natively or refuses when they are the library's. */
  private static final List<String> BINARY =
      List.of(
          "Bitwise shiftR",
          "Bitwise &",
          "Combinatorics choose",
          "Combinatorics Choose",
          "FiniteSetsExt kSubset",
          "IOUtils Deserialize",
          "Json JsonSerialize",
          "Randomization RandomSubset",
          "Reals /",
          "SequencesExt Contains",
          "SequencesExt IsPrefix",
          "TLCExt TLCGetOrDefault");

  /** Each gives an integer from {@code x} and {@code y}. */
  private static final List<String> CALLS =
      List.of(
          "Bitwise %s&(x, y) + %<s|(x, 2) + %<s^^(y, 5) + %<sshiftR(x + y, 1)",
          "FiniteSetsExt %sQuantify(0..x, LAMBDA n : n > y) + Cardinality(%<skSubset(y, 1..3))",
          "Functions %sFoldFunction(LAMBDA n, a : 2 * a + n, 1, <<x, y>>)"
              + " + IF %<sIsInjective(<<x, y>>) THEN 1 ELSE 0",
          "Graphs Cardinality(%sSimplePath(Net)) + IF %<sAreConnectedIn(1, 0, Net) THEN 2 ELSE 0",
          "SequencesExt %sFoldLeft(LAMBDA a, n : 2 * a + n, 1, %<sSetToSeq({x, y, 3}))"
              + " + %<sSelectInSeq(<<x, y, 2>>, LAMBDA n : n = 2)");

  /** Changes that keep the types and end every recursion. */
  private static final List<List<String>> EDITS =
      List.of(
          List.of("THEN 1 ELSE 0", "THEN 0 ELSE 1"),
          List.of("p /\\ q", "p => q"),
          List.of("p # q", "p = q"),
          List.of("2 * Over", "3 * Over"),
          List.of("n + 1", "n + 2"),
          List.of("size =", "size >="),
          List.of("rest : TRUE", "rest : \\A z \\in rest : x >= z"),
          List.of("= Cardinality(DOMAIN f)", "# Cardinality(DOMAIN f)"),
          List.of("<<path[Len(path)], m>>", "<<m, path[Len(path)]>>"),
          List.of("Head(p) = from", "Head(p) # from"),
          List.of("found = 0 /\\", "found > 0 \\/"),
          List.of("s[i]), start", "s[i] + i), start"),
          List.of("LOCAL INSTANCE", "(* only a comment *) LOCAL INSTANCE"));

  private final Dice dice;
  private final Map<String, String> modules = new HashMap<>();
  private final List<String> lines = new ArrayList<>();
  private final List<String> config = new ArrayList<>(List.of("INIT Init NEXT Next INVARIANT Inv"));

  private RandomOwnLibrary(long seed) {
    dice = new Dice(seed);
  }

  static Sources of(long seed) {
    return new RandomOwnLibrary(seed).write();
  }

  /** TLC goes by names alone, so it gets these modules under names that it has no code for. */
  static Sources renamedForTlc(Sources sources) {
    if (!sources.root().equals(ROOT)) {
      return sources;
    }
    Map<String, String> renamed = new HashMap<>();
    sources.modules().forEach((name, text) -> renamed.put(rename(name), rename(text)));
    return new Sources(
        ROOT, renamed, sources.configName(), rename(sources.config()), List.of(), List.of());
  }

  private static String rename(String text) {
    return LIBRARY_NAME.matcher(text).replaceAll("Own$0");
  }

  private Sources write() {
    lines.add("EXTENDS Integers, FiniteSets");
    lines.add("VARIABLES x, y");
    lines.add("Net == [node |-> 0..2, edge |-> {<<x % 3, y % 3>>, <<1, 2>>}]");
    String value = dice.percent(40) ? writeAfresh() : editCopy();
    lines.add("Init == x \\in 0..1 /\\ y = " + dice.below(3));
    lines.add("Value == " + value);
    lines.add("Next == (x' = y /\\ y' = Value % 7) \\/ (y' = y /\\ x' = (x + 2 * Value) % 5)");
    lines.add("Inv == " + (dice.percent(50) ? "TRUE" : "Value % 5 # " + dice.below(5)));
    modules.put(ROOT, module(ROOT, String.join("\n", lines)));
    return new Sources(
        ROOT, modules, ROOT + ".cfg", String.join("\n", config), List.of(), List.of());
  }

  private String writeAfresh() {
    String[] chosen = dice.among(BINARY).split(" ");
    String name = chosen[1];
    String head = Character.isLetter(name.charAt(0)) ? name + "(a, b)" : "a " + name + " b";
    String body = "(a * %d + b + Bias) %% %d".formatted(dice.below(4), 3 + dice.below(6));
    modules.put(
        chosen[0],
        module(chosen[0], "LOCAL INSTANCE Integers\nCONSTANT Bias\n" + head + " == " + body));
    lines.add("Lib == INSTANCE " + chosen[0] + " WITH Bias <- " + dice.below(3));
    return "Lib!" + name + "(x, y)";
  }

  private String editCopy() {
    String[] chosen = dice.among(CALLS).split(" ", 2);
    copy(chosen[0]);
    List<Runnable> edits = new ArrayList<>();
    for (String name : modules.keySet().stream().sorted().toList()) {
      for (List<String> edit : EDITS) {
        if (modules.get(name).contains(edit.get(0))) {
          edits.add(() -> modules.put(name, modules.get(name).replace(edit.get(0), edit.get(1))));
        }
      }
    }
    if (modules.containsKey("FiniteSetsExt")) {
      edits.add(
          () -> {
            lines.add("Lazy(op(_, _), start, set) == start");
            config.add("CONSTANT FoldSet <- [FiniteSetsExt]Lazy");
          });
    }
    dice.among(edits).run();
    lines.add("Lib == INSTANCE " + chosen[0]);
    return chosen[1].formatted("Lib!");
  }

  /** Adds one of the tested modules, and those that it uses. */
  private void copy(String name) {
    try {
      String text = Files.readString(Path.of("src/test/resources/library", name + ".tla"));
      modules.put(name, text);
      List<String> used = LIBRARY_NAME.matcher(text).results().map(MatchResult::group).toList();
      used.stream().filter(other -> !modules.containsKey(other)).forEach(this::copy);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String module(String name, String body) {
    return "---- MODULE " + name + " ----\n" + body + "\n====\n";
  }
}
