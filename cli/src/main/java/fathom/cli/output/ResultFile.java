package fathom.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where {@code --json} points. */
public final class ResultFile {
  /** The name that stands for standard output. */
  public static final String STANDARD_OUTPUT = "-";

  private final String name;
  private final OutputStream out;

  private ResultFile(String name, OutputStream out) {
    this.name = name;
    this.out = out;
  }

  /**
   * Opens and empties the file before the search. So a bad path costs no time, and a run that is
   * killed leaves no older verdict in its place.
   */
  public static ResultFile open(String name) throws IOException {
    if (name.equals(STANDARD_OUTPUT)) {
      return new ResultFile(name, new FileOutputStream(FileDescriptor.out));
    }
    try {
      return new ResultFile(name, Files.newOutputStream(Path.of(name)));
    } catch (IOException e) {
      throw cannotWrite(name, e);
    }
  }

  public void write(Account account) throws IOException {
    write(ResultJson.render(account));
  }

  public void write(String json) throws IOException {
    try (out) {
      out.write(Text.lines(json).getBytes(UTF_8));
    } catch (IOException e) {
      throw cannotWrite(name, e);
    }
  }

  private static IOException cannotWrite(String name, IOException cause) {
    return new IOException(
        "cannot write the result file " + name + ": " + Text.reason(cause), cause);
  }
}
