package fathom.report.export;

import fathom.report.text.TextFormat;

/** Builds markup. Text gets into it only through this class, and so stays text. */
final class Html {
  private final StringBuilder out = new StringBuilder();

  /**
   * Adds an element around whatever the body adds.
   *
   * @param tag the name, and perhaps attributes; it holds nothing from a spec
   */
  Html element(String tag, Runnable body) {
    out.append('<').append(tag).append('>');
    body.run();
    out.append("</").append(tag.split(" ", 2)[0]).append('>');
    return this;
  }

  Html element(String tag, String text) {
    return element(tag, () -> text(text));
  }

  Html text(String text) {
    out.append(
        TextFormat.lines(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    return this;
  }

  /** Adds markup of Fathom's own. */
  Html markup(String markup) {
    out.append(markup);
    return this;
  }

  @Override
  public String toString() {
    return out.toString();
  }
}
