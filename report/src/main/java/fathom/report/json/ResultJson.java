package fathom.report.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import fathom.model.Model;
import fathom.model.Place;
import fathom.model.Problem;
import fathom.model.Sample;
import fathom.model.Trace;
import fathom.model.encoding.Digest;
import fathom.model.input.Sources;
import fathom.protocol.Engine;
import fathom.protocol.Job;
import fathom.protocol.Recovery;
import fathom.protocol.Result;
import fathom.report.CheckReport;
import fathom.report.profile.ProfileFindings;
import fathom.report.text.ActionTable;
import fathom.report.text.Warnings;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The result file's format. Scripts rely on its fields, so each is named here rather than taken
 * from a record; Jackson's streaming writer also starts far sooner than its mapper.
 */
public final class ResultJson {
  /** Raised only if a field changes its meaning, not when one is added. */
  private static final int FORMAT = 1;

  private final JsonGenerator json;

  /** Lets another format write errors, places and values as this one does. */
  public ResultJson(JsonGenerator json) {
    this.json = json;
  }

  public static String render(CheckReport report) throws IOException {
    var text = new StringWriter();
    write(report, text);
    return text.toString();
  }

  /** Writes it a step at a time, so that a trace of any length fits. */
  static void write(CheckReport report, Writer out) throws IOException {
    try (JsonGenerator json = new JsonFactory().createGenerator(out)) {
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      json.disable(JsonGenerator.Feature.AUTO_CLOSE_JSON_CONTENT);
      new ResultJson(json.useDefaultPrettyPrinter()).report(report);
    }
    out.write('\n');
  }

  private void report(CheckReport report) throws IOException {
    Result result = report.result();
    json.writeStartObject();
    json.writeNumberField("format", FORMAT);
    json.writeStringField("version", report.version());
    Job job = report.job();
    json.writeStringField("engine", (job == null ? Engine.current() : job.engine()).digest());
    json.writeStringField("verdict", result.verdict().name());
    error(result.problem());
    counts(report);
    json.writeArrayFieldStart("violations");
    for (Result.Violation violation : result.violations()) {
      violation(violation);
    }
    json.writeEndArray();
    json.writeArrayFieldStart("reached");
    for (Result.Violation goal : result.reached()) {
      json.writeStartObject();
      json.writeStringField("name", goal.finding().name());
      origin(goal.origin());
      trace(goal.trace());
      json.writeEndObject();
    }
    json.writeEndArray();
    if (job != null && job.sources().requests().keepGoing() != null) {
      json.writeBooleanField("exhaustive", report.isWhole());
    }
    strings("undecided", report.undecided());
    secondSearch(result.secondSearch());
    strings("approximations", result.approximations());
    strings("warnings", Warnings.of(result));
    coverage(result);
    ProfileFindings profile = ProfileFindings.of(report);
    if (profile != null) {
      new ProfileJson(json, profile, this::place).write();
    }
    json.writeArrayFieldStart("recoveries");
    for (Recovery recovery : result.recoveries()) {
      json.writeStartObject();
      json.writeNumberField("depth", recovery.depth());
      json.writeStringField("cause", recovery.cause());
      moved(recovery.moved());
      json.writeEndObject();
    }
    json.writeEndArray();
    checked(report);
    statistics(report);
    json.writeEndObject();
  }

  /** A simulation does not know which of its states are distinct, so it has no such field. */
  private void counts(CheckReport report) throws IOException {
    Result result = report.result();
    Sample sample = result.sample();
    if (sample == null) {
      json.writeNumberField("distinct", result.distinct());
    } else {
      json.writeNumberField("behaviours", sample.behaviours());
      json.writeNumberField("steps", sample.steps());
    }
    json.writeNumberField("generated", result.generated());
    json.writeNumberField("depth", result.depth());
    if (sample == null) {
      json.writeArrayFieldStart("levels");
      for (long level : result.levels()) {
        json.writeNumber(level);
      }
      json.writeEndArray();
      json.writeNumberField("collisionChance", report.collisionChance());
    } else if (report.job() != null) {
      json.writeNumberField("seed", report.job().seed());
    }
  }

  private void moved(Recovery.@Nullable Moved moved) throws IOException {
    if (moved != null) {
      json.writeObjectFieldStart("moved");
      json.writeNumberField("states", moved.states());
      json.writeNumberField("ofStates", moved.ofStates());
      json.writeNumberField("bytes", moved.bytes());
      json.writeNumberField("ofBytes", moved.ofBytes());
      json.writeEndObject();
    }
  }

  private void secondSearch(Result.@Nullable Unreduced second) throws IOException {
    if (second != null) {
      json.writeObjectFieldStart("secondSearch");
      json.writeNumberField("distinct", second.distinct());
      json.writeNumberField("depth", second.depth());
      json.writeBooleanField("complete", second.isComplete());
      json.writeEndObject();
    }
  }

  private void origin(Result.@Nullable Origin origin) throws IOException {
    if (origin != null) {
      json.writeNumberField("behaviour", origin.behaviour());
      json.writeNumberField("originalLength", origin.length());
    }
  }

  private void violation(Result.Violation violation) throws IOException {
    json.writeStartObject();
    json.writeStringField("name", violation.finding().name());
    json.writeStringField("kind", violation.finding().outcome().verdict());
    error(violation.trace().problem());
    origin(violation.origin());
    trace(violation.trace());
    json.writeEndObject();
  }

