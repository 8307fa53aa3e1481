package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import fathom.model.input.Sources;
import fathom.tla.parse.config.ConfigFile;
import fathom.tla.parse.config.ConfigParser;
import fathom.tla.parse.pluscal.PlusCal;
import fathom.tla.parse.pluscal.StaleTranslations;
import fathom.tla.parse.text.SourceText;
import fathom.tla.syntax.Duplicate;
import fathom.tla.syntax.Expr;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Spec.Named;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a spec and its config. Every fault of the input is a {@link SpecException}, and nothing is
 * printed. Parses share no state, so they may run side by side.
 */
public final class FrontEnd {
  private FrontEnd() {}

  /** A spec, and the text from which {@link #parse} makes the same spec in another process. */
  public record Parsed(Sources sources, Spec spec) {
    /** Returns both with other data. */
    public Parsed with(Inputs inputs) {
      return new Parsed(sources.with(inputs), spec.with(inputs));
    }
  }

  /**
   * Reads a spec from files. A module is looked for beside the spec, in the libraries, on the
   * {@code TLA-Library} path, among the standard modules, in the spec's own file, and last among
   * the other bundled modules.
   *
   * @param spec the root module's file; {@code .tla} may be left out
   * @param config by default the {@code .cfg} beside the spec
   * @param constants {@code NAME=EXPR} overrides, on top of the config
   * @param invariants expressions to check, on top of the config
   * @param java what to do about Java overrides. The sources carry the choice to every process.
   */
  public static Parsed read(
      Path spec,
      @Nullable Path config,
      List<Path> libs,
      List<String> constants,
      List<String> invariants,
      CheckRequests requests,
      JavaPolicy java) {
    SpecFiles files = new SpecFiles(spec, libs);
    ModuleLoader loader = ModuleLoader.of(files, java);
    try (SearchPath unused = files.path()) {
      SpecFiles.ConfigText text = files.config(config);
      Sources request =
          new Sources(
              files.root(),
              Map.of(),
              text.name(),
              text.text(),
              constants,
              invariants,
              List.of(),
              JavaCode.NONE,
              requests,
              Inputs.NONE);
      Spec parsed = parse(request, loader);
      return new Parsed(
          new Sources(
              files.root(),
              loader.userModules(),
              text.name(),
              text.text(),
              List.copyOf(constants),
              List.copyOf(invariants),
              parsed.javaOverrides(),
              parsed.javaCode(),
              requests,
              Inputs.NONE),
          parsed);
    } catch (SpecException e) {
      throw PlusCal.explain(e, loader.userModules());
    }
  }

  /** Makes the spec from text alone, and refuses sources that come with Java code. */
  public static Spec parse(Sources sources) {
    return parse(sources, /* allowsJava= */ false);
  }

  /**
   * Makes the spec from text alone, without looking at the user's files.
   *
   * @param allowsJava whether the owner of this process lets it run classes that come with a job.
   *     That a job has some only says that its sender did.
   */
  public static Spec parse(Sources sources, boolean allowsJava) {
    if (sources.javaCode().hasClasses() && !allowsJava) {
      throw new SpecException(
          Outcome.UNSUPPORTED,
          new Problem(
              "The job comes with Java code, for %s, and this process may not run any."
                  .formatted(String.join(", ", sources.javaOverrides())),
              null,
              List.of(
                  "On a cluster, every worker must be started with --allow-java.",
                  "To go on from a checkpoint, give --allow-java again.")));
    }
    ModuleLoader loader = ModuleLoader.of(sources);
    try {
      return parse(sources, loader);
    } catch (SpecException e) {
      throw PlusCal.explain(e, loader.userModules());
    }
  }

  private static Spec parse(Sources sources, ModuleLoader loader) {
    return IsolatedTools.run(
        tools -> {
          try {
            return assemble(sources, loader, tools);
          } catch (SpecException e) {
            // A stale translation may be why a name is missing, and is then the fault to report.
            StaleTranslations.check(tools, loader.userModules(), loader.readsFiles());
            throw e;
          }
        });
  }

