package fathom.tla.analysis.proof;

import fathom.tla.analysis.proof.PartNames.Remark;
import fathom.tla.analysis.shape.Cell;
import fathom.tla.analysis.shape.Control;
import fathom.tla.analysis.shape.Types;
import fathom.tla.normal.NormalForm;
import fathom.tla.normal.PartRule;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a state that are dropped, capped or reset. The normal form makes two states equal
 * exactly if they agree on all that is needed. A replay relies on that: it follows the search's
 * path through whole states, and must meet the same normal forms.
 */
final class Merges {
  private static final String DROPPED =
      "Dropped, as no guard, rule, constraint or error depends on them";
  private static final String CAPPED =
      "Capped, as they are never counted down and are only compared with constants";

  private final Demand demand;
  private final Names atoms;
  private final List<DeadValues> controls;

  Merges(Demand demand, Names atoms) {
    this.atoms = atoms;
    this.demand = demand;
    controls = Controls.chosen(demand);
  }

  Demand demand() {
    return demand;
  }

  private boolean isDropped(Cell cell) {
    return !isNeeded(cell) && Types.varies(cell.type);
  }

  /** A cell can be dead in every case of a control, though no coarser look shows that. */
  private boolean isNeeded(Cell cell) {
    return demand.needs(cell.id)
        && controls.stream().noneMatch(found -> found.deadIn(cell) == found.control.all());
  }

  /** Returns the cases of a control in which a cell is reset, and the one above it is not. */
  private long resetIn(DeadValues control, Cell cell) {
    long above = cell.parent == null ? 0 : control.deadIn(cell.parent);
    return Controls.addedBy(control, controls, cell) & ~above;
  }

  private boolean isReset(Cell cell) {
    return isDropped(cell) || controls.stream().anyMatch(control -> resetIn(control, cell) != 0);
  }

  /** Returns the cells that can be reset only to scalars that are to be avoided. */
  List<Cell> lackingNeutralValue(Predicate<Value> isAvoided) {
    List<Cell> found = new ArrayList<>();
    demand.graph.cells.variables().forEach(cell -> addLacking(cell, false, isAvoided, found));
    return found;
  }

  private void addLacking(
      Cell cell, boolean isInReset, Predicate<Value> isAvoided, List<Cell> found) {
    boolean isReset = isInReset || isReset(cell);
    Value example =
        isReset && cell.type.isScalar() ? Types.example(cell.type, atoms, isAvoided) : null;
    if (example != null && isAvoided.test(example) && !cell.isConstant()) {
      found.add(cell);
    }
    for (Cell child : cell.children) {
      boolean isInExample =
          cell.type.mapping != null && child.key != null && cell.type.mapping.alwaysHas(child.key);
      boolean hasAllKeys = cell.type.isFixed() && child.step == Cell.Step.OTHER_KEYS;
      if (isNeeded(cell) || isInExample || hasAllKeys) {
        addLacking(child, isReset && (isInExample || hasAllKeys), isAvoided, found);
      }
    }
  }

  /**
   * Returns the normal form.
   *
   * @param isAvoided scalars that would break a symmetry if a part were reset to them
   */
  NormalForm normalForm(Predicate<Value> isAvoided) {
    List<NormalForm.Selector> selectors = new ArrayList<>();
    for (DeadValues control : controls) {
      selectors.add(
          new NormalForm.Selector(
              control.control.cells.stream()
                  .map(
                      it ->
                          new NormalForm.Location(it.variable, it.path(), it.type.scalars.options))
                  .toList()));
    }
    List<Cell> variables = demand.graph.cells.variables();
    @Nullable PartRule[] rules = new PartRule[variables.size()];
    for (Cell variable : variables) {
      rules[variable.variable] = ruleOf(variable, isAvoided);
    }
    return new NormalForm(rules, selectors);
  }

