package fathom.tla.parse;

import fathom.tla.parse.pluscal.PlusCalTranslator;
import java.util.List;

/** The entry to tla2tools. An instance serves one spec, since that library keeps static state. */
public interface Tla2Tools extends PlusCalTranslator {
  /**
   * Parses and resolves a module and all that it needs.
   *
   * @param firstNames the config's strings and model values, which rank before the spec's
   */
  ModuleGraph parse(String root, ModuleLoader loader, List<String> firstNames);
}
