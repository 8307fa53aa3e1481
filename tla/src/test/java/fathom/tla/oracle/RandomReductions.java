package fathom.tla.oracle;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a spec with a symmetry, a view or both, which may be untrue. Most are put together from
 * harmless formulas and a few near misses. The others are a {@link RandomSpec} with a reduction
 * that takes no account of its text.
 */
public final class RandomReductions {
  private static final String PREAMBLE =
      """
      CONSTANTS Owner, Pairs
      VARIABLES load, who, busy, k, n, log, stats
      core == <<load, who, busy, k>>
      vars == <<core, n, log, stats>>
      Call(Op(_), arg) == Op(arg)
      Put(var, val) == var' = val
      Hook == TRUE
      Leader == CHOOSE id \\in Ids : TRUE
      Most(S) == CHOOSE x \\in S : \\A y \\in S : x >= y
      RECURSIVE Total(_), Digits(_), Later(_, _)
      Total(S) == IF S = {} THEN 0
                  ELSE LET x == CHOOSE y \\in S : TRUE IN load[x] + Total(S \\ {x})
      Digits(S) == IF S = {} THEN 0
                   ELSE LET x == CHOOSE y \\in S : TRUE IN load[x] + 2 * Digits(S \\ {x})
      Later(val, turns) == IF turns = 0 THEN val ELSE Later(val, turns - 1)
      OnCount == INSTANCE Gauge WITH level <- n
      OnK == INSTANCE Gauge WITH level <- k
      At(id) == INSTANCE Gauge WITH level <- load[id]
      """;

  private static final List<String> GAUGE =
      List.of("VARIABLE level", "Low == level < 1", "Turn == level' = (level + 1) % 3");

  /** These speak of a member {@code p}. They are symmetric, and read only what the view keeps. */
  private static final List<String> TESTS =
      List.of(
          "load[p] < 2",
          "load[p] # k",
          "who # p",
          "who = Nil",
          "p \\notin busy",
          "k < 2",
          "k # 1",
          "Total(Ids) < 3",
          "Total(busy) # 1",
          "Most({load[q] : q \\in Ids}) < 2",
          "At(p)!Low",
          "OnK!Low",
          "busy \\notin Pairs",
          "Cardinality(busy) < 2",
          "Later(k, 2) # 2",
          "Call(LAMBDA q : load[q] # 1, p)",
          "ENABLED (k < 2 /\\ OnCount!Turn)",
          "(CHOOSE i \\in 0..2 : i >= load[p]) # 1");

  private static final List<String> ASYMMETRIC_TESTS =
      List.of(
          "p # Owner",
          "who # Leader",
          "load[Owner] < 1",
          "Digits(Ids) # 1",
          "Digits(Ids) # 2",
          "Call(LAMBDA q : q \\notin busy, Leader)",
          "At(Owner)!Low",
          "ToString(p) # \"bob\"",
          "busy # {Owner}",
          "(busy = {} \\/ (CHOOSE q \\in busy : TRUE) = p)",
          "load[Later(Owner, 1)] # 2");

  private static final List<String> DROPPED_TESTS =
      List.of(
          "n < 2",
          "n # 1",
          "OnCount!Low",
          "Later(n, 2) # 1",
          "Call(LAMBDA d : n # d, 2)",
          "stats[p] # 1",
          "(LET m == n IN m # k)",
          "ENABLED (n' = n + 1 /\\ n' < 2)",
          "(log = <<>> \\/ Head(log) # 1)");

  private static final List<String> UPDATES =
      List.of(
          "load' = [load EXCEPT ![p] = (@ + 1) % 3] /\\ UNCHANGED <<who, busy, k>>",
          "who' = p /\\ UNCHANGED <<load, busy, k>>",
          "who' = Nil /\\ busy' = busy \\ {p} /\\ UNCHANGED <<load, k>>",
          "Put(busy, busy \\cup {p}) /\\ UNCHANGED <<load, who, k>>",
          "OnK!Turn /\\ UNCHANGED <<load, who, busy>>",
          "k' = load[p] /\\ UNCHANGED <<load, who, busy>>",
          "UNCHANGED core");

