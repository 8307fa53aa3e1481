package fathom.tla.parse.sany;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.ModuleGraph;
import fathom.tla.parse.ModuleLoader;
import fathom.tla.parse.Tla2Tools;
import java.io.StringReader;
import java.util.List;
import java.util.Set;
import pcal.Translator;
import pcal.ValidationCallBack;
import tla2sany.configuration.Configuration;
import tla2sany.semantic.AbortException;
import tla2sany.semantic.BuiltInLevel;
import util.ToolIO;
import util.UniqueString;

/** The entry to this package, made by reflection in each new class loader. */
public final class SanyTools implements Tla2Tools {
  private boolean hasLanguage;

  @Override
  public ModuleGraph parse(String root, ModuleLoader loader, List<String> firstNames) {
    // TLC orders names by when they were first interned, and reads the config before the spec.
    firstNames.forEach(UniqueString::uniqueStringOf);
    Diagnostics diagnostics = prepare();
    SanyModules modules = new SanyModules(loader, diagnostics);
    return new SanyGraph(modules, modules.load(root), diagnostics, firstNames);
  }

  @Override
  public Set<String> shapeOfTranslation(String fileName, String body) {
    TextOrigin origin = new TextOrigin(fileName, Outcome.MODULE_ERROR);
    String module = "---- MODULE Translation ----\n" + body + "\n====";
    return TranslationShape.of(ModuleOutline.parse(origin, module, 1, prepare()));
  }

  @Override
  public String translate(String fileName, String text, boolean addsLabels) {
    Translator translator =
        new Translator(
            text,
            addsLabels ? List.of("-nocfg", "-label", "Algorithm") : List.of("-nocfg", "Algorithm"));
    // It has complained that there is no such file, which it does not need.
    ToolIO.reset();
    String cause = "the translator gave no reason";
    try {
      if (translator.translate(new ValidationCallBack.Noop()) && translator.getErrors().isEmpty()) {
        return translator.getOutput();
      }
    } catch (RuntimeException | Error e) {
      // The translator reports some faults of an algorithm by throwing a plain Error.
      cause = "the translator stopped with " + e;
    }
    if (!translator.getErrors().isEmpty()) {
      cause = translator.getErrors().get(0).toString().replace("Unrecoverable error:\n -- ", "");
    }
    throw new SpecException(
        Outcome.MODULE_ERROR,
        "Cannot translate " + fileName + ": " + Diagnostics.sentence(cause),
        Diagnostics.firstPlace(fileName, cause));
  }

  private Diagnostics prepare() {
    Diagnostics diagnostics = new Diagnostics();
    diagnostics.captureOutput();
    if (!hasLanguage) {
      defineLanguage();
      hasLanguage = true;
    }
    return diagnostics;
  }

  /**
   * Does what SANY's own set-up does, except to obey a {@code config.src} in the current directory.
   */
  private static void defineLanguage() {
    try {
      // The constructor hands its text to the static parser.
      new Configuration(new StringReader(Configuration.defaultConfig));
      Configuration.ConfigurationUnit();
      BuiltInLevel.load();
    } catch (tla2sany.configuration.ParseException | AbortException e) {
      throw new IllegalStateException("SANY rejects its own table of operators", e);
    }
  }
}