  private void trace(Trace trace) throws IOException {
    json.writeArrayFieldStart("trace");
    for (Trace.Step step : trace.steps()) {
      step(step);
    }
    json.writeEndArray();
    if (trace.missing() != null) {
      json.writeStringField("traceMissing", trace.missing());
    }
    if (trace.loop() != null) {
      json.writeNumberField("loop", trace.loop());
    }
    if (trace.closing() != null) {
      json.writeFieldName("closing");
      step(trace.closing());
    }
  }

  private void step(Trace.Step step) throws IOException {
    json.writeStartObject();
    json.writeStringField("action", step.action());
    json.writeStringField("call", step.call());
    if (!step.choices().isEmpty()) {
      json.writeArrayFieldStart("choices");
      for (Trace.Term choice : step.choices()) {
        json.writeStartObject();
        json.writeStringField("name", choice.text());
        json.writeStringField("value", choice.value());
        json.writeEndObject();
      }
      json.writeEndArray();
    }
    place(step.move() == null ? null : step.move().place());
    values("state", step.state());
    if (!step.unaliased().isEmpty()) {
      values("variables", step.unaliased());
    }
    json.writeEndObject();
  }

  public void values(String name, List<Trace.Variable> variables) throws IOException {
    json.writeObjectFieldStart(name);
    for (Trace.Variable variable : variables) {
      json.writeFieldName(variable.name());
      json.writeRawValue(variable.itf());
    }
    json.writeEndObject();
  }

  private void coverage(Result result) throws IOException {
    json.writeArrayFieldStart("coverage");
    for (ActionTable.Row row : ActionTable.rows(result)) {
      json.writeStartObject();
      json.writeStringField("action", row.name());
      json.writeNumberField("steps", row.steps());
      if (result.sample() == null) {
        json.writeNumberField("states", row.states());
      }
      place(row.place());
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  public void error(@Nullable Problem problem) throws IOException {
    if (problem == null) {
      return;
    }
    json.writeObjectFieldStart("error");
    json.writeStringField("message", problem.message());
    place(problem.place());
    strings("details", problem.details());
    json.writeEndObject();
  }

  public void place(@Nullable Place place) throws IOException {
    if (place != null) {
      json.writeObjectFieldStart("place");
      json.writeStringField("file", place.file());
      json.writeNumberField("line", place.line());
      json.writeNumberField("column", place.column());
      json.writeNumberField("endLine", place.endLine());
      json.writeNumberField("endColumn", place.endColumn());
      json.writeEndObject();
    }
  }

  private void checked(CheckReport report) throws IOException {
    json.writeObjectFieldStart("checked");
    json.writeStringField("spec", report.spec().toString());
    Job job = report.job();
    if (job != null) {
      json.writeStringField("config", job.sources().configName());
      json.writeStringField("sha256", sha256(job.sources()));
      json.writeNumberField("seed", job.seed());
      List<String> files =
          job.sources().inputs().files().stream()
              .filter(file -> file.sha256() != null)
              .map(file -> file.path())
              .toList();
      if (!files.isEmpty()) {
        strings("data", files);
      }
      if (job.maxDepth() != Job.UNBOUNDED) {
        json.writeNumberField("maxDepth", job.maxDepth());
      }
    }
    Model.Description model = report.result().description();
    if (model != null) {
      json.writeStringField("model", model.digest());
      strings("constants", model.constants());
      strings("invariants", model.invariants());
      strings("properties", model.properties());
      strings("goals", model.goals());
      strings("constraints", model.constraints());
      strings("reductions", model.reductions());
      Model.Merging merging = model.merging();
      if (merging != null) {
        strings("merged", merging.merged());
        strings("notMerged", merging.kept());
      }
      if (model.serialOrder() != null) {
        json.writeStringField("order", model.serialOrder());
      }
      json.writeBooleanField("deadlock", model.checksDeadlock());
    }
    json.writeEndObject();
  }

  private void statistics(CheckReport report) throws IOException {
    json.writeObjectFieldStart("statistics");
    json.writeNumberField("seconds", report.time().toMillis() / 1000.0);
    json.writeNumberField("wireBytes", report.wireBytes());
    json.writeNumberField("diskBytes", report.peakDiskBytes());
    json.writeArrayFieldStart("workers");
    for (Result.Share share : report.result().workers()) {
      json.writeStartObject();
      if (report.result().sample() == null) {
        json.writeNumberField("distinct", share.distinct());
      }
      json.writeNumberField("peakResidentBytes", share.usage().peakResidentBytes());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  public void strings(String name, List<String> values) throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.toArray(new String[0]), 0, values.size());
  }

  /** Covers every module, the config, the overrides, the data and any Java code. */
  private static String sha256(Sources sources) {
    List<String> texts = new ArrayList<>(List.of("root " + sources.root()));
    new TreeMap<>(sources.modules()).forEach((name, text) -> texts.add(name + "\n" + text));
    texts.add("config " + sources.config());
    sources.constants().forEach(constant -> texts.add("const " + constant));
    sources.invariants().forEach(invariant -> texts.add("invariant " + invariant));
    sources.requests().goals().forEach(goal -> texts.add("reach " + goal));
    texts.addAll(sources.inputs().summary());
    new TreeMap<>(sources.javaCode().classes())
        .forEach((name, file) -> texts.add("class " + name + "\n" + file));
    String all = String.join("", texts.stream().map(text -> text.length() + ":" + text).toList());
    return HexFormat.of().formatHex(Digest.sha256(all.getBytes(UTF_8)));
  }
}
