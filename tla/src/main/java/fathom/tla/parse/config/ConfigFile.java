package fathom.tla.parse.config;

import fathom.tla.syntax.Expr;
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
public record ConfigFile(
    String file,
    Map<Keyword, List<ConfigToken>> sections,
    List<Assignment> assignments,
    List<Replacement> replacements,
    List<String> names,
    Set<String> modelValues) {

  /** {@code name = value}, {@code name(arguments) = value} or {@code name = [module] value}. */
  public record Assignment(
      ConfigToken name, List<Expr> arguments, @Nullable ConfigToken module, Expr value) {}

  /** {@code name <- other} or {@code name <- [module] other}. */
  public record Replacement(ConfigToken name, @Nullable ConfigToken module, ConfigToken other) {}

  public List<ConfigToken> section(Keyword keyword) {
    return sections.getOrDefault(keyword, List.of());
  }
}
