package fathom.coordinator.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.regex.Matcher;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.jspecify.annotations.Nullable;

/**
 * One request and its answer. Every method blocks.
 *
 * @param path the match of the route's pattern
 */
record HttpCall(Request request, Response response, Matcher path) {
  static final String JSON = "application/json";

  String id() {
    return path.group(1);
  }

  @Nullable String header(String name) {
    return request.getHeaders().get(name);
  }

  /** A whole number from the request, or 0 if it is not given. */
  static long number(String name, @Nullable String text) throws ApiException {
    if (text != null && !text.matches("\\d{1,19}")) {
      throw new ApiException(ApiException.MALFORMED, name + " must be a whole number");
    }
    return text == null
        ? 0
        : new BigInteger(text).min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  long parameter(String name) throws ApiException {
    return number(name, query(name));
  }

  @Nullable String query(String name) throws ApiException {
    try {
      return Request.extractQueryParameters(request).getValue(name);
    } catch (RuntimeException e) {
      throw new ApiException(ApiException.MALFORMED, "the query cannot be read");
    }
  }

  InputStream input() {
    return Request.asInputStream(request);
  }

  boolean hasBody() {
    return request.getLength() > 0 || request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING);
  }

  <T> T body(Class<T> type) throws ApiException {
    String mediaType = requireNonNullElse(header("Content-Type"), "");
    if (!mediaType.toLowerCase(Locale.ROOT).startsWith(JSON)) {
      throw new ApiException(ApiException.WRONG_TYPE, "the body must be " + JSON);
    }
    try {
      if (request.getLength() <= Submission.MAX_BYTES) {
        byte[] bytes = input().readNBytes(Submission.MAX_BYTES + 1);
        if (bytes.length <= Submission.MAX_BYTES) {
          return Json.readRequest(bytes, type);
        }
      }
    } catch (IOException e) {
      throw new ApiException(ApiException.MALFORMED, String.valueOf(e.getMessage()));
    }
    throw new ApiException(ApiException.TOO_LARGE, Submission.TOO_LARGE);
  }

  void reply(int status, Object value) throws IOException {
    reply(status, JSON, Json.write(value) + "\n");
  }

  void reply(int status, String mediaType, String text) throws IOException {
    begin(status, mediaType);
    endIfUnread(response);
    Content.Sink.write(response, true, ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  /**
   * Jetty closes a connection whose request has an unread body. The header keeps the client from
   * reusing it.
   */
  static void endIfUnread(Response response) {
    if (!response.getRequest().consumeAvailable()) {
      response.getHeaders().put(HttpHeader.CONNECTION, "close");
    }
  }

  /** Starts an answer that is sent piece by piece. */
  void begin(int status, String mediaType) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, mediaType);
    response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
  }

  void send(String text) throws IOException {
    send(ByteBuffer.wrap(text.getBytes(UTF_8)));
  }

  void send(ByteBuffer bytes) throws IOException {
    Content.Sink.write(response, false, bytes);
  }
}
