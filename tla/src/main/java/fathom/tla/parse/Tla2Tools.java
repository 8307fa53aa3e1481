package fathom.tla.parse;

import fathom.tla.parse.pluscal.PlusCalTranslator;
import java.util.List;

/**
 * What tla2tools does for us. An instance serves one call, since that library keeps static state.
 */
public interface Tla2Tools extends PlusCalTranslator {
  /**
   * Parses and resolves a module and all that it needs.
   *
   * @param firstNames the config's strings and model values, which rank before the spec's
   */
  ModuleGraph parse(String root, ModuleLoader library, List<String> firstNames);
}
