package fathom.storage;

import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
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
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** A store in a bucket. The SDK finds credentials, region and endpoint in its usual places. */
final class S3Store implements Store {
  private static final Pattern LOCATION = Pattern.compile("s3://([\\w.-]+)(?:/+(.*?))?/*");
  private static final int FORBIDDEN = 403;
  private static final int PRECONDITION_FAILED = 412;
  private static final int RANGE_NOT_SATISFIABLE = 416;

  private final String bucket;
  private final String prefix;

  private @Nullable S3Client client;

  /** Makes a store whose keys all start with the prefix, which is empty or ends in a slash. */
  private S3Store(String bucket, String prefix) {
    this.bucket = bucket;
    this.prefix = prefix;
  }

  static Store at(String location) {
    Matcher parts = LOCATION.matcher(location);
    if (!parts.matches()) {
      throw new IllegalArgumentException("'" + location + "' is not s3://BUCKET/PREFIX");
    }
    String directory = parts.group(2);
    return new S3Store(
        parts.group(1), directory == null || directory.isEmpty() ? "" : directory + "/");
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
    return new S3Upload(prefix + name);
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
  public List<String> list(String directory) throws IOException {
    String start = prefix + (directory.isEmpty() ? "" : directory + "/");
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

  private <T> T call(Function<S3Client, T> request) throws IOException {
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
      client = connect();
    }
    return client;
  }

  @Override
  public synchronized void close() {
    if (client != null) {
      client.close();
    }
  }

  /** Uploads a file: in one request if it is small, and otherwise in parts. */
  private final class S3Upload implements Upload {
    /** S3 wants at least this much in every part but the last. */
    private static final int LEAST_PART_BYTES = 5 << 20;

    /** S3 takes at most 10,000 parts, so they double in size after every so many. */
    private static final int PARTS_PER_SIZE = 1200;

    private final String key;
    private final List<CompletedPart> parts = new ArrayList<>();
    private byte[] buffer = new byte[0];
    private int filled;

    /** S3's id for the upload in parts, while there is one. */
    private @Nullable String id;

    S3Upload(String key) {
      this.key = key;
    }

    @Override
    public void write(ByteBuffer bytes) throws IOException {
      while (bytes.hasRemaining()) {
        int partBytes = LEAST_PART_BYTES << (parts.size() / PARTS_PER_SIZE);
        if (filled == partBytes) {
          sendPart();
        }
        int step = Math.min(bytes.remaining(), partBytes - filled);
        if (filled + step > buffer.length) {
          buffer = Arrays.copyOf(buffer, (int) Math.min(partBytes, 4L * (filled + step)));
        }
        bytes.get(buffer, filled, step);
        filled += step;
      }
    }

    private void sendPart() throws IOException {
      if (id == null) {
        id =
            call(s3 -> s3.createMultipartUpload(create -> create.bucket(bucket).key(key)))
                .uploadId();
      }
      int number = parts.size() + 1;
      UploadPartResponse sent =
          call(
              s3 ->
                  s3.uploadPart(
                      part -> part.bucket(bucket).key(key).uploadId(id).partNumber(number),
                      body()));
      parts.add(CompletedPart.builder().partNumber(number).eTag(sent.eTag()).build());
      filled = 0;
    }

    private RequestBody body() {
      return RequestBody.fromContentProvider(
          () -> new ByteArrayInputStream(buffer, 0, filled), filled, "application/octet-stream");
    }

    @Override
    public void finish() throws IOException {
      if (id == null) {
        call(s3 -> s3.putObject(put -> put.bucket(bucket).key(key), body()));
        return;
      }
      sendPart();
      call(
          s3 ->
              s3.completeMultipartUpload(
                  end ->
                      end.bucket(bucket)
                          .key(key)
                          .uploadId(id)
                          .multipartUpload(upload -> upload.parts(parts))));
      id = null;
    }

    @Override
    public void close() throws IOException {
      buffer = new byte[0];
      if (id != null) {
        call(s3 -> s3.abortMultipartUpload(end -> end.bucket(bucket).key(key).uploadId(id)));
        id = null;
      }
    }
  }
}
