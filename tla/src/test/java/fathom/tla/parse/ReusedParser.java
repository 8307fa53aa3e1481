package fathom.tla.parse;

import fathom.model.input.Sources;
import fathom.tla.syntax.Spec;
import java.io.IOException;
import java.util.List;

/** Parses without a class loader for each spec, which is most of what a small one costs. */
public final class ReusedParser {
  private final Tla2Tools tools;

  private ReusedParser(Tla2Tools tools) {
    this.tools = tools;
  }

  /** Makes a parser that shares nothing with any other. */
  public static ReusedParser isolated() {
    try {
      return new ReusedParser(new IsolatedTools().newTools());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public Tla2Tools tools() {
    return tools;
  }

  public Spec parse(Sources sources) {
    return FrontEnd.assemble(sources, ModuleLoader.of(sources), tools);
  }

  /** Resolves the modules alone, so that any of their definitions can be asked for. */
  public ModuleGraph modules(Sources sources) {
    return tools.parse(sources.root(), ModuleLoader.of(sources), List.of());
  }
}
