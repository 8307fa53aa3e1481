package fathom.transport.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import fathom.protocol.api.ApiException;
import fathom.protocol.api.ErrorBody;
import fathom.protocol.api.Json;
import fathom.protocol.api.Submission;
import fathom.transport.tls.CertificateRole;
import fathom.transport.tls.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Makes requests to a coordinator. It uses the JDK's older HTTP client, which starts several times
 * sooner than the newer one, and can time a silent stream out.
 *
 * <p>An answer that is not a success is a {@link ApiException}, and so are wrong credentials. Any
 * other {@link IOException} means that the coordinator is out of reach, perhaps only for now.
 */
public final class ApiConnection {
  private static final int CONNECT_MILLIS = 10_000;
  private static final int MAX_ERROR_BYTES = 64 << 10;
  private static final Duration ANSWER_TIME = Duration.ofMinutes(2);

  private final URI url;
  private final @Nullable SSLSocketFactory sockets;

  /** Prepares to reach {@code http://HOST:PORT}, or with credentials {@code https://HOST:PORT}. */
  public ApiConnection(URI url, @Nullable Credentials credentials) {
    this.url = url;
    sockets =
        credentials == null
            ? null
            : credentials.trusting(CertificateRole.COORDINATOR).context().getSocketFactory();
    if (sockets != null) {
      // Or the first connection would read all the public authorities, only to ignore them.
      HttpsURLConnection.setDefaultSSLSocketFactory(sockets);
    }
  }

  public URI url() {
    return url;
  }

  /** Describes a request. Nothing is sent yet. */
  public HttpURLConnection prepare(String method, String path) throws IOException {
    var request = (HttpURLConnection) url.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
    if (request instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(sockets);
      // The handshake has checked that the peer is this cluster's coordinator, by whatever name.
      secure.setHostnameVerifier((host, session) -> true);
    }
    request.setRequestMethod(method);
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(CONNECT_MILLIS);
    request.setReadTimeout((int) ANSWER_TIME.toMillis());
    return request;
  }

  /** Sends a request, with a value as its JSON body if there is one, and returns the answer. */
  public InputStream send(HttpURLConnection request, @Nullable Object body) throws IOException {
    int status;
    try {
      if (body != null) {
        byte[] bytes = Json.write(body).getBytes(UTF_8);
        if (bytes.length > Submission.MAX_BYTES) {
          throw new ApiException(ApiException.TOO_LARGE, Submission.TOO_LARGE);
        }
        request.setRequestProperty("Content-Type", "application/json");
        request.setDoOutput(true);
        request.setFixedLengthStreamingMode(bytes.length);
        try (OutputStream out = request.getOutputStream()) {
          out.write(bytes);
        }
      }
      status = request.getResponseCode();
    } catch (IOException e) {
      throw explain(e);
    }
    if (status / 100 != 2) {
      throw refusal(request, status);
    }
    return request.getInputStream();
  }

  /** Sends a request and reads all of its answer. */
  public String fetch(HttpURLConnection request, @Nullable Object body) throws IOException {
    InputStream answer = send(request, body);
    try (answer) {
      return new String(answer.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Reads a value that the coordinator sent. */
  public <T> T parse(String text, Class<T> type) throws ApiException {
    try {
      return requireNonNull(Json.read(text, type));
    } catch (IOException | NullPointerException e) {
      throw new ApiException(ApiException.MALFORMED, notFathom());
    }
  }

  private ApiException refusal(HttpURLConnection request, int status) {
    try (InputStream body =
        requireNonNullElse(request.getErrorStream(), InputStream.nullInputStream())) {
      ErrorBody failure =
          parse(new String(body.readNBytes(MAX_ERROR_BYTES), UTF_8), ErrorBody.class);
      return new ApiException(status, requireNonNullElse(failure.error(), notFathom()));
    } catch (IOException e) {
      return new ApiException(status, notFathom());
    }
  }

  private String notFathom() {
    String hint = sockets == null ? ", or it needs https:// and --credentials" : "";
    return "what answers at " + url + " is not a coordinator of this version of Fathom" + hint;
  }

  /** Puts a fault of the connection into words for the user. */
  public IOException explain(IOException fault) {
    String reason = String.valueOf(fault.getMessage());
    if (fault instanceof ApiException) {
      return fault;
    } else if (fault.getCause() instanceof CertificateException) {
      return new ApiException(
          ApiException.FORBIDDEN, "cannot trust the coordinator at " + url + ": " + reason);
    } else if (fault instanceof SSLException && reason.matches(".*alert.*(certificate|_ca).*")) {
      return new ApiException(
          ApiException.FORBIDDEN, url + " does not take these credentials: " + reason);
    } else if (fault instanceof SSLException && reason.contains("SSL message")) {
      return new ApiException(
          ApiException.FORBIDDEN, url + " has no TLS: use http://, without credentials");
    } else if (fault instanceof UnknownHostException) {
      reason = "there is no such host";
    } else if (sockets == null && reason.matches("Unexpected end.*|Invalid Http.*")) {
      reason = "it has hung up, and may need https:// and --credentials";
    }
    return new IOException("cannot reach the cluster at " + url + ": " + reason, fault);
  }
}
