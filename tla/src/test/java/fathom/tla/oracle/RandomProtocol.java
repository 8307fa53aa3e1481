package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes a spec of processes that pass messages, by the rules of {@code protocols.txt}. Its sets
 * and functions are those that a search holds flat, and reads one entry at a time.
 */
final class RandomProtocol {
  private static final Map<String, List<Rule>> RULES = read();
  private static final Pattern HOLE = Pattern.compile("\\$([A-Za-z]+)(?:<([^<>]*)>)?");

  /** Below so many levels of holes, only the rules marked as leaves are used. */
  private static final int MAX_DEPTH = 4;

  private final Dice dice;

  /** The features of this spec, which decide the rules that it may use. */
  private final List<String> features = new ArrayList<>();

  private record Rule(boolean isLeaf, List<String> needs, String text) {}

  private RandomProtocol(long seed) {
    dice = new Dice(seed);
    features.add("-");
    features.add(dice.among(List.of("set", "counts", "bag", "inbox")));
    features.add(dice.among(List.of("plain", "plain", "plain", "symmetry", "view", "live")));
    // Under a symmetry nothing may follow from the order of the processes, not even an error.
    if (!features.contains("symmetry")) {
      features.add("ordered");
      features.add(dice.percent(15) ? "faulty" : "-");
    }
  }

  static Sources of(long seed) {
    return new RandomProtocol(seed).write();
  }

  private Sources write() {
    boolean isLive = features.contains("live");
    // Five processes have more permutations than are listed.
    int processes = features.contains("symmetry") ? 2 + dice.below(4) : 2 + dice.below(2);
    List<String> lines = new ArrayList<>();
    lines.add("Steps == " + (processes == 2 ? 4 : processes == 3 ? 3 : 2));
    RULES.get("Line").forEach(line -> lines.add(expand(line.text(), "", 0)));
    List<String> actions = new ArrayList<>();
    for (String kind : List.of("Send", "Handle", "Action", "Action")) {
      String name = dice.freshName("Act");
      lines.add(name + "(p) == " + expand("$" + kind, "", 0));
      actions.add(name + "(p)");
    }
    boolean isConstrained = !isLive && dice.percent(20);
    lines.add(
        "Step(p) == %s /\\ clock' = clock + 1 /\\ (%s)%s"
            .formatted(
                isConstrained ? "TRUE" : "clock < Steps",
                String.join(" \\/ ", actions),
                dice.percent(20) ? expand(" /\\ $StepTest", "", 0) : ""));
    lines.add("Next == \\E p \\in Procs : Step(p)");
    lines.add("Spec == Init /\\ [][Next]_vars" + (isLive ? expand(" /\\ $Fairness", "", 0) : ""));

    List<String> config = new ArrayList<>();
    List<String> names = List.of("n1", "n2", "n3", "n4", "n5").subList(0, processes);
    config.add("CONSTANTS Nil = Nil Procs = {" + String.join(", ", names) + "}");
    config.add("SPECIFICATION Spec CHECK_DEADLOCK FALSE INVARIANT TypeOK");
    config.add(isConstrained ? "CONSTRAINT InTime" : "");
    config.add(features.contains("symmetry") ? "SYMMETRY Swaps" : "");
    config.add(features.contains("view") ? "VIEW Seen" : "");
    List<String> sections =
        isLive
            ? List.of("PROPERTY $Live")
            : List.of(
                "INVARIANT $Invariant",
                "CONSTRAINT clock < 2 \\/ \\E p \\in Procs : $Test",
                "ACTION_CONSTRAINT \\E p \\in Procs : $StepTest",
                "PROPERTY [][$StepRule]_clock");
    for (String section : sections) {
      if (isLive || dice.percent(40)) {
        String[] words = section.split(" ", 2);
        String name = dice.freshName("Rule");
        lines.add(name + " == " + expand(words[1], "", 0));
        config.add(words[0] + " " + name);
      }
    }
    String root = RandomSpec.ROOT;
    String text =
        "---- MODULE %s ----\nEXTENDS Integers, Sequences, FiniteSets, Bags, TLC\n%s\n====\n"
            .formatted(root, String.join("\n", lines));
    return new Sources(
        root, Map.of(root, text), root + ".cfg", String.join("\n", config), List.of(), List.of());
  }

  /** Fills the holes of a rule, given the text that its {@code ?} stands for. */
  private String expand(String text, String argument, int depth) {
    String bound = text.replace("?", argument).replace("_x", dice.freshName("x"));
    return HOLE.matcher(bound)
        .replaceAll(
            hole -> {
              List<Rule> usable =
                  RULES.get(hole.group(1)).stream()
                      .filter(rule -> features.containsAll(rule.needs()))
                      .toList();
              List<Rule> leaves = usable.stream().filter(Rule::isLeaf).toList();
              Rule rule = dice.among(depth < MAX_DEPTH || leaves.isEmpty() ? usable : leaves);
              String inner = hole.group(2) == null ? "" : hole.group(2);
              return Matcher.quoteReplacement("(" + expand(rule.text(), inner, depth + 1) + ")");
            });
  }

  private static Map<String, List<Rule>> read() {
    Map<String, List<Rule>> rules = new HashMap<>();
    for (String line : Grammar.resource("protocols.txt").lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String[] fields = line.split(" +", 3);
        rules
            .computeIfAbsent(fields[0].replace(".", ""), kind -> new ArrayList<>())
            .add(new Rule(fields[0].endsWith("."), List.of(fields[1].split(",")), fields[2]));
      }
    }
    return rules;
  }
}
