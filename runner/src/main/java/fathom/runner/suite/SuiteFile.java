package fathom.runner.suite;

import fathom.coordinator.round.RunPolicy;
import fathom.model.input.CheckRequests;
import fathom.protocol.Job;
import fathom.protocol.Sampling;
import fathom.report.suite.ExpectedResult;
import fathom.runner.ModelOptions;
import fathom.runner.Times;
import fathom.tla.data.DataOptions;
import fathom.tla.parse.JavaPolicy;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a suite. It finds what it can before anything runs, missing files included. */
public final class SuiteFile {
  private static final int MAX_CHECKS = 1000;
  private static final List<String> TOP_KEYS =
      List.of(
          "format",
          "spec",
          "lib",
          "allow-java",
          "ignore-java",
          "reduce",
          "env",
          "data",
          "output-dir",
          "depth-first",
          "max-time",
          "checks");
  private static final List<String> KEYS =
      List.of(
          "name",
          "spec",
          "config",
          "lib",
          "allow-java",
          "ignore-java",
          "env",
          "data",
          "output-dir",
          "depth-first",
          "constants",
          "sweep",
          "invariants",
          "reach",
          "reduce",
          "max-depth",
          "max-time",
          "simulate",
          "seed",
          "expect",
          "after");

  private final Path file;
  private final Map<String, YamlNode> top;
  private final List<SuiteEntry> entries = new ArrayList<>();

  private SuiteFile(Path file, Map<String, YamlNode> top) {
    this.file = file;
    this.top = top;
  }

  public static List<SuiteEntry> read(Path file) throws SuiteFileException {
    YamlNode root = YamlNode.read(file);
    Map<String, YamlNode> top = root.fields(TOP_KEYS);
    YamlNode format = top.get("format");
    if (format != null && !format.text().equals("1")) {
      throw format.mistake("this Fathom reads format 1, not " + format.text());
    }
    YamlNode checks = top.get("checks");
    if (checks == null || checks.items().isEmpty()) {
      throw (checks == null ? root : checks).mistake("a suite needs a list of `checks`");
    }
    var suite = new SuiteFile(file, top);
    for (YamlNode check : checks.items()) {
      suite.add(check);
    }
    return suite.entries;
  }

  private void add(YamlNode check) throws SuiteFileException {
    Map<String, YamlNode> fields = new HashMap<>(top);
    fields.putAll(check.fields(KEYS));
    YamlNode spec = fields.get("spec");
    YamlNode expect = fields.get("expect");
    if (spec == null) {
      throw check.mistake("this check needs a `spec`, here or at the top of the file");
    }
    if (expect == null) {
      throw check.mistake("this check needs `expect`: pass, or the rule that must break");
    }
    YamlNode after = fields.get("after");
    if (after != null && expect.text().equals(ExpectedResult.PASS)) {
      throw after.mistake("a pass has no last action");
    }
    YamlNode given = fields.get("name");
    String name = (given != null ? given : fields.getOrDefault("config", spec)).text();
    Map<String, String> fixed = constants(fields);
    for (Map<String, String> swept : sweep(fields, fixed)) {
      List<String> settings = settings(fixed);
      settings.addAll(settings(swept));
      List<String> words = new ArrayList<>(List.of(name));
      words.addAll(given != null ? settings(swept) : settings);
      var expected =
          new ExpectedResult(
              String.join(" ", words),
              check.place(),
              expect.text(),
              after == null ? null : after.text());
      entries.add(new SuiteEntry(model(fields, spec, settings, expect.text()), expected));
    }
    requireFew(entries.size(), check);
  }

  private ModelOptions model(
      Map<String, YamlNode> fields, YamlNode spec, List<String> constants, String expected)
      throws SuiteFileException {
    YamlNode config = fields.get("config");
    List<Path> libs = new ArrayList<>();
    for (YamlNode lib : items(fields, "lib")) {
      libs.add(existing(lib));
    }
    ModelOptions.SimulationOptions simulation = null;
    int maxDepth = Job.UNBOUNDED;
    if (fields.containsKey("simulate")) {
      var sampling = new Sampling(1L, number(fields, "simulate", 1, Sampling.MAX_NUMBER));
      simulation = new ModelOptions.SimulationOptions(sampling, true);
      maxDepth = Sampling.DEFAULT_DEPTH;
    }
    if (fields.containsKey("max-depth")) {
      int most = simulation != null ? Sampling.MAX_DEPTH : Job.UNBOUNDED;
      maxDepth = (int) number(fields, "max-depth", 1, most);
    }
    // The search goes on past other violations, but no further than to the expected one.
    var keepGoing =
        simulation != null || expected.equals(ExpectedResult.PASS)
            ? null
            : new CheckRequests.KeepGoing(expected);
    return new ModelOptions(
        existing(spec),
        config == null ? null : existing(config),
        libs,
        constants,
        texts(fields, "invariants"),
        new CheckRequests(texts(fields, "reach"), null, false, keepGoing)
            .reducing(simulation == null && isSet(fields, "reduce")),
        java(fields),
        data(fields),
        maxDepth,
        fields.containsKey("seed") ? number(fields, "seed", 0, Sampling.MAX_NUMBER) : 0,
        /* memoizes= */ true,
        RunPolicy.CHECKPOINT_EVERY,
        maxTime(fields),
        simulation);
  }