  private @Nullable PartRule ruleOf(Cell cell, Predicate<Value> isAvoided) {
    // A type without an example has no value, so there is nothing to reset.
    Value reset = isReset(cell) ? Types.example(cell.type, atoms, isAvoided) : null;
    if (!isNeeded(cell)) {
      return reset == null ? null : PartRule.dropping(reset);
    }
    long[] resetIn = new long[reset == null ? 0 : controls.size()];
    for (int i = 0; i < resetIn.length; i++) {
      resetIn[i] = resetIn(controls.get(i), cell);
    }
    Map<Value, @Nullable PartRule> byKey = new LinkedHashMap<>();
    Map<Cell.Step, PartRule> others = new HashMap<>();
    boolean hasRule = reset != null || demand.cap(cell) >= 0;
    for (Cell child : cell.children) {
      PartRule rule = ruleOf(child, isAvoided);
      hasRule |= rule != null;
      if (child.key != null) {
        byKey.put(child.key, rule);
      } else if (rule != null) {
        others.put(child.step, rule);
      }
    }
    var below =
        new PartRule.Below(
            byKey,
            others.get(Cell.Step.OTHER_KEYS),
            others.get(Cell.Step.ELEMENTS),
            cell.type.isFixed());
    return hasRule ? new PartRule(reset, resetIn, demand.cap(cell), below) : null;
  }

  /** Returns what is done to each part, under a heading that says why that is safe. */
  List<Remark> remarks(PartNames names, Predicate<Cell> isShown) {
    return names.describe(
        demand.graph.cells.variables(),
        (cell, written, remarks) -> {
          if (isShown.test(cell)) {
            describe(cell, written, remarks);
          }
          return isNeeded(cell) && demand.cap(cell) < 0;
        });
  }

  private void describe(Cell cell, PartNames names, List<Remark> remarks) {
    if (isDropped(cell)) {
      remarks.add(new Remark(DROPPED, names.of(cell)));
      return;
    } else if (demand.cap(cell) >= 0) {
      String what = cell.type.mapping == null ? names.of(cell) : "the length of " + names.of(cell);
      remarks.add(new Remark(CAPPED, what + " at " + demand.cap(cell)));
      cell.children.forEach(child -> describe(child, names, remarks));
    }
    for (DeadValues control : controls) {
      long cases = resetIn(control, cell);
      if (cases != 0) {
        String heading = "Reset while %s, as they are written before they are next read";
        remarks.add(
            new Remark(
                heading.formatted(condition(control.control, cases, names)), names.of(cell)));
      }
    }
  }

  /** Writes some cases of a control as a formula. */
  private static String condition(Control control, long cases, PartNames names) {
    Cell first = control.cells.get(0);
    if (control.cells.size() == 1) {
      return among(first, option -> (cases & control.casesWith(first, option)) != 0, names);
    }
    Cell second = control.cells.get(1);
    Map<List<Value>, List<Value>> groups = new LinkedHashMap<>();
    for (Value option : second.type.scalars.options) {
      long with = cases & control.casesWith(second, option);
      List<Value> firsts = new ArrayList<>(List.of(first.type.scalars.options));
      firsts.removeIf(value -> (with & control.casesWith(first, value)) == 0);
      groups.computeIfAbsent(firsts, key -> new ArrayList<>()).add(option);
    }
    groups.remove(List.of());
    return groups.entrySet().stream()
        .map(
            it ->
                Stream.of(
                        among(first, it.getKey()::contains, names),
                        among(second, it.getValue()::contains, names))
                    .filter(clause -> !clause.isEmpty())
                    .collect(Collectors.joining(" and ")))
        .sorted()
        .collect(Collectors.joining(", or "));
  }

  /** Returns an empty text if all the options are meant. */
  private static String among(Cell cell, Predicate<Value> isAmong, PartNames names) {
    Map<Boolean, List<String>> split =
        List.of(cell.type.scalars.options).stream()
            .collect(
                Collectors.partitioningBy(
                    isAmong, Collectors.mapping(names::of, Collectors.toList())));
    List<String> in = split.getOrDefault(true, List.of());
    List<String> out = split.getOrDefault(false, List.of());
    boolean isNegated = out.size() < in.size();
    String values = (isNegated ? out : in).stream().sorted().collect(Collectors.joining(" or "));
    return out.isEmpty() ? "" : names.of(cell) + (isNegated ? " is not " : " is ") + values;
  }
}
