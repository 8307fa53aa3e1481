package fathom.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.security.cert.CertPathBuilderException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Makes requests to one bucket, and throws what a {@link Store} does when they fail. */
final class S3Bucket implements AutoCloseable {
  private static final String CA_ADVICE =
      "; if the server has a private authority, set AWS_CA_BUNDLE to its certificate's file";

  private final String name;
  private final S3Credentials credentials = new S3Credentials();
  private @Nullable S3Client client;

  S3Bucket(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  /** Tells it from a bucket of the same name on another server. */
  String identity() throws IOException {
    return call(s3 -> s3.serviceClientConfiguration().endpointOverride())
            .map(URI::toString)
            .orElse("")
        + "/"
        + name;
  }

  <T> T call(Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client());
    } catch (NoSuchKeyException e) {
      throw new NoSuchFileException("s3://" + name, null, "a file is missing");
    } catch (SdkException | UncheckedIOException e) {
      // That is also the answer for an object that has been moved to an archive.
      if (e instanceof S3Exception refused
          && refused.statusCode() == HttpURLConnection.HTTP_FORBIDDEN) {
        throw new AccessDeniedException(null, null, e.getMessage());
      }
      throw new IOException(e.getMessage() + (isUntrusted(e) ? CA_ADVICE : ""), e);
    }
  }

  private static boolean isUntrusted(@Nullable Throwable fault) {
    return fault != null
        && (fault instanceof CertPathBuilderException || isUntrusted(fault.getCause()));
  }

  /** The HTTP status behind a failure of {@link #call}; 0 if it has none, or a class of its own. */
  static int statusOf(IOException failure) {
    return failure.getCause() instanceof S3Exception answer ? answer.statusCode() : 0;
  }

  private synchronized S3Client client() throws IOException {
    if (client == null) {
      client = S3Settings.find().connect(credentials);
    }
    return client;
  }

  @Override
  public synchronized void close() {
    try (credentials) {
      if (client != null) {
        client.close();
      }
    }
  }
}
