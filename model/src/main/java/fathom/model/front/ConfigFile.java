package fathom.model.front;

import fathom.model.syntax.Expr;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A config as it was written, with no name resolved yet.
 *
 * @param sections the words that follow each keyword other than {@code CONSTANT}
 * @param names its strings and model values, in the order of the text
 */
record ConfigFile(
    String file,
    Map<Keyword, List<Word>> sections,
    List<Assignment> assignments,
    List<Replacement> replacements,
    List<String> names,
    Set<String> modelValues) {

  /** {@code name = value}, {@code name(arguments) = value} or {@code name = [module] value}. */
  record Assignment(Word name, List<Expr> arguments, @Nullable Word module, Expr value) {}

  /** {@code name <- other} or {@code name <- [module] other}. */
  record Replacement(Word name, @Nullable Word module, Word other) {}

  List<Word> section(Keyword keyword) {
    return sections.getOrDefault(keyword, List.of());
  }
}
