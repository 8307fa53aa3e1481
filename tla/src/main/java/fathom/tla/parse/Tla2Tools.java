package fathom.tla.parse;

import java.util.List;
import java.util.Set;

/**
 * What tla2tools does for us. An instance serves one call, since that library keeps static state.
 */
public interface Tla2Tools {
  /**
   * Parses and resolves a module and all that it needs.
   *
   * @param firstNames the config's strings and model values, which rank before the spec's
   */
  ModuleGraph parse(String root, ModuleLoader library, List<String> firstNames);

  /**
   * Returns a module's text, which must be ASCII, with its PlusCal algorithm translated.
   *
   * @param addsLabels whether missing labels are added, as by the translator's {@code -label}
   */
  String translate(String fileName, String text, boolean addsLabels);

  /**
   * Returns the declarations and definitions of a PlusCal translation, in a form that is equal for
   * two translations that say the same.
   */
  Set<String> shapeOfTranslation(String fileName, String body);
}
