package fathom.storage;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** A store in a bucket. The SDK finds credentials, region and endpoint in its usual places. */
final class S3Store implements Store {
  private static final Pattern LOCATION = Pattern.compile("s3://([\\w.-]+)(?:/+(.*?))?/*");
  private static final int FORBIDDEN = 403;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final String bucket;
  private final String prefix;
  private final Supplier<S3Client> clients;
  private @Nullable S3Client client;

  /** Makes a store whose keys all start with the prefix, which is empty or ends in a slash. */
  S3Store(String bucket, String prefix, Supplier<S3Client> clients) {
    this.bucket = bucket;
    this.prefix = prefix;
    this.clients = clients;
  }

  static Store at(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + location + "' is not s3://BUCKET/PREFIX");
    }
    String folder = parts.group(2);
    return new S3Store(
        parts.group(1), folder == null || folder.isEmpty() ? "" : folder + "/", S3Store::connect);
  }

  private static S3Client connect() {
    // A server of one's own seldom has a host name for each bucket.
    boolean hasOwnEndpoint =
        System.getenv("AWS_ENDPOINT_URL") != null || System.getenv("AWS_ENDPOINT_URL_S3") != null;
    return S3Client.builder()
        .httpClientBuilder(
            UrlConnectionHttpClient.builder()
                .connectionTimeout(Duration.ofSeconds(5))
                .socketTimeout(Duration.ofSeconds(30)))
        // The socket's timeout does not cover a write to a server that has stopped reading.
        .overrideConfiguration(config -> config.apiCallAttemptTimeout(Duration.ofMinutes(5)))
        .forcePathStyle(hasOwnEndpoint)
        // Many other servers misread a checksum that trails the body, and every file has its own.
        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
        .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
        .build();
  }

  @Override
  public String location() {
    return "s3://" + bucket + "/" + prefix;
  }

  /** A conflict with a write that is still under way (409) is thrown, and so tried again. */
  @Override
  public boolean create(String name, byte[] content) throws IOException {
    return call(
        s3 -> {
          try {
            s3.putObject(
                put -> put.bucket(bucket).key(prefix + name).ifNoneMatch("*"),
                RequestBody.fromBytes(content));
            return true;
          } catch (S3Exception e) {
            if (e.statusCode() == PRECONDITION_FAILED) {
              return false;
            }
            throw e;
          }
        });
  }

  @Override
  public Upload upload(String name) {
    return new S3Upload(this, bucket, prefix + name);
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    String range = "bytes=" + offset + "-" + (offset + length - 1);
    return call(
        s3 -> {
          try {
            return checked(s3.getObject(get -> get.bucket(bucket).key(prefix + name).range(range)));
          } catch (S3Exception e) {
            if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
              return InputStream.nullInputStream();
            }
            throw e;
          }
        });
  }

  /** A connection that breaks must not look like a file that is too short. */
  private static InputStream checked(ResponseInputStream<GetObjectResponse> body) {
    return new FilterInputStream(body) {
      private long missingBytes = body.response().contentLength();

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count;
        try {
          count = super.read(into, offset, length);
        } catch (SdkException e) {
          throw new IOException(e.getMessage(), e);
        }
        if (count < 0 && missingBytes > 0) {
          throw new IOException("the connection ended " + missingBytes + " bytes too early");
        }
        missingBytes -= Math.max(0, count);
        return count;
      }
    };
  }

  @Override
  public byte[] read(String name) throws IOException {
    return call(
        s3 -> s3.getObjectAsBytes(get -> get.bucket(bucket).key(prefix + name)).asByteArray());
  }

  @Override
  public List<String> list(String folder) throws IOException {
    String start = prefix + (folder.isEmpty() ? "" : folder + "/");
    return call(
        s3 ->
            s3.listObjectsV2Paginator(list -> list.bucket(bucket).prefix(start)).contents().stream()
                .map(object -> object.key().substring(prefix.length()))
                .sorted()
                .toList());
  }

  @Override
  public void delete(List<String> names) throws IOException {
    for (String name : names) {
      call(s3 -> s3.deleteObject(delete -> delete.bucket(bucket).key(prefix + name)));
    }
  }

  <T> T call(Function<S3Client, T> request) throws IOException {
    try {
      return request.apply(client());
    } catch (NoSuchKeyException e) {
      throw new NoSuchFileException(location(), null, "a file is missing");
    } catch (SdkException | UncheckedIOException e) {
      // That is also the answer for an object that has been moved to an archive.
      if (e instanceof S3Exception refused && refused.statusCode() == FORBIDDEN) {
        throw new AccessDeniedException(null, null, e.getMessage());
      }
      throw new IOException(e.getMessage(), e);
    }
  }

  private synchronized S3Client client() {
    if (client == null) {
      client = clients.get();
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }
}
