package fathom.model.tla;

import fathom.model.Outcome;
import fathom.model.Picture;
import fathom.model.SpecException;
import fathom.model.compile.Part;
import fathom.model.value.BoolValue;
import fathom.model.value.EvalError;
import fathom.model.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One explorer's share of a {@link Picture}. It grows with the picture, not with the space. */
final class Sketch {
  private final Plan plan;
  private final Cursor cursor;
  private final Reduction reduction;
  private final Part projection;

  /** Whether the nodes are the states themselves. */
  private final boolean isWhole;

  private final Map<Long, Integer> depths = new HashMap<>();
  private final Set<Picture.Arrow> known = new HashSet<>();
  private final List<Picture.Node> nodes = new ArrayList<>();
  private final List<Picture.Arrow> arrows = new ArrayList<>();
  private long current;

  Sketch(Plan plan, Cursor cursor, Reduction reduction, Part projection) {
    this.plan = plan;
    this.cursor = cursor;
    this.reduction = reduction;
    this.projection = projection;
    isWhole = projection.name().isEmpty();
  }

  /** Draws the current state. */
  void visit() {
    if (isWhole) {
      reduction.ofState();
    }
    current = draw();
  }

  /** Draws a step from it, whose fingerprint the reduction has just worked out. */
  void step(int[] steps, int at) {
    long target = reduction.high;
    if (!isWhole) {
      cursor.enter(steps, at);
      target = draw();
      cursor.leave(steps, at);
    }
    // Nearly every action has steps that a projection does not see.
    if (isWhole || target != current) {
      String action = plan.spec().labels().get(steps[at + Cursor.ACTION]).name();
      var arrow = new Picture.Arrow(current, action, target);
      if (known.add(arrow)) {
        arrows.add(arrow);
      }
    }
  }

  private long draw() {
    try {
      Value value = isWhole ? BoolValue.TRUE : cursor.context.evaluate(projection.code());
      long id = isWhole ? reduction.high : value.high();
      if (cursor.depth < depths.getOrDefault(id, Integer.MAX_VALUE)) {
        depths.put(id, cursor.depth);
        if (depths.size() > Picture.MAX_NODES) {
          throw new SpecException(Outcome.UNSUPPORTED, Picture.tooLarge());
        }
        nodes.add(new Picture.Node(id, isWhole ? state() : value.toString(), cursor.depth));
      }
      return id;
    } catch (EvalError | StackOverflowError e) {
      throw new SpecException(Outcome.SPEC_ERROR, plan.problems().of(e, projection));
    }
  }

  private String state() {
    List<String> lines = new ArrayList<>();
    for (Value value : cursor.values()) {
      lines.add(plan.spec().environment().variables().get(lines.size()) + " = " + value);
    }
    return String.join("\n", lines.stream().sorted().toList());
  }

  /** Returns what was drawn since the last call. */
  Picture take() {
    var picture = new Picture(List.copyOf(nodes), List.copyOf(arrows));
    nodes.clear();
    arrows.clear();
    return picture;
  }
}