  private static @Nullable Duration maxTime(Map<String, YamlNode> fields)
      throws SuiteFileException {
    YamlNode time = fields.get("max-time");
    if (time == null) {
      return null;
    }
    try {
      return Times.parse("`max-time`", time.text());
    } catch (IllegalArgumentException e) {
      throw time.mistake(String.valueOf(e.getMessage()));
    }
  }

  private static JavaPolicy java(Map<String, YamlNode> fields) throws SuiteFileException {
    if (!isSet(fields, "allow-java")) {
      return isSet(fields, "ignore-java") ? JavaPolicy.IGNORE : JavaPolicy.REFUSE;
    } else if (isSet(fields, "ignore-java")) {
      throw Objects.requireNonNull(fields.get("allow-java"))
          .mistake("`allow-java` and `ignore-java` cannot both be true");
    }
    return JavaPolicy.ALLOW;
  }

  private DataOptions data(Map<String, YamlNode> fields) throws SuiteFileException {
    YamlNode env = fields.get("env");
    List<String> settings = new ArrayList<>();
    if (env != null && env.isMapping()) {
      for (Map.Entry<String, YamlNode> variable : mapping(fields, "env").entrySet()) {
        settings.add(variable.getKey() + "=" + variable.getValue().text());
      }
    } else {
      settings.addAll(texts(fields, "env"));
    }
    List<Path> paths = new ArrayList<>();
    for (YamlNode path : items(fields, "data")) {
      paths.add(existing(path));
    }
    YamlNode output = fields.get("output-dir");
    try {
      return new DataOptions(
          DataOptions.variables(settings, System.getenv()),
          System.getenv().keySet(),
          paths,
          output == null ? null : file.resolveSibling(output.text()),
          isSet(fields, "depth-first"));
    } catch (InvalidPathException e) {
      throw Objects.requireNonNull(output).mistake("this is not the name of a directory");
    } catch (IllegalArgumentException e) {
      throw Objects.requireNonNull(env).mistake(String.valueOf(e.getMessage()));
    }
  }

  private static List<String> texts(Map<String, YamlNode> fields, String key)
      throws SuiteFileException {
    List<String> texts = new ArrayList<>();
    for (YamlNode item : items(fields, key)) {
      texts.add(item.text());
    }
    return texts;
  }

  private static boolean isSet(Map<String, YamlNode> fields, String key) throws SuiteFileException {
    YamlNode value = fields.get(key);
    if (value == null) {
      return false;
    }
    return switch (value.text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw value.mistake("`" + key + "` needs true or false, not " + value.text());
    };
  }

  private static long number(Map<String, YamlNode> fields, String key, long least, long most)
      throws SuiteFileException {
    YamlNode value = Objects.requireNonNull(fields.get(key));
    long number = value.text().matches("\\d{1,18}") ? Long.parseLong(value.text()) : -1;
    if (number < least || number > most) {
      throw value.mistake(
          "`%s` needs a whole number from %s to %s, not %s"
              .formatted(key, least, most, value.text()));
    }
    return number;
  }

  private static Map<String, String> constants(Map<String, YamlNode> fields)
      throws SuiteFileException {
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, YamlNode> constant : mapping(fields, "constants").entrySet()) {
      values.put(constant.getKey(), constant.getValue().text());
    }
    return values;
  }

  /** Returns every combination of the swept values. */
  private static List<Map<String, String>> sweep(
      Map<String, YamlNode> fields, Map<String, String> fixed) throws SuiteFileException {
    List<Map<String, String>> all = List.of(Map.of());
    for (Map.Entry<String, YamlNode> constant : mapping(fields, "sweep").entrySet()) {
      YamlNode values = constant.getValue();
      if (fixed.containsKey(constant.getKey())) {
        throw values.mistake(constant.getKey() + " is under both `constants` and `sweep`");
      }
      if (values.items().isEmpty()) {
        throw values.mistake("a sweep over no values would check nothing");
      }
      requireFew((long) all.size() * values.items().size(), values);
      List<Map<String, String>> longer = new ArrayList<>();
      for (Map<String, String> before : all) {
        for (YamlNode value : values.items()) {
          longer.add(new LinkedHashMap<>(before));
          longer.get(longer.size() - 1).put(constant.getKey(), value.text());
        }
      }
      all = longer;
    }
    return all;
  }

  private static void requireFew(long checks, YamlNode at) throws SuiteFileException {
    if (checks > MAX_CHECKS) {
      throw at.mistake("a suite can have at most " + MAX_CHECKS + " checks");
    }
  }

  private static List<String> settings(Map<String, String> values) {
    List<String> settings = new ArrayList<>();
    values.forEach((name, value) -> settings.add(name + "=" + value));
    return settings;
  }

  private static List<YamlNode> items(Map<String, YamlNode> fields, String key) {
    YamlNode value = fields.get(key);
    return value == null ? List.of() : value.items();
  }

  private static Map<String, YamlNode> mapping(Map<String, YamlNode> fields, String key)
      throws SuiteFileException {
    YamlNode value = fields.get(key);
    return value == null ? Map.of() : value.fields(List.of());
  }

  /** A path is read from the suite's own directory. */
  private Path existing(YamlNode name) throws SuiteFileException {
    try {
      Path path = file.resolveSibling(name.text());
      if (!Files.exists(path)) {
        throw name.mistake(path + " does not exist");
      }
      return path;
    } catch (InvalidPathException e) {
      throw name.mistake("this is not the name of a file");
    }
  }
}