  /**
   * Translates the PlusCal algorithm of a module, in place. If that changes the file, its former
   * text is kept beside it as {@code .old}. A config is written only if there is none.
   *
   * @return the files that were written, which are none if all was up to date
   */
  public static List<Path> translate(Path file) {
    return IsolatedTools.run(
        tools -> PlusCal.translate(tools, SpecFiles.withExtension(file, ".tla")));
  }

  /** Returns the config's model values, in the order of its text. */
  public static List<String> modelValues(Sources sources) {
    String text = SourceText.clean(sources.configName(), sources.config(), Outcome.CONFIG_ERROR);
    return List.copyOf(ConfigParser.parse(sources.configName(), text).modelValues());
  }

  /** Returns the files that hold a spec and these modules, by name, with the spec's own first. */
  public static Map<String, Path> locate(Path spec, List<Path> libs, Collection<String> modules) {
    Path root = SpecFiles.withExtension(spec, ".tla").toAbsolutePath().normalize();
    Map<String, Path> files = new LinkedHashMap<>(Map.of(SourceText.stem(root), root));
    List<Path> directories = SpecFiles.searchPath(root, libs);
    for (String module : modules) {
      directories.stream()
          .map(directory -> directory.resolve(module + ".tla").toAbsolutePath().normalize())
          .filter(Files::isRegularFile)
          .findFirst()
          .ifPresent(file -> files.putIfAbsent(module, file));
    }
    return files;
  }

  /** Returns the directories and jars in which a spec's modules are looked for. */
  public static List<Path> searchPath(Path spec, List<Path> libs) {
    return SpecFiles.searchPath(spec.toAbsolutePath().normalize(), libs);
  }

  /** Returns the jar of the parser and the PlusCal translator. */
  public static Path toolsJar() throws IOException {
    return Path.of(URI.create(IsolatedTools.toolsJar().toString()));
  }

  static Spec assemble(Sources sources, ModuleLoader loader, Tla2Tools tools) {
    return assemble(sources, loader, tools, null);
  }

  /** Given an expression, it makes a spec of that alone, in which a constant may lack a value. */
  static Spec assemble(
      Sources sources, ModuleLoader loader, Tla2Tools tools, @Nullable String expression) {
    String configText =
        SourceText.clean(sources.configName(), sources.config(), Outcome.CONFIG_ERROR);
    ConfigFile config = ConfigParser.parse(sources.configName(), configText);
    ModuleGraph graph = tools.parse(sources.root(), loader, config.names());
    CommandLineOverrides options = new CommandLineOverrides(graph, config);
    Overrides overrides =
        new Overrides(graph, config, options.constants(sources.constants()), expression == null);
    Spec.Config formulas =
        expression != null
            ? Spec.Config.projecting(options.expression(expression))
            : new ConfigFormulas(graph, config, overrides)
                .resolve(options.invariants(sources.invariants()), sources.requests(), options);
    List<Named> assumptions = expression == null ? graph.assumptions() : List.of();
    List<Declared> variables = graph.variables();
    List<Duplicate> duplicates = graph.duplicates();
    Map<Symbol, Expr> replaced = overrides.complete();

    Map<String, List<String>> texts = new LinkedHashMap<>();
    loader.allModules().forEach((name, text) -> texts.put(name + ".tla", SourceText.lines(text)));
    options.texts().forEach((label, text) -> texts.put(label, SourceText.lines(text)));
    texts.putIfAbsent(sources.configName(), SourceText.lines(configText));
    List<String> warnings = new ArrayList<>(graph.warnings());
    var translations = StaleTranslations.check(tools, loader.userModules(), loader.readsFiles());
    warnings.addAll(translations.warnings());
    JavaOverrides.Found java = loader.javaOverrides(graph);
    return new Spec(
        variables,
        replaced,
        assumptions,
        formulas,
        graph.names(),
        Collections.unmodifiableMap(texts),
        java.operators(),
        java.code(),
        List.copyOf(warnings),
        translations.doubts(),
        duplicates,
        sources.inputs());
  }
}
