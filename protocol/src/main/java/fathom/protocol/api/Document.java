package fathom.protocol.api;

import java.util.Locale;

/** What is kept of a job at rest. Each is made once, so it outlasts changes to Fathom's records. */
public enum Document {
  /** The result file. */
  RESULT("result.json"),

  /** What {@code check} prints at its end. */
  SUMMARY("summary.txt"),

  /** What the spec printed. */
  OUTPUT("output.txt"),

  /** All that the result was made from, which only the same version of Fathom can read. */
  ACCOUNT("account.json");

  private final String file;

  Document(String file) {
    this.file = file;
  }

  public String file() {
    return file;
  }

  /** The last word of its route. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String mediaType() {
    return file.endsWith(".json") ? "application/json" : "text/plain;charset=utf-8";
  }
}
