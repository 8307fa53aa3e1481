package fathom.report.trace;

import fathom.report.trace.TraceShape.Element;
import fathom.report.trace.ValueTree.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides which elements are messages, and from whom to whom.
 *
 * <p>A record whose fields are named as a sender and a receiver is one. Otherwise the trace must
 * show it: of the servers in an element's fields and in the keys on the way to it, the sender is
 * the one that acts when it comes, and the receiver the one that acts when it is taken.
 */
final class Addressing {
  private final TraceShape shape;
  private final List<Map<Element, Integer>> growth;

  /** For each site of messages that lack such names, the roles of the sender and the receiver. */
  private final Map<String, List<String>> inferred = new HashMap<>();

  /** A message, wherever it is kept. */
  record Envelope(String from, String to, ValueTree value) {}

  /** An element comes or is taken in a step of a server. */
  private record Event(Element element, String actor) {}

  Addressing(TraceShape shape, List<Map<Element, Integer>> growth) {
    this.shape = shape;
    this.growth = growth;
    Map<String, Set<Element>> unnamed = new LinkedHashMap<>();
    for (Map<Element, Integer> step : growth) {
      for (Element element : step.keySet()) {
        if (named(element.value()).isEmpty() && roles(element).size() > 1) {
          unnamed.computeIfAbsent(element.site(), site -> new LinkedHashSet<>()).add(element);
        }
      }
    }
    unnamed.forEach(this::infer);
  }

  /** Returns an envelope for each receiver, or none if the element is no message. */
  List<Envelope> envelopes(Element element) {
    List<Envelope> named = named(element.value());
    List<String> ends = inferred.get(element.site());
    if (!named.isEmpty() || ends == null) {
      return named;
    }
    Map<String, String> roles = roles(element);
    String from = roles.get(ends.get(0));
    String to = roles.get(ends.get(1));
    return from == null || to == null
        ? List.of()
        : List.of(new Envelope(from, to, element.value()));
  }

  /** Two numbers that index nothing are more likely a range or a move. */
  private List<Envelope> named(ValueTree value) {
    List<ValueTree> senders = MessageFields.SENDER.atomsOf(value);
    List<Envelope> all = new ArrayList<>();
    for (ValueTree to : MessageFields.RECEIVER.atomsOf(value)) {
      if (senders.size() == 1 && (canAct(senders.get(0)) || canAct(to))) {
        all.add(new Envelope(senders.get(0).text, to.text, value));
      }
    }
    return all;
  }

  private boolean canAct(ValueTree end) {
    return !end.isNumber() || shape.isServer(end.text);
  }

  /** Returns the servers that an element has to do with, each under its field or its key's turn. */
  private Map<String, String> roles(Element element) {
    Map<String, String> roles = new LinkedHashMap<>();
    element.owners().forEach(owner -> roles.put("#" + roles.size(), owner));
    ValueTree value = element.value();
    for (int i = 0; value.kind != Kind.FUNCTION && i < value.keys.size(); i++) {
      String key = value.keys.get(i).text;
      ValueTree item = value.items.get(i);
      boolean isNamed =
          MessageFields.SENDER.isNamedBy(key) || MessageFields.RECEIVER.isNamedBy(key);
      // Where servers are numbers, a term or an index looks like one.
      if (item.isAtom()
          && (isNamed ? canAct(item) : shape.isServer(item.text) && !item.isNumber())) {
        roles.put(key, item.text);
      }
    }
    return roles;
  }

  private void infer(String site, Set<Element> elements) {
    List<String> candidates = new ArrayList<>(roles(elements.iterator().next()).keySet());
    elements.forEach(element -> candidates.retainAll(roles(element).keySet()));
    List<Event> comings = new ArrayList<>();
    List<Event> takings = new ArrayList<>();
    Set<Element> present = new LinkedHashSet<>();
    for (int step = 0; step < growth.size(); step++) {
      String actor = actor(step, site);
      List<ValueTree> operands = shape.operands.get(step);
      present.stream()
          .filter(element -> !element.value().isAtom() && operands.contains(element.value()))
          .forEach(element -> takings.add(new Event(element, actor)));
      growth
          .get(step)
          .forEach(
              (element, count) -> {
                if (elements.contains(element)) {
                  (count > 0 ? comings : takings).add(new Event(element, actor));
                  present.add(element);
                }
              });
    }
    Optional<String> sender = best(candidates, comings, MessageFields.SENDER::isNamedBy);
    sender.ifPresent(candidates::remove);
    Optional<String> receiver = best(candidates, takings, MessageFields.RECEIVER::isNamedBy);
    if (sender.isEmpty() || receiver.isEmpty()) {
      return;
    }
    String from = sender.get();
    String to = receiver.get();
    // Early in a trace nothing has been taken yet, but records between two servers are messages.
    boolean isChannel =
        elements.stream().allMatch(it -> it.owners().size() == 2 && it.value().kind == Kind.RECORD);
    if (2 * agreement(from, comings) > comings.size()
        && agreement(from, comings) > agreement(to, comings)
        && (takings.isEmpty() ? isChannel : agreement(to, takings) > 0)) {
      inferred.put(site, List.of(from, to));
    }
  }

  private Optional<String> best(List<String> roles, List<Event> events, Predicate<String> isNamed) {
    return roles.stream()
        .filter(isNamed)
        .findFirst()
        .or(() -> roles.stream().max(Comparator.comparingLong(role -> agreement(role, events))));
  }

  private long agreement(String role, List<Event> events) {
    return events.stream().filter(it -> it.actor().equals(roles(it.element()).get(role))).count();
  }

  /** Guesses who takes a step, without looking at one site. Returns nothing if it cannot tell. */
  private String actor(int step, String ignoredSite) {
    List<String> changed =
        shape.touched(step).stream()
            .filter(touch -> !touch.site().equals(ignoredSite))
            .map(TraceShape.Touch::server)
            .distinct()
            .toList();
    if (changed.size() == 1) {
      return changed.get(0);
    }
    return shape.operands.get(step).stream()
        .map(operand -> operand.text)
        .filter(changed.isEmpty() ? shape::isServer : changed::contains)
        .findFirst()
        .orElse("");
  }
}
