package fathom.report.trace;

import fathom.report.trace.Addressing.Envelope;
import fathom.report.trace.Message.Fate;
import fathom.report.trace.TraceShape.Element;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows each message from the step that sends it to the step that reads it, and finds who acts.
 *
 * <p>Specs keep copies of messages in histories and inboxes. So only the site at which a message
 * first appears, its <em>home</em>, counts for sending it.
 */
final class MessageTracker {
  private static final int MAX_COPIES = 20;

  /** Nothing in the states tells a network's step from a receiver that ignores a message. */
  private static final Pattern OF_NETWORK =
      Pattern.compile("(?<![a-z])(drop|los[est]|dup)|Drop|Los[est]|Dup");

  /** Nor does anything tell a server that reads its inbox from one that loses it in a fault. */
  private static final Pattern OF_FAULT =
      Pattern.compile(
          "^(?!(?i:handle|receive|recv|process)|[Oo]n[A-Z_]).*"
              + "((?i:crash|restart|reboot|disconnect)|(?<![a-z])(drop|los[est])|Drop|Los[est])");

  final List<Message> messages = new ArrayList<>();
  final List<String> actors = new ArrayList<>();

  /** The servers that send or receive, with the others of their groups. */
  final Set<String> lanes = new LinkedHashSet<>();

  private final TraceShape shape;
  private final List<Map<Envelope, Map<String, Integer>>> changes = new ArrayList<>();
  private final Set<String> sites = new HashSet<>();
  private final Set<String> shrinkingSites = new HashSet<>();
  private final Map<Envelope, String> homes = new LinkedHashMap<>();

  /** The positions in {@link #messages} of the copies that have not been taken away. */
  private final Map<Envelope, Deque<Integer>> open = new HashMap<>();

  /**
   * Goes through a trace.
   *
   * @param names the action of each step
   */
  MessageTracker(TraceShape shape, List<String> names) {
    this.shape = shape;
    List<Map<Element, Integer>> growth =
        IntStream.range(0, names.size()).mapToObj(shape::growth).toList();
    var addressing = new Addressing(shape, growth);
    growth.forEach(step -> changes.add(byEnvelope(step, addressing)));
    Set<String> ends = new LinkedHashSet<>();
    changes.forEach(step -> step.keySet().forEach(it -> ends.addAll(List.of(it.from(), it.to()))));
    shape.groups.stream().filter(it -> it.stream().anyMatch(ends::contains)).forEach(lanes::addAll);
    lanes.addAll(ends);
    for (int step = 0; step < names.size(); step++) {
      take(step, names.get(step));
    }
  }

  private Map<Envelope, Map<String, Integer>> byEnvelope(
      Map<Element, Integer> growth, Addressing addressing) {
    Map<Envelope, Map<String, Integer>> all = new LinkedHashMap<>();
    growth.forEach(
        (element, count) -> {
          for (Envelope envelope : addressing.envelopes(element)) {
            all.computeIfAbsent(envelope, unused -> new LinkedHashMap<>())
                .merge(element.site(), count, Integer::sum);
            sites.add(element.site());
            if (count < 0) {
              shrinkingSites.add(element.site());
            }
          }
        });
    return all;
  }

  private void take(int step, String name) {
    boolean isOfNetwork = OF_NETWORK.matcher(name).find();
    boolean isFault = OF_FAULT.matcher(name).find();
    Set<String> operands = operands(step);
    List<Envelope> read =
        homes.keySet().stream()
            .filter(it -> !it.value().isAtom() && operands.contains(it.value().text))
            .toList();
    List<Envelope> sent = new ArrayList<>();
    List<Envelope> removed = new ArrayList<>();
    changes.get(step).forEach((envelope, counts) -> sort(envelope, counts, sent, removed));
    String actor = step == 0 ? "" : actor(step, read, sent, removed, isOfNetwork);
    actors.add(actor);
    for (Envelope envelope : removed) {
      boolean isReceived =
          actor.isEmpty()
              ? !isOfNetwork && !isFault
              : envelope.to().equals(actor) && (!isFault || read.contains(envelope));
      boolean isMoved =
          changes.get(step).getOrDefault(envelope, Map.of()).values().stream().anyMatch(n -> n > 0);
      if (!isMoved || envelope.to().equals(actor) || (isOfNetwork && read.contains(envelope))) {
        end(copies(envelope).poll(), step, isReceived ? Fate.RECEIVED : Fate.LOST);
      }
    }
    for (Envelope envelope : read) {
      if (envelope.to().equals(actor) && !removed.contains(envelope)) {
        end(copies(envelope).peek(), step, Fate.RECEIVED);
      }
    }
    for (Envelope it : sent) {
      copies(it).add(messages.size());
      messages.add(new Message(it.from(), it.to(), it.value(), step, -1, Fate.IN_FLIGHT));
    }
  }

