package fathom.report.text;

import java.io.IOException;
import java.io.Writer;

/**
 * Applies {@link TextFormat#lines} to all that is written. Closing it leaves the other writer open.
 */
public final class EscapingWriter extends Writer {
  private final Writer out;

  public EscapingWriter(Writer out) {
    this.out = out;
  }

  @Override
  public void write(char[] text, int offset, int length) throws IOException {
    out.write(TextFormat.lines(new String(text, offset, length)));
  }

  @Override
  public void flush() throws IOException {
    out.flush();
  }

  @Override
  public void close() throws IOException {
    flush();
  }
}
