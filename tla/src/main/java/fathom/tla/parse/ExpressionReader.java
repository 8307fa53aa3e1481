package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.syntax.Spec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads constant expressions, alone or in the scope of a spec. It reads the spec's files anew for
 * each, with one parser, since loading that is most of what a small spec costs.
 */
public final class ExpressionReader {
  /** Stands for a file name in the places of an expression. */
  public static final String LABEL = CommandLineOverrides.EXPRESSION;

  /** The file that stands for a spec where there is none, so that modules are looked for here. */
  public static final Path NO_SPEC = Path.of("Fathom_Eval.tla");

  private static final String STANDARD = "Integers, Sequences, FiniteSets, Bags, TLC";
  private static final String LIBRARIES = ", SequencesExt, FiniteSetsExt, Functions, Folds, Json";

  private final Tla2Tools tools;
  private final Context context;

  /**
   * What an expression may name.
   *
   * @param config by default the {@code .cfg} beside the spec, if there is one
   * @param constants {@code NAME=EXPR} overrides, on top of the config
   */
  public record Context(
      Path spec, @Nullable Path config, List<Path> libs, List<String> constants, JavaPolicy java) {}

  private ExpressionReader(Tla2Tools tools, Context context) {
    this.tools = tools;
    this.context = context;
  }

  /** Runs some work with a reader, which serves only until that returns. */
  public static <T> T with(Context context, Function<ExpressionReader, T> work) {
    return IsolatedTools.run(tools -> work.apply(new ExpressionReader(tools, context)));
  }

  /**
   * Returns a spec with no behaviour and no assumption, whose projection is the expression.
   *
   * @throws SpecException if the expression, the spec or its config has an error
   */
  public Spec read(String expression) {
    if (!context.spec().equals(NO_SPEC)) {
      return read(new SpecFiles(context.spec(), context.libs()), expression);
    }
    try {
      return read(moduleThatExtends(STANDARD), expression);
    } catch (SpecException e) {
      if (!e.problem().message().startsWith("Unknown operator")) {
        throw e;
      }
      // The libraries take long to read, and take away names such as Max.
      try {
        return read(moduleThatExtends(STANDARD + LIBRARIES), expression);
      } catch (SpecException again) {
        throw again.problem().message().startsWith("Unknown operator") ? again : e;
      }
    }
  }

  private SpecFiles moduleThatExtends(String modules) {
    String text = "---- MODULE Fathom_Eval ----\nEXTENDS " + modules + "\n====\n";
    return new SpecFiles(NO_SPEC, text, context.libs());
  }

  private Spec read(SpecFiles files, String expression) {
    try (SearchPath unused = files.path()) {
      SpecFiles.ConfigText config = files.configIfAny(context.config());
      var sources =
          new Sources(
              files.root(), Map.of(), config.name(), config.text(), context.constants(), List.of());
      return FrontEnd.assemble(sources, ModuleLoader.of(files, context.java()), tools, expression);
    } catch (StackOverflowError e) {
      throw new SpecException(Outcome.MODULE_ERROR, "This is nested too deeply to read.", null);
    }
  }
}
