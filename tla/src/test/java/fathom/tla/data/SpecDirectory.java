package fathom.tla.data;

import fathom.model.Finding;
import fathom.model.LogResult;
import fathom.model.SerialSearch;
import fathom.model.SpecException;
import fathom.model.input.Inputs;
import fathom.model.input.Sources;
import fathom.tla.PlainSearch;
import fathom.tla.TlaModel;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import fathom.tla.parse.Specs;
import fathom.tla.syntax.Spec;
import fathom.tla.validate.LogValidator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A spec's directory, with the options of its user. It runs a spec as a worker would. */
final class SpecDirectory {
  private static final ReusedParser PARSER = ReusedParser.isolated();
  private static final long BUDGET_BYTES = 1 << 24;

  final Path directory;
  final Map<String, String> variables = new HashMap<>();
  final Set<String> environment = new HashSet<>();
  final List<Path> data = new ArrayList<>();
  final List<String> printed = new ArrayList<>();
  @Nullable Path output;
  boolean isDepthFirst;

  SpecDirectory(Path parent) throws IOException {
    directory = Files.createDirectories(parent.resolve("spec"));
  }

  Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }

  static Spec parse(String body, String config) {
    Map<String, String> modules = Map.of("M", Specs.module("M", body));
    return PARSER.parse(new Sources("M", modules, "M.cfg", config, List.of(), List.of()));
  }

  private LocalData local() {
    var options = new DataOptions(variables, environment, data, output, isDepthFirst);
    return new LocalData(directory.resolve("M.tla"), options);
  }

  Inputs gather(Spec spec) {
    return TlaModels.gather(spec, local(), 0);
  }

  TlaModel compile(Spec spec, Inputs inputs) {
    return TlaModels.compile(spec.with(inputs), new TlaModels.Settings(0, true, printed::add));
  }

  TlaModel compile(String body, String config) {
    Spec spec = parse(body, config);
    return compile(spec, gather(spec));
  }

  TlaModel forSampling(String body, String config) {
    Spec spec = parse(body, config);
    var settings = new TlaModels.Settings(0, true, printed::add);
    return TlaModels.forSampling(spec.with(gather(spec)), settings, null);
  }

  /** Returns "ok", or the outcome and the message of the first assumption that fails. */
  String assume(Spec spec) {
    try {
      compile(spec, gather(spec)).checkAssumptions();
      return "ok";
    } catch (SpecException e) {
      return e.outcome() + ": " + e.getMessage() + String.join("", e.problem().details());
    }
  }

  String assume(String body) {
    return assume(parse("EXTENDS Integers, Sequences, TLC, Json, CSV, IOUtils\n" + body, ""));
  }

  PlainSearch.Result search(String body, String config) {
    return PlainSearch.check(compile(body, config), BUDGET_BYTES);
  }

  static SerialSearch.Progress searchSerially(TlaModel model, Predicate<Finding> endsSearch) {
    model.checkAssumptions();
    return model.serialSearch(Integer.MAX_VALUE, endsSearch, BUDGET_BYTES).advance(Long.MAX_VALUE);
  }

  LogResult validate(LogValidator validator, String content) throws IOException {
    String log = write("log.ndjson", content).toString();
    variables.put("JSON", log);
    return validator.validate(local(), log, BUDGET_BYTES, () -> false);
  }
}
