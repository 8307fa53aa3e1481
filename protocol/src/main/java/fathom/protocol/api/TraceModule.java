package fathom.protocol.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import fathom.model.Trace;
import fathom.model.encoding.PackedSteps;
import java.io.IOException;
import java.util.List;

/**
 * Keeps a large trace compressed in JSON. A trace's {@code steps} are an array of steps or, if they
 * are {@link PackedSteps}, an object with their format and their chunks.
 */
public final class TraceModule extends SimpleModule {
  private static final long serialVersionUID = 1;

  public TraceModule() {
    setMixInAnnotation(Trace.class, Annotations.class);
  }

  private record Packed(int format, List<PackedSteps.Chunk> chunks) {}

  interface Annotations {
    @JsonSerialize(using = StepsSerializer.class)
    @JsonDeserialize(using = StepsDeserializer.class)
    List<Trace.Step> steps();
  }

  static final class StepsSerializer extends JsonSerializer<List<Trace.Step>> {
    @Override
    public void serialize(List<Trace.Step> steps, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      provider.defaultSerializeValue(
          steps instanceof PackedSteps packed
              ? new Packed(PackedSteps.FORMAT, packed.chunks())
              : steps,
          out);
    }
  }

  static final class StepsDeserializer extends JsonDeserializer<List<Trace.Step>> {
    @Override
    public List<Trace.Step> deserialize(JsonParser in, DeserializationContext context)
        throws IOException {
      if (in.isExpectedStartArrayToken()) {
        return List.of(context.readValue(in, Trace.Step[].class));
      }
      Packed packed = context.readValue(in, Packed.class);
      if (packed.format() < 1 || packed.format() > PackedSteps.FORMAT) {
        throw new IOException("a trace is packed in the unknown format " + packed.format());
      }
      return new PackedSteps(packed.chunks());
    }
  }
}
