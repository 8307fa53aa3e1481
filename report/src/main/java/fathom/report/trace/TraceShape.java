package fathom.report.trace;

import fathom.model.Trace;
import fathom.report.trace.ValueTree.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * How the states of a trace are built: which keys are servers, and which parts are collections
 * whose elements come and go.
 *
 * <p>A <em>site</em> is a path into the state without its servers and indices, such as {@code
 * node[].inbox}.
 */
final class TraceShape {
  private static final int MAX_SERVERS = 16;

  /** The variables of each state. */
  final List<Map<String, ValueTree>> states = new ArrayList<>();

  /** For each step, its arguments and then its choices. */
  final List<List<ValueTree>> operands = new ArrayList<>();

  /** The sets of servers, from the one that indexes most variables. */
  final List<List<String>> groups;

  private final Set<String> servers = new HashSet<>();

  /** The atoms that a step has taken, or that a record names as a sender or a receiver. */
  private final Set<String> mentioned = new HashSet<>();

  /** The sites of sequences whose length varies. Any other sequence is a tuple or an array. */
  private final Set<String> queues = new HashSet<>();

  /**
   * An element of a set, a queue or a bag.
   *
   * @param owners the servers among the keys on the way to it
   */
  record Element(String site, List<String> owners, ValueTree value) {}

  /** Something at a site has changed that belongs to a server. */
  record Touch(String site, String server) {}

  TraceShape(List<Trace.Step> steps) {
    Map<String, ValueTree> trees = new HashMap<>();
    for (Trace.Step step : steps) {
      Map<String, ValueTree> state = new LinkedHashMap<>();
      step.variables()
          .forEach(it -> state.put(it.name(), trees.computeIfAbsent(it.text(), ValueTree::of)));
      states.add(state);
      Trace.Move move = step.move();
      List<String> texts = new ArrayList<>(move == null ? List.of() : move.arguments());
      step.choices().forEach(choice -> texts.add(choice.value()));
      operands.add(texts.stream().map(ValueTree::of).toList());
      mentioned.addAll(texts);
    }
    trees.values().forEach(this::noteEnds);
    groups = findGroups();
    groups.forEach(servers::addAll);
    Map<String, Integer> lengths = new HashMap<>();
    states.forEach(state -> state.forEach((name, value) -> noteLengths(value, name, lengths)));
  }

  boolean isServer(String text) {
    return servers.contains(text);
  }

  private void noteEnds(ValueTree value) {
    MessageFields.SENDER.atomsOf(value).forEach(end -> mentioned.add(end.text));
    MessageFields.RECEIVER.atomsOf(value).forEach(end -> mentioned.add(end.text));
    value.keys.forEach(this::noteEnds);
    value.items.forEach(this::noteEnds);
  }

