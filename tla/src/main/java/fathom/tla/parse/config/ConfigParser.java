package fathom.tla.parse.config;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.Spelling;
import fathom.tla.parse.text.Unicode;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Operator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses a config. */
public final class ConfigParser {
  private final ConfigLexer lexer;
  private final Map<Keyword, List<ConfigToken>> sections = new HashMap<>();
  private final List<ConfigFile.Assignment> assignments = new ArrayList<>();
  private final List<ConfigFile.Replacement> replacements = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final Set<String> modelValues = new LinkedHashSet<>();
  private ConfigToken next;

  private ConfigParser(String file, String text) {
    lexer = new ConfigLexer(file, text);
    next = lexer.next();
  }

  public static ConfigFile parse(String file, String text) {
    ConfigParser parser = new ConfigParser(file, text);
    while (!parser.next.isEnd()) {
      parser.section();
    }
    return new ConfigFile(
        file,
        parser.sections,
        parser.assignments,
        parser.replacements,
        parser.names,
        parser.modelValues);
  }

  /**
   * Returns the model values in a text that is one value of a config, or none for any other text.
   */
  public static Set<String> modelValuesOf(String text) {
    try {
      ConfigParser parser = new ConfigParser("", text);
      parser.value(0);
      return parser.next.isEnd() ? parser.modelValues : Set.of();
    } catch (SpecException notAValue) {
      return Set.of();
    }
  }

  private void section() {
    ConfigToken word = take();
    if (Keyword.UNSUPPORTED.contains(word.text())) {
      throw new SpecException(
          Outcome.UNSUPPORTED,
          "The config keyword " + word.text() + " is not supported.",
          word.place());
    }
    Keyword keyword = Keyword.of(word.text());
    if (keyword == null) {
      String hint = Spelling.hint(Keyword.nearest(word.text()));
      throw word.fault(word.text() + " is not a keyword of a config." + hint);
    }
    if (keyword == Keyword.CONSTANT) {
      while (!atEndOfSection()) {
        constant();
      }
      return;
    }
    List<ConfigToken> entries = sections.computeIfAbsent(keyword, unused -> new ArrayList<>());
    if (keyword.takesList()) {
      while (!atEndOfSection()) {
        entries.add(name());
      }
    } else if (!entries.isEmpty()) {
      throw word.fault(keyword + " is given twice.");
    } else if (keyword == Keyword.CHECK_DEADLOCK && !next.is("TRUE") && !next.is("FALSE")) {
      throw expected("TRUE or FALSE");
    } else {
      entries.add(name());
    }
  }

  private boolean atEndOfSection() {
    return next.isEnd()
        || Keyword.of(next.text()) != null
        || Keyword.UNSUPPORTED.contains(next.text());
  }

  private void constant() {
    ConfigToken name = name();
    if (accept("<-")) {
      replacements.add(new ConfigFile.Replacement(name, scope(), name()));
      return;
    }
    List<Expr> arguments = accept("(") ? values(")", 1) : List.of();
    if (!accept("=")) {
      String keyword = Keyword.nearest(name.text());
      throw keyword != null
          ? name.fault(name.text() + " is not a keyword of a config." + Spelling.hint(keyword))
          : expected("= or <- after " + name.text());
    }
    assignments.add(new ConfigFile.Assignment(name, arguments, scope(), value(0)));
  }

  private @Nullable ConfigToken scope() {
    if (!accept("[")) {
      return null;
    }
    ConfigToken module = name();
    if (!accept("]")) {
      throw next.fault(
          "Expected ] after the name of a module, but found "
              + next.shown()
              + ". For a record or a function, define it in the spec and use <-.");
    }
    return module;
  }

  /** Reads a name, an operator's symbol, or either behind instances, as in {@code Inner!Limit}. */
  private ConfigToken name() {
    ConfigToken first = namePart();
    ConfigToken last = first;
    StringBuilder text = new StringBuilder(first.text());
    while (accept("!")) {
      last = namePart();
      text.append('!').append(last.text());
    }
    return new ConfigToken(text.toString(), span(first, last));
  }

  private ConfigToken namePart() {
    if (next.isEnd()
        || "{}()[],\"".indexOf(next.text().charAt(0)) >= 0
        || next.is("=")
        || next.is("<-")) {
      throw expected("a name");
    }
    return take();
  }

  private Expr value(int depth) {
    ConfigToken word = next;
    String text = word.text();
    Place place = word.place();
    if (accept("{")) {
      if (depth >= InputLimits.BRACKET_DEPTH) {
        throw word.fault("Sets are nested beyond the limit of " + InputLimits.BRACKET_DEPTH + ".");
      }
      return new Expr.Builtin(
          Operator.SET, accept("}") ? List.of() : values("}", depth + 1), place);
    }
    if (text.startsWith("\"")) {
      Unicode.checkString(take().text(), Outcome.CONFIG_ERROR, place);
      // As in TLC, a config's string is taken as it stands: escapes are not resolved.
      String content = text.substring(1, text.length() - 1);
      names.add(content);
      return new Expr.Text(content, place);
    }
    if (isNumber(text)) {
      return number(take());
    }
    if (word.isEnd() || !ConfigLexer.isNameCharacter(text.charAt(0))) {
      throw expected("a number, a string, a boolean, a model value or a set");
    }
    take();
    if (word.is("TRUE") || word.is("FALSE")) {
      return new Expr.Builtin(Operator.valueOf(text), List.of(), place);
    }
    names.add(text);
    modelValues.add(text);
    return new Expr.ModelValue(text, place);
  }

  private List<Expr> values(String closer, int depth) {
    List<Expr> values = new ArrayList<>();
    do {
      values.add(value(depth));
    } while (accept(","));
    if (!accept(closer)) {
      throw expected(", or " + closer);
    }
    return List.copyOf(values);
  }

  private static boolean isNumber(String text) {
    String digits = text.substring(text.startsWith("-") ? 1 : 0);
    return !digits.isEmpty() && digits.chars().allMatch(Character::isDigit);
  }

  private static Expr number(ConfigToken word) {
    try {
      return new Expr.Int(Integer.parseInt(word.text()), word.place());
    } catch (NumberFormatException e) {
      throw word.fault("The number " + word.text() + " does not fit in 32 bits.");
    }
  }

  private static Place span(ConfigToken first, ConfigToken last) {
    Place start = first.place();
    return new Place(
        start.file(),
        start.line(),
        start.column(),
        last.place().endLine(),
        last.place().endColumn());
  }

  private SpecException expected(String what) {
    return next.fault("Expected " + what + ", but found " + next.shown() + ".");
  }

  private boolean accept(String text) {
    boolean matches = next.is(text);
    if (matches) {
      take();
    }
    return matches;
  }

  private ConfigToken take() {
    ConfigToken word = next;
    next = lexer.next();
    return word;
  }
}
