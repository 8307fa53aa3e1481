package fathom.tla.data;

import fathom.model.Outcome;
import fathom.model.encoding.Digest;
import fathom.model.input.Inputs;
import fathom.model.input.Inputs.DataFile;
import fathom.tla.value.EvalError;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** The data that came with a job. It never looks at the machine on which it runs. */
public final class PackedData implements DataSource {
  private static final int BUFFER_BYTES = 1 << 16;

  private final Inputs inputs;
  private final Map<String, DataFile> files = new HashMap<>();

  public PackedData(Inputs inputs) {
    this.inputs = inputs;
    inputs.files().forEach(file -> files.put(file.path(), file));
  }

  static DataFile pack(String path, byte[] content) {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed, BUFFER_BYTES)) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String gzip = Base64.getEncoder().encodeToString(packed.toByteArray());
    return new DataFile(path, sha256(content), gzip, null);
  }

  /** Returns what gzip holds, within the limit on data. */
  static byte[] unzip(byte[] gzip) throws IOException {
    try (var in = new GZIPInputStream(new ByteArrayInputStream(gzip), BUFFER_BYTES)) {
      byte[] content = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new IOException("it holds more than " + (MAX_BYTES >> 20) + " MiB");
      }
      return content;
    }
  }

  private static String sha256(byte[] content) {
    return HexFormat.of().formatHex(Digest.sha256(content));
  }

  @Override
  public Map<String, String> variables() {
    return inputs.variables();
  }

  @Override
  public byte @Nullable [] read(String path) {
    DataFile file = files.get(path);
    if (file == null) {
      throw new EvalError(
          Outcome.UNSUPPORTED,
          "the spec asks for %s, which is not among the job's files: name it with --data"
              .formatted(path));
    } else if (file.refusal() != null) {
      throw new EvalError(Outcome.UNSUPPORTED, file.refusal());
    } else if (file.gzip() == null) {
      return null;
    }
    try {
      byte[] content = unzip(Base64.getDecoder().decode(file.gzip()));
      if (!sha256(content).equals(file.sha256())) {
        throw new IOException("it does not have its sha256");
      }
      return content;
    } catch (IOException | IllegalArgumentException e) {
      throw EvalError.inData("the job's copy of " + path + " is damaged: " + e.getMessage());
    }
  }
}
