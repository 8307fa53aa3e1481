package fathom.tla.codegen;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.ir.Ir;
import fathom.tla.ir.Routine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers the routines and constants that code refers to, and gives each routine a class. */
final class RoutineTable {
  /** Few enough that a class's dispatch method stays small and its line numbers fit 16 bits. */
  private static final int ROUTINES_PER_CLASS = 32;

  /** The JVM passes 255 arguments, and one is the context. */
  private static final int MAX_ARGUMENTS = 254;

  final List<Routine> routines = new ArrayList<>();
  final Map<Routine, Integer> numbers = new HashMap<>();
  final List<GeneratedClass> classes = new ArrayList<>();
  final List<Ir.Constant> constants = new ArrayList<>();
  private final Map<Routine, Integer> constantNumbers = new HashMap<>();
  final LiteralPool literals = new LiteralPool();

  int number(Routine routine) {
    Integer known = numbers.putIfAbsent(routine, routines.size());
    if (known != null) {
      return known;
    }
    if (routine.parameters().size() + routine.captured().size() > MAX_ARGUMENTS) {
      String what = "an expression that uses more than " + MAX_ARGUMENTS + " local names at once";
      throw new SpecException(Outcome.UNSUPPORTED, what + " is not supported", null);
    }
    if (routines.size() % ROUTINES_PER_CLASS == 0) {
      classes.add(new GeneratedClass(className(routines.size())));
    }
    routines.add(routine);
    return routines.size() - 1;
  }

  int entryNumber(Routine routine) {
    int number = number(routine);
    classOf(number).addEntry(number, routine);
    return number;
  }

  int constantNumber(Ir.Constant constant) {
    Integer known = constantNumbers.putIfAbsent(constant.routine(), constants.size());
    if (known != null) {
      return known;
    }
    entryNumber(constant.routine());
    constants.add(constant);
    return constants.size() - 1;
  }

  GeneratedClass classOf(int number) {
    return classes.get(number / ROUTINES_PER_CLASS);
  }

  static String className(int number) {
    return "Spec" + number / ROUTINES_PER_CLASS;
  }
}
