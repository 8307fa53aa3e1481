package fathom.tla.codegen;

import fathom.tla.ir.CodeSite;
import fathom.tla.ir.Ir;
import fathom.tla.ir.Routine;
import fathom.tla.ir.Var;
import fathom.tla.runtime.Closure;
import fathom.tla.runtime.Code;
import fathom.tla.runtime.EvalContext;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

/** A spec's generated classes, loaded and ready to run. */
public final class Program {
  private final GeneratedLoader loader;
  private final Map<Routine, Integer> numbers;
  private final List<Ir.Constant> constants;
  private final Map<String, List<CodeSite>> sites = new HashMap<>();
  private final Map<String, Code> codes = new ConcurrentHashMap<>();

  Program(RoutineTable table) {
    Map<String, byte[]> files = new HashMap<>();
    for (GeneratedClass generated : table.classes) {
      files.put(generated.name, generated.finish());
      sites.put(generated.name, generated.sites);
    }
    table.literals.writeClasses(files);
    loader = new GeneratedLoader(files, table.literals.values());
    numbers = table.numbers;
    constants = table.constants;
  }

  /** Returns an entry point, with values for the names that it takes from outside. */
  public Closure closure(Routine entry, Map<Var, Value> bound) {
    int number = Objects.requireNonNull(numbers.get(entry));
    Object[] captured = new Object[entry.captured().size()];
    for (int i = 0; i < captured.length; i++) {
      captured[i] = bound.get(entry.captured().get(i));
    }
    return new Closure(
        codes.computeIfAbsent(RoutineTable.className(number), this::load), number, captured);
  }

  /** Returns the constant expressions, none of them evaluated yet. */
  public EvalContext.Constants newConstants() {
    List<EvalContext.Constant> all = new ArrayList<>();
    for (Ir.Constant constant : constants) {
      long salt = constant.site().place().toString().hashCode();
      all.add(new EvalContext.Constant(closure(constant.routine(), Map.of()), salt));
    }
    return new EvalContext.Constants(all, new AtomicReferenceArray<>(all.size()));
  }

  /** Returns the numbers of the constant expressions that have one of some effects themselves. */
  public int[] constantsWith(int effects) {
    return IntStream.range(0, constants.size())
        .filter(i -> constants.get(i).routine().facts().has(effects))
        .toArray();
  }

  /** Returns the numbers of those of some constant expressions that the code uses. */
  public int[] numbersOf(Set<Ir.Constant> wanted) {
    return IntStream.range(0, constants.size())
        .filter(i -> wanted.contains(constants.get(i)))
        .toArray();
  }

  /** Returns the places in the spec through which an error was thrown, innermost first. */
  public List<CodeSite> sitesOf(Throwable error) {
    return sitesOf(error.getStackTrace());
  }

  /** Returns the places in the spec that are on a stack, innermost first. */
  public List<CodeSite> sitesOf(StackTraceElement[] stack) {
    List<CodeSite> found = new ArrayList<>();
    for (StackTraceElement frame : stack) {
      List<CodeSite> ofClass = sites.get(frame.getClassName());
      // A sampled thread may have gone on to another spec, whose classes have the same names.
      if (ofClass != null && frame.getLineNumber() > 0 && frame.getLineNumber() <= ofClass.size()) {
        found.add(ofClass.get(frame.getLineNumber() - 1));
      }
    }
    return found;
  }

  private Code load(String name) {
    try {
      return (Code) loader.loadClass(name).getField(GeneratedClass.INSTANCE).get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load the compiled spec", e);
    }
  }
}
