package fathom.coordinator.recovery.journal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import fathom.protocol.api.AddedFieldsModule;
import fathom.protocol.api.TraceModule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** An entry as a file: JSON in gzip, whose checksum covers all of the text. */
final class EntryCodec {
  // A module's text, or a value in a trace, may be longer than Jackson's usual limit.
  private static final JsonMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .addModule(new TraceModule())
          .addModule(new AddedFieldsModule())
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private EntryCodec() {}

  /** What is read first, since the rest may have another shape. */
  private record Header(int format) {}

  static byte[] encode(JournalEntry entry) throws IOException {
    var bytes = new ByteArrayOutputStream();
    MAPPER.writeValue(new GZIPOutputStream(bytes), entry);
    return bytes.toByteArray();
  }

  /**
   * Returns null if the file is damaged.
   *
   * @throws Refusal if it is whole, but not in a format that this version reads
   */
  static @Nullable JournalEntry decode(byte[] file, String name) {
    try (InputStream in = unzip(file)) {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException damaged) {
      return null;
    }
    try {
      Header header = MAPPER.readValue(unzip(file), Header.class);
      int format = header == null ? 0 : header.format();
      if (format != JournalEntry.FORMAT) {
        throw new ResumeRefusedException(
            "%s has format %d, and this version of Fathom reads format %d"
                .formatted(name, format, JournalEntry.FORMAT));
      }
      JournalEntry entry = MAPPER.readValue(unzip(file), JournalEntry.class);
      if (EntryValidator.accepts(entry)) {
        return entry;
      }
    } catch (IOException malformed) {
      // It is refused below.
    }
    throw new ResumeRefusedException(name + " is not an entry of Fathom's checkpoint log");
  }

  /** The text can be a thousand times larger than the file, so it is never held whole. */
  private static InputStream unzip(byte[] file) throws IOException {
    return new GZIPInputStream(new ByteArrayInputStream(file));
  }
}
