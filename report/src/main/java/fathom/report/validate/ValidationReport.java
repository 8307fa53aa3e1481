package fathom.report.validate;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import fathom.model.Finding;
import fathom.model.LogResult;
import fathom.model.LogResult.Status;
import fathom.model.Trace;
import fathom.report.Version;
import fathom.report.json.ResultJson;
import fathom.report.suite.JunitXml;
import fathom.report.text.Table;
import fathom.report.text.TextFormat;
import fathom.report.text.TraceView;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The results of {@code fathom validate}, in the order in which the logs were named. */
public record ValidationReport(String spec, List<ValidatedLog> logs) {
  /** Raised only if a field of the JSON changes its meaning, not when one is added. */
  private static final int FORMAT = 1;

  private static final int REJECTED_EXIT_CODE = 1;
  private static final int MAX_REASON_CHARS = 120;

  /** Returns 0 if every log is accepted, 1 if one is rejected, and otherwise the first fault's. */
  public int exitCode() {
    if (count(Status.REJECTED) > 0) {
      return REJECTED_EXIT_CODE;
    }
    return logs.stream()
        .filter(log -> !log.isAccepted())
        .map(log -> log.result().finding())
        .mapToInt(finding -> finding == null ? REJECTED_EXIT_CODE : finding.outcome().exitCode())
        .findFirst()
        .orElse(0);
  }

  private long count(Status status) {
    return logs.stream().filter(log -> log.result().status() == status).count();
  }

  /** Returns each log that is not accepted in full, then one table, and the count. */
  public String text(boolean showsAll) {
    var out = new StringBuilder();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Log", "Result", "Line", "States", "Time", ""));
    for (ValidatedLog log : logs) {
      LogResult result = log.result();
      if (!log.isAccepted()) {
        out.append(RejectionView.render(log, showsAll)).append('\n');
      }
      rows.add(
          List.of(
              log.file(),
              word(result.status()),
              result.line() == null ? "" : Integer.toString(result.line().number()),
              TextFormat.count(result.states()),
              TextFormat.time(log.time()),
              RejectionView.shorten(TextFormat.line(log.reason()), MAX_REASON_CHARS)));
    }
    out.append(Table.render(rows, "llrrrl")).append('\n');
    out.append(TextFormat.count(logs.size(), "log")).append(": ");
    out.append(count(Status.ACCEPTED)).append(" accepted");
    for (Status status : List.of(Status.REJECTED, Status.FAILED)) {
      out.append(count(status) == 0 ? "" : ", " + count(status) + " " + word(status));
    }
    return out.append(".\n").toString();
  }

  private static String word(Status status) {
    return status.name().toLowerCase(Locale.ROOT);
  }

  public String junit() throws IOException {
    return JunitXml.render(spec, logs.stream().map(ValidationReport::testCase).toList());
  }

  private static JunitXml.TestCase testCase(ValidatedLog log) {
    LogResult.Line line = log.result().line();
    JunitXml.Status status =
        switch (log.result().status()) {
          case ACCEPTED -> JunitXml.Status.PASSED;
          case REJECTED -> JunitXml.Status.FAILURE;
          case FAILED -> JunitXml.Status.ERROR;
        };
    return new JunitXml.TestCase(
        log.file(),
        log.time(),
        status,
        (line == null ? "" : "line " + line.number() + ": ") + log.reason(),
        log.isAccepted() ? "" : RejectionView.render(log, false));
  }

  public String json() throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      json.writeNumberField("format", FORMAT);
      json.writeStringField("version", Version.number());
      json.writeStringField("spec", spec);
      json.writeArrayFieldStart("logs");
      for (ValidatedLog log : logs) {
        write(log, json);
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    return text + "\n";
  }

  private static void write(ValidatedLog log, JsonGenerator json) throws IOException {
    LogResult result = log.result();
    var shared = new ResultJson(json);
    json.writeStartObject();
    json.writeStringField("file", log.file());
    json.writeBooleanField("accepted", log.isAccepted());
    json.writeStringField("result", word(result.status()));
    if (result.line() != null) {
      json.writeNumberField("line", result.line().number());
      json.writeStringField("text", result.line().text());
    }
    if (!log.isAccepted()) {
      json.writeStringField("reason", log.reason());
    }
    Finding finding = result.finding();
    if (finding != null && finding.outcome().breaksARule()) {
      json.writeStringField("rule", finding.name());
    }
    shared.error(result.problem());
    if (result.mismatch() != null) {
      shared.values("state", result.mismatch().state());
      json.writeArrayFieldStart("candidates");
      for (LogResult.Candidate candidate : result.mismatch().candidates()) {
        write(candidate, json);
      }
      json.writeEndArray();
    }
    json.writeNumberField("distinct", result.states());
    json.writeNumberField("seconds", log.time().toMillis() / 1000.0);
    json.writeEndObject();
  }

  private static void write(LogResult.Candidate candidate, JsonGenerator json) throws IOException {
    var shared = new ResultJson(json);
    json.writeStartObject();
    shared.strings("definitions", candidate.definitions());
    json.writeStringField("conjunct", candidate.conjunct());
    shared.place(candidate.place());
    List<String> reasons = new ArrayList<>();
    for (Trace.Reason reason : candidate.reasons()) {
      reasons.add(TraceView.describe(reason));
      if (!reason.formula().isEmpty()) {
        reason.values().forEach(term -> reasons.add("where " + TraceView.describe(term)));
      }
    }
    if (candidate.error() != null) {
      reasons.add(candidate.error());
    }
    shared.strings("reasons", reasons);
    json.writeEndObject();
  }
}
