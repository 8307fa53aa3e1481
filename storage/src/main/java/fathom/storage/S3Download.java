package fathom.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/**
 * A stretch of an object. The SDK repeats a request only until the answer begins, so when the
 * connection breaks after that, this asks for the rest.
 */
final class S3Download extends InputStream {
  private static final int RANGE_NOT_SATISFIABLE = 416;
  private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-(\\d{1,18})/.+");

  /** It gives up after so many answers in a row that brought no byte. */
  private static final int MOST_EMPTY_ANSWERS = 5;

  private final S3Bucket bucket;
  private final String key;
  private volatile InputStream body = nullInputStream();
  private volatile boolean isClosed;
  private long position;

  /** Where the stretch ends or, once the server has said that it is shorter, the object. */
  private long end;

  /** Whether the server has said how much it will send. */
  private boolean isEndKnown;

  /** What tells this object from a later one of the same name; null before the first answer. */
  private @Nullable String tag;

  /** Sends the first request, so that a missing object is reported here. */
  S3Download(S3Bucket bucket, String key, long offset, long length) throws IOException {
    this.bucket = bucket;
    this.key = key;
    position = offset;
    end = offset + Math.min(length, Long.MAX_VALUE - offset);
    try {
      if (position < end) {
        request();
      }
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException("s3://" + bucket.name() + "/" + key, null, "it is missing");
    } catch (IOException e) {
      if (S3Bucket.statusOf(e) != RANGE_NOT_SATISFIABLE) {
        throw e;
      }
      end = position;
    }
  }

  private void request() throws IOException {
    String range = "bytes=" + position + "-" + (end == Long.MAX_VALUE ? "" : end - 1);
    ResponseInputStream<GetObjectResponse> answer =
        bucket.call(s3 -> s3.getObject(get -> get.bucket(bucket.name()).key(key).range(range)));
    body = answer;
    try {
      check(answer.response());
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  private void check(GetObjectResponse answer) throws IOException {
    String answeredTag = Objects.requireNonNullElse(answer.eTag(), "");
    if (tag != null && !tag.equals(answeredTag)) {
      throw new IOException(key + " was replaced while it was being read");
    }
    tag = answeredTag;
    // HTTP lets a server ignore the range, and send the whole object.
    Matcher sent = CONTENT_RANGE.matcher(String.valueOf(answer.contentRange()));
    if (position != (sent.matches() ? Long.parseLong(sent.group(1)) : 0)) {
      throw new IOException("the server does not honour 'Range' for " + key);
    }
    if (sent.matches() || answer.contentLength() != null) {
      long sentEnd = sent.matches() ? Long.parseLong(sent.group(2)) + 1 : answer.contentLength();
      end = Math.min(end, sentEnd);
      isEndKnown = true;
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, into.length);
    if (length == 0) {
      return 0;
    }
    for (int emptyAnswers = 0; position < end; emptyAnswers++) {
      try {
        return readBody(into, offset, (int) Math.min(length, end - position));
      } catch (IOException cut) {
        if (isClosed || emptyAnswers == MOST_EMPTY_ANSWERS) {
          throw cut;
        }
      }
      closeBody();
      pause(emptyAnswers);
      request();
    }
    return -1;
  }

  private int readBody(byte[] into, int offset, int length) throws IOException {
    int count;
    try {
      count = body.read(into, offset, length);
    } catch (SdkException | UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
    // A connection that breaks must not look like a file that is too short.
    if (count < 0 && isEndKnown) {
      throw new IOException("the connection ended " + (end - position) + " bytes too early");
    }
    position += Math.max(0, count);
    return count;
  }

  /** The first new request goes at once, since one broken connection says little of the next. */
  private static void pause(int emptyAnswers) throws InterruptedIOException {
    try {
      Thread.sleep(25L * emptyAnswers * emptyAnswers);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the download was interrupted");
    }
  }

  private void closeBody() {
    try {
      body.close();
    } catch (IOException | SdkException | UncheckedIOException broken) {
      // Then the connection is not used again, and nothing else is lost.
    }
  }

  @Override
  public void close() {
    isClosed = true;
    closeBody();
  }
}