  /** Counts the variables, and the fields of variables, that have one domain in every state. */
  private List<List<String>> findGroups() {
    Map<String, List<List<String>>> domains = new LinkedHashMap<>();
    for (Map<String, ValueTree> state : states) {
      state.forEach(
          (name, value) -> {
            domains.computeIfAbsent(name, unused -> new ArrayList<>()).add(domainOf(value));
            for (int i = 0; value.kind == Kind.RECORD && i < value.keys.size(); i++) {
              domains
                  .computeIfAbsent(name + value.keys.get(i).text, unused -> new ArrayList<>())
                  .add(domainOf(value).isEmpty() ? domainOf(value.items.get(i)) : List.of());
            }
          });
    }
    Map<List<String>, Integer> uses = new LinkedHashMap<>();
    for (List<List<String>> seen : domains.values()) {
      if (!seen.get(0).isEmpty() && seen.stream().allMatch(seen.get(0)::equals)) {
        uses.merge(seen.get(0), 1, Integer::sum);
      }
    }
    return uses.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Returns the keys of a function if they can be servers. Model values can. Strings and numbers
   * also index records and tuples, so they must have been used as values.
   */
  private List<String> domainOf(ValueTree value) {
    List<ValueTree> keys = value.keys;
    if (keys.size() < 2
        || keys.size() > MAX_SERVERS
        || !keys.stream().allMatch(ValueTree::isAtom)) {
      return List.of();
    }
    boolean areNames = value.kind == Kind.FUNCTION && !keys.get(0).isNumber();
    return areNames || keys.stream().anyMatch(key -> mentioned.contains(key.text))
        ? value.keyTexts()
        : List.of();
  }

  private void noteLengths(ValueTree value, String site, Map<String, Integer> lengths) {
    int length = value.items.size();
    if (value.kind == Kind.SEQUENCE && lengths.computeIfAbsent(site, unused -> length) != length) {
      queues.add(site);
    }
    for (int i = 0; i < value.keys.size(); i++) {
      noteLengths(value.items.get(i), below(site, value, i), lengths);
    }
  }

  private String below(String site, ValueTree value, int index) {
    String key = value.keys.get(index).text;
    return site + (value.kind == Kind.RECORD && !isServer(key) ? "." + key : "[]");
  }

  private boolean isCollection(ValueTree value, String site) {
    return value.kind == Kind.SET
        || (value.kind == Kind.SEQUENCE && queues.contains(site))
        || isBag(value);
  }

  private static boolean isBag(ValueTree value) {
    return value.kind == Kind.FUNCTION
        && value.keys.stream().noneMatch(ValueTree::isAtom)
        && value.items.stream().allMatch(count -> count.text.matches("\\d{1,6}"));
  }

  /** Returns how many more of each element a state has than the one before it. */
  Map<Element, Integer> growth(int step) {
    Map<Element, Integer> growth = new LinkedHashMap<>();
    states
        .get(step)
        .forEach(
            (name, after) -> {
              ValueTree before = step == 0 ? null : states.get(step - 1).get(name);
              if (!after.equals(before)) {
                if (before != null) {
                  count(before, name, List.of(), -1, growth);
                }
                count(after, name, List.of(), 1, growth);
              }
            });
    growth.values().removeIf(count -> count == 0);
    return growth;
  }

  private void count(
      ValueTree value, String site, List<String> owners, int sign, Map<Element, Integer> counts) {
    boolean isCollection = isCollection(value, site);
    boolean isBag = isBag(value);
    for (int i = 0; i < value.items.size(); i++) {
      ValueTree item = value.items.get(i);
      if (isCollection) {
        var element = new Element(site, owners, isBag ? value.keys.get(i) : item);
        counts.merge(element, sign * (isBag ? Integer.parseInt(item.text) : 1), Integer::sum);
      } else {
        List<String> more = new ArrayList<>(owners);
        serversIn(value.keys.get(i), more::add);
        count(item, below(site, value, i), more, sign, counts);
      }
    }
  }

  /** A key is a server, or a tuple of them as in {@code channel[<<i, j>>]}. */
  private void serversIn(ValueTree key, Consumer<String> sink) {
    (key.kind == Kind.SEQUENCE ? key.items : List.of(key))
        .stream().map(it -> it.text).filter(this::isServer).forEach(sink);
  }

  /** Returns whose state a step changes. */
  Set<Touch> touched(int step) {
    Set<Touch> all = new LinkedHashSet<>();
    if (step > 0) {
      Map<String, ValueTree> before = states.get(step - 1);
      states
          .get(step)
          .forEach((name, after) -> touch(before.getOrDefault(name, after), after, name, "", all));
    }
    return all;
  }

  private void touch(ValueTree before, ValueTree after, String site, String owner, Set<Touch> all) {
    if (before.equals(after)) {
      return;
    }
    if (!after.keys.isEmpty() && !isCollection(after, site) && before.keys.equals(after.keys)) {
      for (int i = 0; i < after.keys.size(); i++) {
        String key = after.keys.get(i).text;
        String first = owner.isEmpty() && isServer(key) ? key : owner;
        touch(before.items.get(i), after.items.get(i), below(site, after, i), first, all);
      }
    } else if (!owner.isEmpty()) {
      all.add(new Touch(site, owner));
    }
  }
}
