package fathom.tla.syntax;

import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A root module with its config applied.
 *
 * @param variables the root module's variables, in the order in which TLC compares states
 * @param overrides what the config puts in place of constants and definitions, wherever they are
 *     used: a value, or an {@link Expr.OperatorArgument} for {@code <-}. A constant's replacement
 *     is read in the root module, and a definition's where it is used. Every constant of the root
 *     module has one.
 * @param assumptions the assumptions that TLC checks, in its order
 * @param names every string, model value and field name of the text, in TLC's order for them
 * @param texts each file's lines by {@code Place.file}, to quote in messages
 * @param javaOverrides each {@code Module!Operator} that TLC would run from the user's Java code
 * @param javaCode that code, if it may run
 * @param warnings the parser's, each a sentence that starts with its place
 * @param doubts why the text may not say what its author means, a sentence each
 */
public record Spec(
    List<Symbol.Declared> variables,
    Map<Symbol, Expr> overrides,
    List<Named> assumptions,
    Config config,
    List<String> names,
    Map<String, List<String>> texts,
    List<String> javaOverrides,
    JavaCode javaCode,
    List<String> warnings,
    List<String> doubts,
    List<Duplicate> duplicates,
    Inputs inputs) {

  private static final Pattern READER =
      Pattern.compile("(Deserialize|CSVRead|CSVRecords|IOEnv)\\b(?!(\\([\\w, ]*\\))?\\s*==)");

  /** Returns the same spec with other data. */
  public Spec with(Inputs other) {
    return new Spec(
        variables,
        overrides,
        assumptions,
        config,
        names,
        texts,
        javaOverrides,
        javaCode,
        warnings,
        doubts,
        duplicates,
        other);
  }

  /**
   * Whether any text names an operator that reads a file or a variable, other than to define it.
   */
  public boolean mayReadData() {
    return texts.values().stream().flatMap(List::stream).anyMatch(Spec::namesReader);
  }

  private static boolean namesReader(String line) {
    return (line.contains("Deserialize") || line.contains("CSVRe") || line.contains("IOEnv"))
        && READER.matcher(line).find();
  }

  /** An expression of the root module, with the name under which it is reported. */
  public record Named(String name, Expr expr) {}

  /**
   * The formulas that a config names. Each is an {@link Expr.Apply} without arguments. There is a
   * specification, or both an init and a next, or none of the three.
   *
   * @param possible the predicates under {@code _POSSIBLE}, each of which must hold somewhere
   * @param projection what a picture shows; its name is empty for whole states
   * @param samplesLargeSets whether a step tries only a few elements of a very large set
   * @param reduces whether a search uses every reduction that can be proved, and no other
   * @param profiles whether a search counts the values of its variables, and samples its time
   */
  public record Config(
      @Nullable Named specification,
      @Nullable Named init,
      @Nullable Named next,
      List<Named> invariants,
      List<Named> properties,
      List<Named> constraints,
      List<Named> actionConstraints,
      List<Named> postconditions,
      List<Named> possible,
      @Nullable Named symmetry,
      @Nullable Named view,
      @Nullable Named alias,
      boolean checksDeadlock,
      List<Named> goals,
      @Nullable Named projection,
      boolean samplesLargeSets,
      boolean reduces,
      boolean profiles) {
    /** Returns a config that names no behaviour, and only a projection. */
    public static Config projecting(Named projection) {
      List<Named> none = List.of();
      return new Config(
          null,
          null,
          null,
          none,
          none,
          none,
          none,
          none,
          none,
          null,
          null,
          null,
          false,
          none,
          projection,
          false,
          false,
          false);
    }
  }
}
