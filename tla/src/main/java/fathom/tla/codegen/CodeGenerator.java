package fathom.tla.codegen;

import fathom.tla.ir.Routine;
import java.util.List;

/** Emits all the routines that some entry points can reach. */
public final class CodeGenerator {
  private CodeGenerator() {}

  /** Compiles routines that return a value, and loads the classes. */
  public static Program generate(List<Routine> entries) {
    RoutineTable table = new RoutineTable();
    entries.forEach(table::entryNumber);
    // Emitting a routine appends those that it calls to the table.
    for (int number = 0; number < table.routines.size(); number++) {
      Routine routine = table.routines.get(number);
      GeneratedClass owner = table.classOf(number);
      new MethodEmitter(table, owner, owner.startMethod(number, routine)).emit(routine);
    }
    return new Program(table);
  }
}
