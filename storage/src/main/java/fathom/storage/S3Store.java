package fathom.storage;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.AccessDeniedException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.Delete;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;

/** A store in a bucket. */
final class S3Store implements Store {
  private static final Pattern LOCATION = Pattern.compile("s3://([\\w.-]+)(?:/+(.*?))?/*");
  private static final int KEYS_PER_DELETE = 1000;

  /** How servers that delete only one object at a time answer a request for several. */
  private static final Set<Integer> NO_BATCHES =
      Set.of(
          HttpURLConnection.HTTP_BAD_REQUEST,
          HttpURLConnection.HTTP_BAD_METHOD,
          HttpURLConnection.HTTP_NOT_IMPLEMENTED);

  /** The buckets, each with its server, that this process has seen refuse a name that is taken. */
  private static final Set<String> FENCED = ConcurrentHashMap.newKeySet();

  private final S3Bucket bucket;
  private final String prefix;

  /** Makes a store whose keys all start with the prefix, which is empty or ends in a slash. */
  private S3Store(String bucket, String prefix) {
    this.bucket = new S3Bucket(bucket);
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

  @Override
  public String location() {
    return "s3://" + bucket.name() + "/" + prefix;
  }

  /** A server that does not know the condition may just ignore it, so only a trial can tell. */
  @Override
  public synchronized void requireFencing() throws IOException {
    String identity = bucket.identity();
    if (FENCED.contains(identity)) {
      return;
    }
    String probe = "probe-" + UUID.randomUUID();
    // This write is refused too if the SDK has had to send it twice.
    putIfAbsent(probe, new byte[] {1});
    boolean isReplaced;
    try {
      isReplaced = putIfAbsent(probe, new byte[] {2});
    } finally {
      discard(probe);
    }
    if (isReplaced) {
      throw new UnfencedStoreException("it let a second write replace a file");
    }
    FENCED.add(identity);
  }

  private void discard(String probe) {
    try {
      delete(List.of(probe));
    } catch (IOException leftOver) {
      // Nothing reads it, and it has one byte.
    }
  }

  @Override
  public boolean create(String name, byte[] content) throws IOException {
    requireFencing();
    return putIfAbsent(name, content);
  }

  /** A conflict with a write that is still under way (409) is thrown, and so tried again. */
  private boolean putIfAbsent(String name, byte[] content) throws IOException {
    try {
      bucket.call(
          s3 ->
              s3.putObject(
                  put -> put.bucket(bucket.name()).key(prefix + name).ifNoneMatch("*"),
                  RequestBody.fromBytes(content)));
      return true;
    } catch (IOException e) {
      return switch (S3Bucket.statusOf(e)) {
        case HttpURLConnection.HTTP_PRECON_FAILED -> false;
        case HttpURLConnection.HTTP_NOT_IMPLEMENTED ->
            throw new UnfencedStoreException("it answers 501 Not Implemented");
        default -> throw e;
      };
    }
  }

  @Override
  public Upload upload(String name) {
    return new S3Upload(bucket, prefix + name);
  }

  @Override
  public InputStream read(String name, long offset, long length) throws IOException {
    return new S3Download(bucket, prefix + name, offset, length);
  }

  @Override
  public List<String> list(String directory) throws IOException {
    String start = prefix + (directory.isEmpty() ? "" : directory + "/");
    return bucket.call(
        s3 ->
            s3
                .listObjectsV2Paginator(list -> list.bucket(bucket.name()).prefix(start))
                .contents()
                .stream()
                .map(object -> object.key().substring(prefix.length()))
                .sorted()
                .toList());
  }

  @Override
  public void delete(List<String> names) throws IOException {
    for (int from = 0; from < names.size(); from += KEYS_PER_DELETE) {
      List<String> batch = names.subList(from, Math.min(names.size(), from + KEYS_PER_DELETE));
      if (batch.size() == 1 || !deleteTogether(batch)) {
        for (String name : batch) {
          bucket.call(s3 -> s3.deleteObject(one -> one.bucket(bucket.name()).key(prefix + name)));
        }
      }
    }
  }

  /** Returns false if the server takes no such request. */
  private boolean deleteTogether(List<String> names) throws IOException {
    List<ObjectIdentifier> objects =
        names.stream().map(name -> ObjectIdentifier.builder().key(prefix + name).build()).toList();
    Delete all = Delete.builder().objects(objects).quiet(true).build();
    List<S3Error> errors;
    try {
      errors =
          bucket
              .call(s3 -> s3.deleteObjects(many -> many.bucket(bucket.name()).delete(all)))
              .errors();
    } catch (IOException e) {
      if (NO_BATCHES.contains(S3Bucket.statusOf(e))) {
        return false;
      }
      throw e;
    }
    // The request as a whole succeeds even if no object could be deleted.
    for (S3Error error : errors) {
      String reason = "cannot delete " + error.key() + ": " + error.message();
      if ("AccessDenied".equals(error.code())) {
        throw new AccessDeniedException(null, null, reason);
      } else if (!"NoSuchKey".equals(error.code())) {
        throw new IOException(reason);
      }
    }
    return true;
  }

  @Override
  public void close() {
    bucket.close();
  }
}
