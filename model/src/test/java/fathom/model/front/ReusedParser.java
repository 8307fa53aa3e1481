package fathom.model.front;

import fathom.model.Sources;
import fathom.model.sany.SanyTools;
import fathom.model.syntax.Spec;

/** Parses without a class loader for each spec, which is most of what a small one costs. */
public final class ReusedParser {
  private final Tools tools = new SanyTools();

  public Spec parse(Sources sources) {
    return FrontEnd.assemble(sources, Library.of(sources), tools);
  }
}