  private static final List<String> LEAKING_UPDATES =
      List.of(
          "k' = n /\\ UNCHANGED <<load, who, busy>>",
          "who' = Leader /\\ UNCHANGED <<load, busy, k>>",
          "Put(load, stats) /\\ UNCHANGED <<who, busy, k>>");

  private static final List<String> RECORDS =
      List.of(
          "UNCHANGED <<n, log, stats>>",
          "OnCount!Turn /\\ UNCHANGED <<log, stats>>",
          "n' \\in {0, k} /\\ UNCHANGED <<log, stats>>",
          "Put(n, IF n < 2 THEN n + 1 ELSE n) /\\ UNCHANGED <<log, stats>>",
          "log' = (IF Len(log) < 1 THEN Append(log, k) ELSE log) /\\ UNCHANGED <<n, stats>>",
          "stats' = [stats EXCEPT ![p] = (@ + 1) % 2] /\\ UNCHANGED <<n, log>>");

  private static final List<String> FAILING_RECORDS =
      List.of(
          "n' = 2 \\div (2 - n) /\\ UNCHANGED <<log, stats>>",
          "log' = Tail(log) /\\ UNCHANGED <<n, stats>>",
          "n' \\in (n + 1)..2 /\\ UNCHANGED <<log, stats>>",
          "n' = 1 /\\ UNCHANGED <<n, log, stats>>",
          "n' = (IF n = 1 THEN <<0>>[k + 1] ELSE 1) /\\ UNCHANGED <<log, stats>>");

  private final Dice dice;
  private final int missChance;
  private final List<String> lines = new ArrayList<>(List.of(PREAMBLE));
  private final List<String> config =
      new ArrayList<>(
          List.of(
              "CONSTANTS Ids = {bob, ann} Ann = ann Bob = bob Nil = Nil Owner = ann",
              "CONSTANT Pairs = {{ann}, {bob}}",
              "SPECIFICATION Spec"));

  private RandomReductions(long seed) {
    dice = new Dice(seed);
    missChance = dice.among(List.of(0, 4, 10, 25));
  }

  public static Sources of(long seed) {
    RandomReductions writer = new RandomReductions(seed);
    return seed % 4 == 3 ? writer.reduce(RandomSpec.of(seed)) : writer.write();
  }

  /**
   * Adds an invariant that prints what no view or symmetry of the spec hides of a state. A {@link
   * RandomSpec} stays as it is.
   */
  public static Sources printing(Sources sources) {
    String root = sources.modules().getOrDefault(RandomSpec.ROOT, "");
    if (!root.contains(PREAMBLE)) {
      return sources;
    }
    String show = "Show == PrintT(<<k, {<<load[q], who = q, q \\in busy>> : q \\in Ids}>>)\n";
    Map<String, String> modules = new HashMap<>(sources.modules());
    modules.put(RandomSpec.ROOT, root.replace(PREAMBLE, PREAMBLE + show));
    return sources(modules, sources.config() + "\nINVARIANT Show");
  }

  /** Returns the same spec, with neither {@code SYMMETRY} nor {@code VIEW} in its config. */
  public static Sources unreduced(Sources sources) {
    String config =
        sources
            .config()
            .lines()
            .filter(line -> !line.startsWith("SYMMETRY") && !line.startsWith("VIEW"))
            .collect(Collectors.joining("\n"));
    return sources(sources.modules(), config);
  }

  private static Sources sources(Map<String, String> modules, String config) {
    return new Sources(
        RandomSpec.ROOT, modules, RandomSpec.ROOT + ".cfg", config, List.of(), List.of());
  }

  private Sources reduce(Sources plain) {
    Map<String, String> modules = new HashMap<>(plain.modules());
    String root = modules.getOrDefault(RandomSpec.ROOT, "");
    Matcher declaration = Pattern.compile("VARIABLES (.*)").matcher(root);
    List<String> kept = new ArrayList<>();
    if (declaration.find()) {
      kept.addAll(List.of(declaration.group(1).split(", ", -1)));
      kept.remove(dice.below(kept.size()));
    }
    boolean isSymmetry = dice.percent(60);
    String reduction = isSymmetry ? "Permutations(Ids)" : "<<" + String.join(", ", kept) + ">>";
    modules.put(RandomSpec.ROOT, root.replace("\n====", "\nReduction == " + reduction + "\n===="));
    String line = isSymmetry ? "\nSYMMETRY Reduction" : "\nVIEW Reduction";
    return sources(modules, unreduced(plain).config() + line);
  }

