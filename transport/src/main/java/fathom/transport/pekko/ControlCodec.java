package fathom.transport.pekko;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.json.JsonMapper;
import fathom.protocol.api.TraceModule;
import fathom.protocol.control.Command;
import fathom.protocol.control.Report;
import fathom.protocol.liveness.CycleTask;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns commands and reports into JSON and back. Only their own records can be named in it. */
public final class ControlCodec {
  /** Half of Pekko's frame, which leaves ample room for its envelope. */
  private static final int PART_BYTES = 128 << 10;

  private final JsonMapper mapper;

  public ControlCodec() {
    // A module's text, or a value in a trace, may be longer than Jackson's usual limit.
    var limits = StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
    mapper =
        JsonMapper.builder(JsonFactory.builder().streamReadConstraints(limits).build())
            .addModule(new TraceModule())
            .addMixIn(Command.class, Tagged.class)
            .addMixIn(Report.class, Tagged.class)
            .addMixIn(CycleTask.class, Tagged.class)
            .registerSubtypes(CycleTask.class.getPermittedSubclasses())
            .registerSubtypes(Command.class.getPermittedSubclasses())
            .registerSubtypes(Report.class.getPermittedSubclasses())
            .build();
  }

  /** Encodes a command or a report, of any size, for a {@link MessageAssembler} to put together. */
  public List<ControlMessage.Part> encode(String worker, long sequence, Object value) {
    byte[] bytes;
    try {
      bytes = mapper.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    int count = (bytes.length - 1) / PART_BYTES + 1;
    List<ControlMessage.Part> parts = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      int from = index * PART_BYTES;
      int to = from + Math.min(PART_BYTES, bytes.length - from);
      parts.add(
          new ControlMessage.Part(
              worker, sequence, index, count, Arrays.copyOfRange(bytes, from, to)));
    }
    return parts;
  }

  public <T> T decode(byte[] bytes, Class<T> type) {
    try {
      return mapper.readValue(bytes, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  private interface Tagged {}
}
