package fathom.model.front;

import fathom.model.Sources;
import fathom.model.sany.SanyTools;
import fathom.model.syntax.Spec;
import java.io.IOException;
import java.util.List;

/** Parses without a class loader for each spec, which is most of what a small one costs. */
public final class ReusedParser {
  private final Tools tools;

  /** Makes the one parser that a JVM can have on its own class path. */
  public ReusedParser() {
    this(new SanyTools());
  }

  private ReusedParser(Tools tools) {
    this.tools = tools;
  }

  /** Makes a parser that shares nothing with any other. */
  public static ReusedParser isolated() {
    try {
      return new ReusedParser(new Isolation().newTools());
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  public Spec parse(Sources sources) {
    return FrontEnd.assemble(sources, Library.of(sources), tools);
  }

  /** Resolves the modules alone, so that any of their definitions can be asked for. */
  public ModuleGraph modules(Sources sources) {
    return tools.parse(sources.root(), Library.of(sources), List.of());
  }
}
