package fathom.report.text;

import fathom.model.Coverage;
import fathom.model.Model;
import fathom.model.Place;
import fathom.protocol.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each action's steps and new states. */
public final class ActionTable {
  private ActionTable() {}

  /** One action. One that only wraps others has no place, and a row only if it has steps. */
  public record Row(String name, @Nullable Place place, long steps, long states) {}

  /** Lists the actions in the order of the spec, the initial predicate first. */
  public static List<Row> rows(Result result) {
    Map<String, Row> rows = new LinkedHashMap<>();
    Model.Description model = result.description();
    for (Model.Action action : model == null ? List.<Model.Action>of() : model.actions()) {
      rows.put(action.name(), new Row(action.name(), action.place(), 0, 0));
    }
    for (Coverage.Use use : result.coverage().uses()) {
      Row known = rows.get(use.action());
      Place place = known == null ? null : known.place();
      rows.put(use.action(), new Row(use.action(), place, use.steps(), use.states()));
    }
    return List.copyOf(rows.values());
  }

  static String render(Result result) {
    List<List<String>> cells = new ArrayList<>();
    cells.add(List.of("Action", "Steps", "New states", "Place"));
    for (Row row : rows(result)) {
      String place = row.place() == null ? "" : row.place().toString();
      cells.add(
          List.of(
              row.name(), TextFormat.count(row.steps()), TextFormat.count(row.states()), place));
    }
    boolean knowsStates = result.sample() == null;
    if (!knowsStates) {
      cells.replaceAll(row -> List.of(row.get(0), row.get(1), row.get(3)));
    }
    return cells.size() == 1 ? "" : Table.render(cells, knowsStates ? "lrrl" : "lrl") + "\n";
  }
}
