package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.SpecException;
import fathom.model.input.Sources;
import fathom.tla.parse.text.SourceText;
import fathom.tla.stdlib.BundledModules;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the parser the text of each module, and remembers what it gave. */
public final class ModuleLoader {
  /** TLC's modules for its own trace output and probes, which rest on its registers and files. */
  private static final Set<String> TLC_INTERNALS =
      Set.of(
          "_DotTrace",
          "_JsonTrace",
          "_TLAPlusCounterExample",
          "_TLCActionTrace",
          "_TLCTESpec",
          "_TLCTrace",
          "_TLCTracePlain");

  private final Map<String, String> given;
  private final Function<ModuleGraph, JavaOverrides.Found> java;
  private final @Nullable SpecFiles files;
  private final Map<String, String> user = new LinkedHashMap<>();
  private final Map<String, String> builtIn = new LinkedHashMap<>();

  private ModuleLoader(Sources sources) {
    given = sources.modules();
    java = graph -> new JavaOverrides.Found(sources.javaOverrides(), sources.javaCode());
    files = null;
  }

  private ModuleLoader(SpecFiles files, JavaPolicy policy) {
    given = Map.of(files.root(), files.rootText());
    this.files = files;
    java = graph -> JavaOverrides.in(files.path(), allModules().keySet(), graph, policy);
  }

  static ModuleLoader of(Sources sources) {
    return new ModuleLoader(sources);
  }

  static ModuleLoader of(SpecFiles files, JavaPolicy policy) {
    ModuleLoader loader = new ModuleLoader(files, policy);
    loader.user.put(files.root(), files.rootText());
    return loader;
  }

  /**
   * Returns a module's text.
   *
   * @param usedAt where the module is named, for the message if there is none
   */
  public String text(String name, @Nullable Place usedAt) {
    String text = given.get(name);
    if (text == null && files != null) {
      text = files.path().module(name);
    }
    if (text == null) {
      // Only a standard module comes before one that follows the root in its file.
      text = files == null || BundledModules.isStandard(name) ? null : files.appendedModule(name);
    }
    if (text == null) {
      String bundled = BundledModules.text(name);
      if (bundled != null) {
        bundled = SourceText.clean(name, bundled, Outcome.MODULE_ERROR);
        builtIn.put(name, bundled);
        return bundled;
      }
    }
    if (text == null) {
      throw missing(name, usedAt);
    }
    text = SourceText.clean(name + ".tla", text, Outcome.MODULE_ERROR);
    user.put(name, text);
    return text;
  }

  /** Returns the words that count as read before the text that {@link #text} gave for a module. */
  public List<String> wordsBefore(String name) {
    return builtIn.containsKey(name) ? BundledModules.wordOrder(name) : List.of();
  }

  Map<String, String> userModules() {
    return Collections.unmodifiableMap(user);
  }

  /** Whether the text is read from the user's files, and is not that of a job. */
  boolean readsFiles() {
    return files != null;
  }

  JavaOverrides.Found javaOverrides(ModuleGraph graph) {
    return java.apply(graph);
  }

  Map<String, String> allModules() {
    Map<String, String> all = new LinkedHashMap<>(user);
    all.putAll(builtIn);
    return all;
  }

  private SpecException missing(String name, @Nullable Place usedAt) {
    if (TLC_INTERNALS.contains(name)) {
      return new SpecException(
          Outcome.UNSUPPORTED,
          "The module " + name + " is internal to TLC, and is not supported.",
          usedAt);
    }
    List<String> details = new ArrayList<>();
    if (files != null) {
      details.addAll(files.path().describeAbsence(name));
    }
    String publisher = BundledModules.publisher(name);
    if (publisher != null) {
      details.add("It does not come with Fathom. Get it from " + publisher + ".");
    }
    if (files != null) {
      details.add("Name the directory or the jar that holds it with --lib.");
    }
    return new SpecException(
        Outcome.MODULE_ERROR, new Problem("Cannot find the module " + name + ".", usedAt, details));
  }
}
