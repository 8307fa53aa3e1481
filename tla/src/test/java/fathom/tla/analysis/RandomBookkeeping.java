package fathom.tla.analysis;

import fathom.model.input.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a small spec of processes, with histories, counters and locals that are mostly used in
 * ways that can be reduced, and now and then in a way that cannot.
 *
 * <p>In the templates, {@code $i} is an integer, {@code $b} a Boolean, {@code $n} a process, {@code
 * $k} a small constant and {@code $l} a label. One that starts with {@code !} is a near miss.
 */
public final class RandomBookkeeping {
  private static final Pattern HOLE = Pattern.compile("\\$[ibnkl]");

  /** A variable: its first values, its next values, and the integers, tests and processes in it. */
  private record Kind(
      String name,
      String starts,
      String updates,
      String integers,
      String tests,
      String processes) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "c",
              "0; 0; 1; !-1",
              "c + 1; c + 1; 1 + c + $k; 0; IF c < $k THEN c + 1 ELSE c; Plus(c, 1); !c - 1; !$i;"
                  + " !c + $i; !c * 2; !6 \\div (3 - c); !IF c > 2 THEN <<1>>[x] ELSE c + 1;"
                  + " !CASE c < 3 -> c + 1; !c + 1500000000",
              "IF c > $k THEN 1 ELSE 0; !c; !c % 2",
              "c > $k; c = $k; c + 1 <= $k; $k < c; c \\in 0..$k; c \\in Nat; c \\notin {0, 2};"
                  + " Below(c, $k); c # x; !c - 1 = $k; !c % 3 = 0; !c = $i",
              ""),
          new Kind(
              "r",
              "[a |-> 0, b |-> 0, s |-> \"new\"]",
              "[r EXCEPT !.a = @ + 1]; [r EXCEPT !.b = $i, !.s = $l]; Bump(\"a\") @@ r;"
                  + " (\"s\" :> $l) @@ Bump(\"b\") @@ r; IF $b THEN [r EXCEPT !.b = 0] ELSE r;"
                  + " [a |-> r.a, b |-> r.b + 1, s |-> \"old\"]; ![r EXCEPT !.a = r.b];"
                  + " ![r EXCEPT ![Field] = 2]; ![a |-> r.b, b |-> r.a, s |-> r.s];"
                  + " ![a |-> r.a, s |-> r.s]; ![r EXCEPT !.a = r.s]; !(\"z\" :> 1) @@ r",
              "!r.a; !r[Field]; !Get(\"b\")",
              "r.a > $k; Get(\"b\") = $k; r.s = $l; r \\in [a : Nat, b : 0..$k, s : STRING];"
                  + " !r[Field] < 2; !r = [a |-> 1, b |-> 0, s |-> \"new\"]; !\"b\" \\in DOMAIN r;"
                  + " !Cardinality({r, [r EXCEPT !.b = 1]}) = 1",
              ""),
          new Kind(
              "t",
              "[q \\in Node |-> 0]; [q \\in Node |-> Nil]",
              "[t EXCEPT ![p] = x]; [t EXCEPT ![p] = x]; [t EXCEPT ![p] = $i];"
                  + " [q \\in Node |-> IF q = p THEN x ELSE t[q]]; [t EXCEPT ![p] = @ + 1];"
                  + " ![t EXCEPT ![$n] = 1]; ![t EXCEPT ![p] = t[$n]];"
                  + " [t EXCEPT ![p] = IF $b THEN x ELSE @]",
              "t[p]; IF t[p] = Nil THEN 0 ELSE t[p]; IF pc[p] = $l THEN t[p] ELSE 0; !t[$n]",
              "t[p] = x; t[p] # Nil; \\A q \\in Node : pc[q] = $l => t[q] # 2;"
                  + " t[p] = 1 /\\ pc[p] = $l; !\\E q \\in Node : t[q] = 1;"
                  + " !\\E q \\in Node : q = p \\/ t[q] > 0; !t = [q \\in Node |-> 1]",
              ""),
          new Kind(
              "u",
              "[q \\in Node |-> [to |-> q, v |-> 0]]; [q \\in Node |-> [to |-> Nil, v |-> 0]]",
              "[u EXCEPT ![p] = [to |-> o, v |-> x]]; [u EXCEPT ![p].to = $n];"
                  + " [u EXCEPT ![p].v = $i]; ![u EXCEPT ![o].v = 1]; ![u EXCEPT ![u[p].to].v = 2]",
              "u[p].v; !u[o].v",
              "u[p].to = o; u[p].v = 1; !pc[u[p].to] = $l; !u[p] = u[o]",
              "u[p].to"),
          new Kind(
              "w",
              "Nil; Nil; !First",
              "p; o; Nil; IF w = Nil THEN p ELSE w; !CHOOSE q \\in Node : pc[q] = pc[p]; !First",
              "IF w = p THEN 1 ELSE 0",
              "w = p; w = Nil; w \\in Node; w # Nil /\\ pc[w] = $l; !w = First; !pc[w] = $l;"
                  + " !ToString(w) = ToString(First); !w = Named",
              "IF w = Nil THEN p ELSE w; !w"),
          new Kind(
              "h",
              "<<>>; <<>>; <<[by |-> Nil, v |-> 0]>>",
              "Append(h, [by |-> p, v |-> $i]); Append(h, [by |-> o, v |-> x']); <<>>;"
                  + " h \\o <<[by |-> p, v |-> Len(h)]>>; IF h = <<>> THEN h ELSE Tail(h); !Tail(h);"
                  + " !Append(h, h[1]); ![h EXCEPT ![1].v = 2]; !SelectSeq(h, LAMBDA e : e.v = 1);"
                  + " !Append(h, [by |-> p]); !SubSeq(h, 1, x); !Append(h, [by |-> p, v |-> Nat])",
              "!Len(h); !Head(h).v; IF Len(h) > 0 THEN h[Len(h)].v ELSE 0; !Total(h)",
              "Len(h) < $k; h # <<>>; h \\in Seq([by : Node \\cup {Nil}, v : Int]);"
                  + " \\A j \\in 1..Len(h) : h[j].v < 2; Len(h) > 0 /\\ h[1].by = p; !h[2].v = 1;"
                  + " !Len(h) > 1 /\\ h[1] = h[2]",
              "!Head(h).by"),
          new Kind(
              "m",
              "{}",
              "m \\cup {[k |-> \"req\", by |-> p, v |-> $i]}; m \\cup {[k |-> \"ack\", by |-> o]};"
                  + " m \\cup {[k |-> \"req\", by |-> o, v |-> x]}; {e \\in m : e.by # p}; {};"
                  + " !m \\ {[k |-> \"req\", by |-> p, v |-> 1]}; {[e EXCEPT !.by = p] : e \\in m};"
                  + " !m \\cup {[k |-> \"req\", by |-> p, v |-> \"s\"]}; !{e \\in m : e.v > 0};"
                  + " !{[e EXCEPT !.k = \"req\"] : e \\in m}",
              "!Cardinality(m); !(CHOOSE e \\in m : TRUE).v; Cardinality({e.by : e \\in m})",
              "m = {}; \\E e \\in m : e.by = p; \\E e \\in m : e.k = \"req\" /\\ e.v = 1;"
                  + " !\\E e \\in m : e.v = 1; ![k |-> \"ack\", by |-> p] \\in m; !Cardinality(m) < 2;"
                  + " !m # {} /\\ (CHOOSE e \\in m : TRUE).k = \"req\"",
              "!(CHOOSE e \\in m : TRUE).by"),
          new Kind(
              "g",
              "<<>>",
              "(p :> x) @@ g; g @@ (o :> 0); IF p \\in DOMAIN g THEN [g EXCEPT ![p] = g[p] + 1] ELSE g;"
                  + " [g EXCEPT ![p] = @ + 1]; !(p :> g[p]) @@ g; [q \\in DOMAIN g \\ {p} |-> g[q]]",
              "IF p \\in DOMAIN g THEN g[p] ELSE 0; !g[p]",
              "p \\in DOMAIN g; g = <<>>; \\E q \\in DOMAIN g : g[q] > 1; !g[o] = 0",
              ""),
          new Kind(
              "f",
              "FALSE",
              "TRUE; FALSE; ~f; $b",
              "IF f THEN 1 ELSE 0",
              "f; ~f; f => $b; f <=> $b",
              ""));

  private static final String HELPERS =
      """
      First == CHOOSE q \\in Node : TRUE
      Plus(a, b) == a + b
      Below(a, b) == a < b
      Put(var, value) == var' = value
      Field == IF x = 0 THEN "a" ELSE "b"
      RECURSIVE Total(_)
      Total(s) == IF s = <<>> THEN 0 ELSE Head(s).v + Total(Tail(s))
      """;

  private final SplittableRandom random;
  private final List<Kind> kinds = new ArrayList<>();

  /** Those that a guard or a rule may read. */
  private final List<Kind> read = new ArrayList<>();

  private final int nearMissPercent;
  private int depth;

  private RandomBookkeeping(long seed) {
    random = new SplittableRandom(seed);
    nearMissPercent = among(List.of(0, 5, 15, 40));
    for (int wanted = 1 + random.nextInt(3); kinds.size() < wanted; ) {
      // Counters and locals take the most luck to be both read and reducible.
      Kind kind = among(percent(40) ? KINDS.subList(0, 4) : KINDS);
      if (!kinds.contains(kind)) {
        kinds.add(kind);
        read.addAll(percent(80) ? List.of(kind) : List.of());
      }
    }
  }

  public static Sources of(long seed) {
    return new RandomBookkeeping(seed).write();
  }

  private Sources write() {
    int style = random.nextInt(5);
    List<String> nodes =
        List.of(
                List.of("\"n1\"", "\"n2\"", "\"n3\""),
                List.of("a", "b", "d"),
                List.of("1", "2", "3"))
            .get(style / 2)
            .subList(0, percent(20) ? 3 : 2);
    String names =
        "pc, x" + kinds.stream().map(it -> ", " + it.name()).collect(Collectors.joining());
    var text =
        new StringBuilder("---- MODULE M ----\nEXTENDS Integers, Sequences, FiniteSets, TLC\n");
    text.append("CONSTANTS Node, Nil, Named\nVARIABLES %s\nvars == <<%1$s>>\n".formatted(names));
    text.append(HELPERS);
    if (kinds.stream().anyMatch(kind -> kind.name().equals("r"))) {
      text.append("Get(n) == IF n \\in DOMAIN r THEN r[n] ELSE 0\nBump(n) == n :> r[n] + 1\n");
    }
    text.append("Init == x = 0 /\\ pc = [q \\in Node |-> ");
    text.append(percent(10) ? "IF q = First THEN \"l1\" ELSE \"l0\"]" : "\"l0\"]");
    kinds.forEach(kind -> text.append(" /\\ " + kind.name() + " = " + pick(kind.starts())));
    int actions = 3 + random.nextInt(2);
    List<String> calls = new ArrayList<>();
    for (int i = 0; i < actions; i++) {
      text.append("\nA%d(p, o) == %s".formatted(i, action(i)));
      calls.add("A%d(p, %s)".formatted(i, percent(25) ? "o" : "p"));
    }
    text.append("\nNext == \\E p, o \\in Node : " + String.join(" \\/ ", calls) + "\n");
    String config = rules(text);
    config +=
        "CONSTANTS Nil = Nil Node = {%s} Named = %s\n"
            .formatted(String.join(", ", nodes), nodes.get(1));
    return new Sources("M", Map.of("M", text + "====\n"), "M.cfg", config, List.of(), List.of());
  }

  private String action(int number) {
    List<String> conjuncts = new ArrayList<>();
    conjuncts.add(number < 3 ? "pc[p] = \"l" + number + "\"" : fill("pc[p] # $l"));
    if (percent(number == 0 ? 5 : 30)) {
      conjuncts.add(
          percent(30) ? 0 : 1, fill(number > 0 && percent(10) ? "ENABLED A0(o, p)" : "$b"));
    }
    String next = "\"l" + (number + 1) % 3 + "\"";
    conjuncts.add(
        fill(
            switch (random.nextInt(12)) {
              case 0 -> "pc' = [pc EXCEPT ![p] = IF $b THEN " + next + " ELSE $l]";
              case 1 -> "pc' = [pc EXCEPT ![$n] = " + next + "]";
              case 2 -> "\\E l \\in {$l, " + next + "} : pc' = [pc EXCEPT ![p] = l]";
              default -> "pc' = [pc EXCEPT ![p] = " + next + "]";
            }));
    conjuncts.add(
        number == 0 && percent(70)
            ? "UNCHANGED x"
            : fill(
                pick(
                    "x' = (x + 1) % 3; x' = IF $b THEN 0 ELSE (x + 1) % 3; x' = (x + $i) % 3; x' = $i % 3")));
    for (Kind kind : kinds) {
      conjuncts.add(assignment(kind, number));
    }
    if (!read.isEmpty() && percent(8)) {
      conjuncts.add(fill(pick("$b'; !Assert($b, \"no\"); $i' # 2; !UNCHANGED $i")));
    }
    return conjuncts.stream().collect(Collectors.joining(") /\\ (", "(", ")"));
  }

  private String assignment(Kind kind, int action) {
    if (action == 0 && percent(40)) {
      // The first template of a counter counts, and that of a local overwrites it.
      return fill(kind.name() + "' = " + kind.updates().split("; ")[0]);
    }
    String form =
        percent(55)
            ? "UNCHANGED V"
            : pick(
                "V' = E; V' = E; V' = E; Put(V, E); V' \\in {E}; IF $b THEN V' = E ELSE UNCHANGED V;"
                    + " V' = E \\/ V' = V; LET y == $n IN V' = (LET z == y IN E); !V' = E /\\ V' = V");
    return fill(
        form.replaceAll("\\bV\\b", kind.name())
            .replaceAll("\\bE\\b", Matcher.quoteReplacement("(" + pick(kind.updates()) + ")")));
  }

  private String rules(StringBuilder text) {
    var config = new StringBuilder("SPECIFICATION Spec\n");
    String each = "\\A p, o \\in Node : ";
    if (percent(70)) {
      String rule =
          pick("~(pc[p] = $l /\\ x = 2 /\\ $b); pc[p] = $l => x < 2 \\/ $b; $i + x < 4; x < 3");
      text.append("Inv == " + each + fill(rule) + "\n");
      config.append("INVARIANT Inv\n");
    }
    if (percent(20)) {
      String step =
          pick(
              "$i' >= $i; x' # 2 \\/ $b'; pc[p] = $l => $b'; x' # x \\/ pc' # pc; x' >= x \\/ x' = 0");
      text.append("Step == [][" + each + fill(step) + "]_" + pick("vars; x; <<x, pc>>") + "\n");
      config.append("PROPERTY Step\n");
    }
    if (percent(15)) {
      text.append(
          "Cut == "
              + each
              + fill(pick("x < 2 \\/ $b; TLCGet(\"level\") < 6; !TLCGet(\"level\") # 4 \\/ x = 1"))
              + "\n");
      config.append("CONSTRAINT Cut\n");
    }
    if (percent(10)) {
      text.append(
          "Allowed == " + each + fill(pick("x' = 0 \\/ $b'; pc[p] # $l \\/ $i' = $i")) + "\n");
      config.append("ACTION_CONSTRAINT Allowed\n");
    }
    String fairness = "";
    if (percent(15)) {
      text.append(
          "Live == "
              + each
              + fill(pick("[]<>(pc[p] = $l); pc[p] = $l ~> $b; <>[]$b; [](x = 1 => <>$b)"))
              + "\n");
      config.append("PROPERTY Live\n");
      fairness =
          pick(
              "TRUE; WF_vars(Next); \\A p \\in Node : WF_pc(pc' = [pc EXCEPT ![p] = \"l1\"] /\\ pc[p] = \"l0\")");
    }
    text.append(
        "Spec == Init /\\ [][Next]_vars"
            + (fairness.length() > 4 ? " /\\ " + fairness : "")
            + "\n");
    return config + (percent(70) ? "CHECK_DEADLOCK FALSE\n" : "");
  }

  private String fill(String template) {
    depth++;
    String filled =
        HOLE.matcher(template).replaceAll(hole -> Matcher.quoteReplacement(hole(hole.group())));
    depth--;
    return filled;
  }

  private String hole(String name) {
    Kind kind = read.isEmpty() || depth > 3 || percent(25) ? null : among(read);
    String templates =
        switch (name) {
          case "$k" -> "0; 1; 2; 3";
          case "$l" -> "\"l0\"; \"l1\"; \"l2\"";
          case "$i" -> kind == null ? "x; 1" : kind.integers();
          case "$b" -> kind == null ? "x = $k; x > 0; pc[o] = $l" : kind.tests();
          default -> kind == null || kind.processes().isEmpty() ? "p; o; !First" : kind.processes();
        };
    return "(" + fill(pick(templates)) + ")";
  }

  /** Picks one of some templates that are separated by semicolons. */
  private String pick(String templates) {
    List<String> all = List.of(templates.split("; "));
    boolean isNearMiss = percent(nearMissPercent);
    List<String> wanted = all.stream().filter(it -> it.startsWith("!") == isNearMiss).toList();
    return among(wanted.isEmpty() ? all : wanted).replaceFirst("^!", "");
  }

  private boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  private <T> T among(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