  private Sources write() {
    lines.add(
        "Init == load = [q \\in Ids |-> 0] /\\ busy = {} /\\ k = 0 /\\ n \\in %s /\\ log = <<>>"
                .formatted(dice.among(List.of("{0}", "0..1")))
            + " /\\ stats = load /\\ who "
            + dice.among(List.of("= Nil", "= Owner", "\\in Ids")));
    List<String> actions = new ArrayList<>();
    for (int count = 3 + dice.below(3); count > 0; count--) {
      String name = dice.freshName("Act");
      String guard = dice.percent(60) ? test() : "Hook";
      String update = pick(UPDATES, LEAKING_UPDATES);
      lines.add(
          "%s(p) == %s /\\ %s /\\ %s"
              .formatted(name, guard, update, pick(RECORDS, FAILING_RECORDS)));
      actions.add(name + "(p)");
    }
    lines.add("Next == \\E p \\in Ids : " + String.join(" \\/ ", actions));
    if (dice.percent(20)) {
      lines.add("Hooked == \\E p \\in Ids : " + test());
      config.add("CONSTANT Hook <- Hooked");
    }
    boolean isLive = dice.percent(15);
    String subscript = pick(List.of("core"), List.of("vars", "n"));
    String rest = subscript.equals("core") ? "TRUE" : dice.among(RECORDS);
    String fair =
        "WF_%s(\\E p \\in Ids : %s /\\ %s /\\ %s)"
            .formatted(subscript, test(), dice.among(UPDATES), rest);
    lines.add("Spec == Init /\\ [][Next]_vars /\\ " + fair);
    config.add("CHECK_DEADLOCK " + (!isLive && dice.percent(30) ? "TRUE" : "FALSE"));
    if (isLive) {
      section("PROPERTY", dice.among(List.of("[]<>", "<>[]", "<>~")) + "(" + rule() + ")");
    } else {
      addRules(subscript);
    }
    int kind = isLive ? 0 : dice.below(3);
    if (kind != 1) {
      section(
          "VIEW", dice.among(List.of("core", "[kept |-> core]", "<<core, n % 2>>", "<<core, n>>")));
    }
    if (kind != 0) {
      section("SYMMETRY", "Permutations(Ids)");
    }
    Map<String, String> modules =
        Map.of(
            RandomSpec.ROOT,
            RandomSpec.module(RandomSpec.ROOT, lines),
            "Gauge",
            RandomSpec.module("Gauge", GAUGE),
            "Common",
            Grammar.resource("Common.tla"));
    return sources(modules, String.join("\n", config));
  }

  private void addRules(String subscript) {
    section("INVARIANT", rule());
    if (dice.percent(20)) {
      section("CONSTRAINT", rule());
    }
    if (dice.percent(15)) {
      section("CONSTRAINT", "TLCGet(\"level\") < " + (4 + dice.below(3)));
    }
    if (dice.percent(15)) {
      section("ACTION_CONSTRAINT", "k' = k \\/ (" + rule() + ")");
    }
    if (dice.percent(20)) {
      section("PROPERTY", "[][k' # k \\/ (%s)]_%s".formatted(rule(), subscript));
    }
  }

  private String rule() {
    return "%s p \\in Ids : %s \\/ %s".formatted(dice.percent(50) ? "\\A" : "\\E", test(), test());
  }

  private String test() {
    return pick(TESTS, dice.percent(50) ? ASYMMETRIC_TESTS : DROPPED_TESTS);
  }

  private String pick(List<String> harmless, List<String> misses) {
    return dice.among(dice.percent(missChance) ? misses : harmless);
  }

  private void section(String keyword, String formula) {
    String name = dice.freshName("Rule");
    lines.add(name + " == " + formula);
    config.add(keyword + " " + name);
  }
}
