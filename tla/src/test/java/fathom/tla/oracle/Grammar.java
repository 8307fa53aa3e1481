package fathom.tla.oracle;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;

/** The rules of {@code expressions.txt}, each as often as its weight says. */
record Grammar(List<Rule> rules) {
  static final Grammar ALL = new Grammar(List.of()).plus("expressions.txt");

  private static final int MAX_LISTED = 16;

  /** One way to write an expression of the types that fit a pattern. */
  record Rule(String marks, Type pattern, String text) {
    boolean fits(Type type) {
      Type listed = pattern.name().equals("Set") && !type.parts().isEmpty() ? type.part(0) : type;
      return pattern.matches(type, new HashMap<>())
          && (!marks.contains("?") || listed.size() <= MAX_LISTED);
    }
  }

  Grammar without(String mark) {
    return new Grammar(rules.stream().filter(rule -> !rule.marks.contains(mark)).toList());
  }

  List<Rule> rulesFor(Type type, boolean isLeaf) {
    return rules.stream()
        .filter(rule -> (!isLeaf || rule.marks.contains(".")) && rule.fits(type))
        .toList();
  }

  static String resource(String name) {
    try (InputStream in = Grammar.class.getResourceAsStream("/oracle/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns it with the rules of a resource. */
  Grammar plus(String name) {
    List<Rule> all = new ArrayList<>(rules);
    for (String line : resource(name).lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String[] fields = line.split(" +", 3);
        Rule rule = new Rule(fields[0], Type.parse(fields[1]), fields[2]);
        all.addAll(Collections.nCopies(Integer.parseInt(fields[0].replaceAll("\\D", "")), rule));
      }
    }
    return new Grammar(all);
  }
}
