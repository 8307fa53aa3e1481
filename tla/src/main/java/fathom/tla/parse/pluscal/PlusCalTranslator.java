package fathom.tla.parse.pluscal;

import java.util.Set;

/** The PlusCal translator of tla2tools. */
public interface PlusCalTranslator {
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