  /** Returns the texts of a step's operands. One that was cut counts if only one message fits. */
  private Set<String> operands(int step) {
    Set<String> texts = new HashSet<>();
    for (ValueTree operand : shape.operands.get(step)) {
      texts.add(operand.text);
      if (operand.text.endsWith("...")) {
        String start = operand.text.substring(0, operand.text.length() - 3);
        only(homes.keySet().stream()
                .map(it -> it.value().text)
                .filter(text -> text.startsWith(start))
                .toList())
            .forEach(texts::add);
      }
    }
    return texts;
  }

  /** Adds a message to those that are sent or removed, once for each copy. */
  private void sort(
      Envelope envelope, Map<String, Integer> counts, List<Envelope> sent, List<Envelope> removed) {
    int lost = -counts.values().stream().mapToInt(count -> count).min().orElse(0);
    if (lost > 0) {
      Stream.generate(() -> envelope).limit(Math.min(lost, MAX_COPIES)).forEach(removed::add);
      return;
    }
    // Of a network and a history that get a message at once, only the network ever shrinks.
    String first =
        counts.keySet().stream()
            .filter(shrinkingSites::contains)
            .findFirst()
            .orElse(counts.keySet().iterator().next());
    int gained = counts.getOrDefault(homes.computeIfAbsent(envelope, unused -> first), 0);
    Stream.generate(() -> envelope).limit(Math.min(gained, MAX_COPIES)).forEach(sent::add);
  }

  private Deque<Integer> copies(Envelope envelope) {
    return open.computeIfAbsent(envelope, unused -> new ArrayDeque<>());
  }

  private void end(@Nullable Integer position, int step, Fate fate) {
    if (position != null && messages.get(position).fate() == Fate.IN_FLIGHT) {
      messages.set(position, messages.get(position).endingIn(step, fate));
    }
  }

  /** Returns the server that takes a step, by the best evidence that there is, or nothing. */
  private String actor(
      int step,
      List<Envelope> read,
      List<Envelope> sent,
      List<Envelope> removed,
      boolean isOfNetwork) {
    List<String> changed =
        shape.touched(step).stream()
            .filter(touch -> !sites.contains(touch.site()))
            .map(TraceShape.Touch::server)
            .filter(lanes::contains)
            .toList();
    List<String> senders = isOfNetwork ? List.of() : sent.stream().map(Envelope::from).toList();
    List<String> readers = read.stream().map(Envelope::to).toList();
    List<String> named =
        shape.operands.get(step).stream().map(it -> it.text).filter(lanes::contains).toList();
    List<String> active = Stream.concat(changed.stream(), senders.stream()).toList();
    List<String> takers = removed.stream().map(Envelope::to).toList();
    // A message that is passed on may keep its first sender.
    boolean isPassedOn = !isOfNetwork && named.stream().noneMatch(senders::contains);
    // A server may keep a function of the others, so what it sends says more than what changes.
    return Stream.of(
            readers.stream().filter(active::contains),
            readers.stream().filter(reader -> isPassedOn && named.contains(reader)),
            only(senders),
            named.stream().filter(changed::contains),
            isOfNetwork || !named.isEmpty() ? Stream.<String>empty() : only(readers),
            only(changed),
            isOfNetwork ? Stream.<String>empty() : only(readers),
            isOfNetwork ? Stream.<String>empty() : named.stream(),
            isOfNetwork ? Stream.<String>empty() : only(takers))
        .flatMap(candidates -> candidates)
        .findFirst()
        .orElse("");
  }

  private static Stream<String> only(Collection<String> texts) {
    return Set.copyOf(texts).size() == 1 ? texts.stream() : Stream.empty();
  }
}
