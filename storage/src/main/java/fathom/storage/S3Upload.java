package fathom.storage;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.UploadPartResponse;

/** Uploads a file: in one request if it is small, and otherwise in parts. */
final class S3Upload implements Store.Upload {
  /** S3 wants at least this much in every part but the last. */
  private static final int LEAST_PART_BYTES = 5 << 20;

  /** S3 takes at most 10,000 parts, so they double in size after every so many. */
  private static final int PARTS_PER_SIZE = 1200;

  private final S3Bucket bucket;
  private final String key;
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int filled;

  /** S3's id for the upload in parts, while there is one. */
  private @Nullable String id;

  S3Upload(S3Bucket bucket, String key) {
    this.bucket = bucket;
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
          bucket
              .call(s3 -> s3.createMultipartUpload(create -> create.bucket(bucket.name()).key(key)))
              .uploadId();
    }
    int number = parts.size() + 1;
    UploadPartResponse sent =
        bucket.call(
            s3 ->
                s3.uploadPart(
                    part -> part.bucket(bucket.name()).key(key).uploadId(id).partNumber(number),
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
      bucket.call(s3 -> s3.putObject(put -> put.bucket(bucket.name()).key(key), body()));
      return;
    }
    sendPart();
    bucket.call(
        s3 ->
            s3.completeMultipartUpload(
                end ->
                    end.bucket(bucket.name())
                        .key(key)
                        .uploadId(id)
                        .multipartUpload(upload -> upload.parts(parts))));
    id = null;
  }

  @Override
  public void close() throws IOException {
    buffer = new byte[0];
    if (id != null) {
      bucket.call(
          s3 -> s3.abortMultipartUpload(end -> end.bucket(bucket.name()).key(key).uploadId(id)));
      id = null;
    }
  }
}
