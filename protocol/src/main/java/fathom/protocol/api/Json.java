package fathom.protocol.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and writes the API's bodies and the coordinator's records. */
public final class Json {
  /** A value in a trace may be longer and deeper than Jackson's usual limits. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(Integer.MAX_VALUE).build())
          .build();

  /** A list or a map that is left out is empty, and none holds a null. */
  private static final JsonSetter.Value NO_NULLS =
      JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.FAIL);

  private static final JsonMapper MAPPER =
      JsonMapper.builder(FACTORY)
          .addModule(new TraceModule())
          .addModule(new AddedFieldsModule())
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .withConfigOverride(List.class, override -> override.setSetterInfo(NO_NULLS))
          .withConfigOverride(Map.class, override -> override.setSetterInfo(NO_NULLS))
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .build();

  private Json() {}

  /** Does now what the first reading of a type would otherwise have to. */
  public static void prepare(Class<?> type) {
    MAPPER.readerFor(type);
  }

  /** The value on one line. */
  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The value as it is shown to a user. */
  public static String pretty(Object value) {
    return MAPPER.valueToTree(value).toPrettyString() + "\n";
  }

  /** Reads what Fathom wrote. Fields that a later version has added are passed over. */
  public static <T> T read(String text, Class<T> type) throws IOException {
    return MAPPER.readValue(text, type);
  }

  public static boolean has(String object, String field) throws IOException {
    return read(object, ObjectNode.class).has(field);
  }

  /** An object with one field set, or taken out if the value is null. */
  public static String with(String object, String field, @Nullable Object value)
      throws IOException {
    ObjectNode tree = read(object, ObjectNode.class);
    if (value == null) {
      tree.remove(field);
    } else {
      tree.set(field, MAPPER.valueToTree(value));
    }
    return pretty(tree);
  }

  /**
   * Reads what a user wrote. An unknown field is refused, since it may ask for a rule that would
   * then go unchecked.
   *
   * @throws IOException with the cause and the place, in words for that user
   */
  public static <T> T readRequest(byte[] bytes, Class<T> type) throws IOException {
    try {
      T value =
          MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .readValue(bytes);
      if (value == null) {
        throw new IOException("the body must be a JSON object");
      }
      return value;
    } catch (ValueInstantiationException e) {
      throw new IOException(requireNonNullElse(e.getCause(), e).getMessage(), e);
    } catch (UnrecognizedPropertyException e) {
      throw new IOException("there is no field '" + e.getPropertyName() + "'", e);
    } catch (JsonMappingException e) {
      throw new IOException(
          e.getPath().isEmpty()
              ? "the body must be one JSON object"
              : "the field '" + e.getPath().get(0).getFieldName() + "' has a wrong value",
          e);
    } catch (JsonProcessingException e) {
      throw new IOException("the body is not JSON: " + e.getOriginalMessage(), e);
    }
  }
}
