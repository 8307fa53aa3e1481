package fathom.tla.analysis.proof;

import fathom.model.Place;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.value.StringValue;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Writes cells as users write parts of a state: {@code log[i][*].term}. {@code [*]} is every entry,
 * <code>{*}</code> every element, and {@code [i]} each process alike.
 *
 * @param letters the cells whose keys are written as a letter
 */
record PartNames(List<String> variables, Map<Cell, String> letters) {
  /** Says something of a cell, and may go on to those below it. */
  interface Describer {
    /** Returns whether the cells below it are to be described too. */
    boolean describe(Cell cell, PartNames names, List<Remark> remarks);
  }

  /** A part, and what is said of it. */
  record Remark(String heading, String part) {}

  PartNames(List<String> variables) {
    this(variables, Map.of());
  }

  /** Returns a place as the messages of all analyses give it. */
  static String line(Place place) {
    return place.file() + ":" + place.line();
  }

  String of(Value value) {
    for (Map.Entry<Cell, String> letter : letters.entrySet()) {
      if (value.equals(letter.getKey().key)) {
        return letter.getValue();
      }
    }
    return value.toString();
  }

  String of(Cell cell) {
    if (cell.parent == null) {
      return variables.get(cell.variable);
    } else if (cell.key == null) {
      return of(cell.parent) + (cell.step == Cell.Step.ELEMENTS ? "{*}" : "[*]");
    }
    String key = letters.getOrDefault(cell, of(cell.key));
    return cell.key instanceof StringValue field
            && key.equals(field.toString())
            && field.text.matches("\\w+")
        ? of(cell.parent) + "." + field.text
        : of(cell.parent) + "[" + key + "]";
  }

  /** Describes some cells and those below them. Keys of which the same is said are said once. */
  List<Remark> describe(List<Cell> cells, Describer describer) {
    List<Remark> remarks = new ArrayList<>();
    for (Cell cell : cells) {
      if (describer.describe(cell, this, remarks)) {
        remarks.addAll(below(cell, describer));
      }
    }
    return remarks.stream().distinct().toList();
  }

  private List<Remark> below(Cell cell, Describer describer) {
    boolean isTuple =
        cell.type.mapping != null && cell.type.mapping.isSequence && cell.parent != null;
    if (isTuple || cell.children.stream().anyMatch(child -> child.key == null)) {
      return describe(cell.children, describer);
    }
    String letter = String.valueOf((char) ('i' + Math.min(letters.size(), 10)));
    Map<Remark, List<Value>> keys = new LinkedHashMap<>();
    for (Cell child : cell.children) {
      Map<Cell, String> more = new LinkedHashMap<>(letters);
      more.put(child, letter);
      for (Remark remark : new PartNames(variables, more).describe(List.of(child), describer)) {
        keys.computeIfAbsent(remark, any -> new ArrayList<>()).add(child.key);
      }
    }
    int all = cell.children.size();
    int least = all > 1 && cell.children.get(0).key instanceof StringValue ? all : 2;
    if (keys.values().stream().allMatch(some -> some.size() < least)) {
      return keys.isEmpty() ? List.of() : describe(cell.children, describer);
    }
    List<Remark> remarks = new ArrayList<>();
    keys.forEach(
        (remark, some) -> {
          String names = some.stream().map(this::of).sorted().collect(Collectors.joining(", "));
          String which = some.size() == all ? "" : " for " + letter + " in {" + names + "}";
          remarks.add(new Remark(remark.heading(), remark.part() + which));
        });
    return remarks;
  }
}
