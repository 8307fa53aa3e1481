package fathom.model.front;

import java.util.List;

/**
 * What tla2tools does for us. An instance serves one call, since that library keeps static state.
 */
public interface Tools {
  /**
   * Parses and resolves a module and all that it needs.
   *
   * @param firstNames the config's strings and model values, which rank before the spec's
   */
  ModuleGraph parse(String root, Library library, List<String> firstNames);

  /** Returns a module's text with its PlusCal algorithm translated. */
  String translate(String fileName, String text);
}
