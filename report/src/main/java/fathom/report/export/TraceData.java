package fathom.report.export;

import fathom.model.Trace;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import fathom.report.trace.MessageFlow;
import fathom.report.trace.StepCaption;
import fathom.report.trace.ValueTree;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A trace as {@code trace.js} takes it, in JSON. Characters that could hide or reorder text are
 * spelled out.
 *
 * @param values each distinct value of the states, once: an atom's text, or a {@link Composite}
 * @param groups the sets of servers that get a column each
 */
public record TraceData(
    List<Object> values,
    List<StepData> steps,
    List<List<String>> groups,
    List<String> lanes,
    List<Arrow> arrows) {

  /** A value whose parts are positions in the list of values. */
  public record Composite(ValueTree.Kind kind, List<Integer> keys, List<Integer> items) {}

  /** What a step has done. */
  public record Effect(
      String title, String brief, List<String> choices, List<Trace.Change> changes) {
    public static Effect of(StepCaption caption) {
      return new Effect(
          TextFormat.line(caption.title()),
          TextFormat.line(caption.brief()),
          lines(caption.step().choices().stream().map(TraceView::describe).toList()),
          caption.changes().stream()
              .map(
                  it ->
                      new Trace.Change(
                          TextFormat.line(it.path()),
                          it.kind(),
                          TextFormat.line(it.before()),
                          TextFormat.line(it.after())))
              .toList());
    }
  }

  /**
   * A step and its state.
   *
   * @param note what a lasso does here, or nothing
   * @param state the name of each variable, and the position of its value
   */
  public record StepData(
      Effect effect,
      String actor,
      String place,
      String comment,
      String note,
      List<List<Object>> state) {}

  /** A {@link fathom.report.trace.Message}. */
  public record Arrow(
      String from, String to, String type, String text, int sent, int ended, String fate) {}

  public static TraceData of(Trace trace) {
    MessageFlow flow = MessageFlow.of(trace);
    var data =
        new TraceData(
            new ArrayList<>(),
            new ArrayList<>(),
            flow.groups().stream().map(TraceData::lines).toList(),
            lines(flow.lanes()),
            flow.messages().stream()
                .map(
                    it ->
                        new Arrow(
                            TextFormat.line(it.from()),
                            TextFormat.line(it.to()),
                            TextFormat.line(it.type()),
                            TextFormat.line(it.value().text),
                            it.sent(),
                            it.ended(),
                            it.fate().name()))
                .toList());
    List<Trace.Step> steps = trace.stepsWithClosing();
    // The first step lists every variable, in the order of their declaration.
    List<String> declared =
        steps.stream().limit(1).flatMap(it -> it.changes().stream()).map(it -> it.path()).toList();
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < steps.size(); i++) {
      Trace.Step step = steps.get(i);
      Trace.Move move = step.move();
      List<List<Object>> state =
          step.state().stream()
              .sorted(Comparator.comparingInt(it -> declared.indexOf(it.name())))
              .map(
                  it -> List.<Object>of(TextFormat.line(it.name()), data.add(it.text(), positions)))
              .toList();
      data.steps.add(
          new StepData(
              Effect.of(new StepCaption(step, flow.actor(i))),
              TextFormat.line(flow.actor(i)),
              move == null ? "" : TextFormat.line(move.place().toString()),
              move == null ? "" : TextFormat.line(move.comment()),
              note(trace, i, steps.size()),
              state));
    }
    return data;
  }

  private static String note(Trace trace, int index, int length) {
    Integer loop = trace.loop();
    if (loop != null && index == length - 1) {
      return TraceView.loop(trace);
    }
    return loop != null && index == loop ? TraceView.CYCLE_STARTS : "";
  }

  private static List<String> lines(List<String> texts) {
    return texts.stream().map(TextFormat::line).toList();
  }

  private int add(String text, Map<String, Integer> positions) {
    Integer known = positions.get(text);
    return known != null ? known : add(ValueTree.of(text), positions);
  }

  private int add(ValueTree value, Map<String, Integer> positions) {
    Integer known = positions.get(value.text);
    if (known != null) {
      return known;
    }
    Object entry =
        value.items.isEmpty()
            ? TextFormat.line(value.text)
            : new Composite(
                value.kind,
                value.keys.stream().map(key -> add(key, positions)).toList(),
                value.items.stream().map(item -> add(item, positions)).toList());
    positions.put(value.text, values.size());
    values.add(entry);
    return values.size() - 1;
  }
}
