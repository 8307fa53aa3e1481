package fathom.worker.checkpoint.files;

import fathom.protocol.checkpoint.Extent;
import fathom.protocol.checkpoint.SectionPart;
import fathom.worker.checkpoint.files.Download.Piece;
import fathom.worker.resource.WorkerFault;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Downloads the extents that one thread is about to read. It cuts them into pieces, in the order in
 * which those will be needed, and asks for half a window of them at a time. Pieces that are
 * neighbours in a file share a request, so many small extents take few.
 */
public final class ReadAhead implements AutoCloseable {
  private static final int PIECE_BYTES = 256 << 10;
  private static final int MOST_GAP_BYTES = 64 << 10;

  /** A request is at most this part of the window, so that several are in flight. */
  private static final int REQUESTS_PER_WINDOW = 16;

  private static final Comparator<Piece> BY_PLACE =
      Comparator.<Piece, String>comparing(piece -> piece.extent.file())
          .thenComparingLong(piece -> piece.offset);

  private final Downloads downloads;
  private final Iterator<List<Extent>> groups;

  /** The extents of the current group that are not yet cut to their ends. */
  private final List<Cursor> uncut = new ArrayList<>();

  private final Map<Extent, Queue<Requested>> requested = new HashMap<>();

  /** Arrays are used again, since they live long enough to reach the old generation. */
  private final Queue<byte[]> free = new ArrayDeque<>();

  private long heldBytes;

  private record Requested(Piece piece, FutureTask<Download> download) {}

  private static final class Cursor {
    final Extent extent;
    long cutBytes;

    Cursor(Extent extent) {
      this.extent = extent;
    }

    double progress() {
      return (double) cutBytes / (double) extent.bytes();
    }
  }

  /** Prepares to read one group after another. The extents of a group are read side by side. */
  public ReadAhead(Downloads downloads, List<List<Extent>> groups) {
    this.downloads = downloads;
    this.groups = groups.iterator();
  }

  /** Prepares to read one extent after another. */
  public static ReadAhead of(Downloads downloads, Stream<Extent> extents) {
    return new ReadAhead(downloads, extents.map(List::of).toList());
  }

  /** Prepares to read the first extent of each part, unless it is one of those that are kept. */
  public static ReadAhead ofMissing(
      Downloads downloads, List<SectionPart> parts, Set<Extent> kept) {
    return of(
        downloads,
        parts.stream().map(SectionPart::firstExtent).filter(extent -> !kept.contains(extent)));
  }

  CheckpointFiles files() {
    return downloads.files();
  }

  /** Waits for an extent's next piece, which the caller then gives back with {@link #release}. */
  Piece take(Extent extent) {
    boolean hasMore = true;
    while (hasMore
        && (heldBytes <= downloads.windowBytes() / 2 || !requested.containsKey(extent))) {
      hasMore = requestMore();
    }
    Queue<Requested> queue = requested.get(extent);
    if (queue == null) {
      throw new IllegalStateException(extent + " is read, but was not asked for");
    }
    Requested next = queue.remove();
    if (queue.isEmpty()) {
      requested.remove(extent);
    }
    await(next.download(), extent);
    return next.piece();
  }

  void release(Piece piece) {
    heldBytes -= piece.length;
    if (piece.bytes.length == PIECE_BYTES) {
      free.add(piece.bytes);
    }
  }

  private void await(FutureTask<Download> download, Extent extent) {
    try {
      // This does nothing if another thread has begun.
      download.run();
      download.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failed) {
        throw files().readFault(extent, failed);
      } else if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WorkerFault("interrupted while reading " + extent.file());
    }
  }

  /** Asks for the next half of a window, and says whether anything was left to ask for. */
  private boolean requestMore() {
    List<Piece> pieces = new ArrayList<>();
    long fullBytes = heldBytes + downloads.windowBytes() / 2;
    for (Piece piece; heldBytes < fullBytes && (piece = cut()) != null; ) {
      pieces.add(piece);
      heldBytes += piece.length;
    }
    Map<Piece, Download> downloadOf = new HashMap<>();
    long mostBytes = downloads.windowBytes() / REQUESTS_PER_WINDOW;
    Download open = null;
    for (Piece piece : pieces.stream().sorted(BY_PLACE).toList()) {
      if (open == null || !open.extend(piece, MOST_GAP_BYTES, mostBytes)) {
        open = new Download(piece);
      }
      downloadOf.put(piece, open);
    }
    // They are started in the order in which they are needed.
    Map<Download, FutureTask<Download>> started = new HashMap<>();
    for (Piece piece : pieces) {
      FutureTask<Download> task = started.computeIfAbsent(downloadOf.get(piece), downloads::start);
      requested
          .computeIfAbsent(piece.extent, key -> new ArrayDeque<>())
          .add(new Requested(piece, task));
    }
    return !pieces.isEmpty();
  }

  /** Cuts a piece off the extent that is furthest behind in its group; null after the last. */
  private @Nullable Piece cut() {
    while (uncut.isEmpty() && groups.hasNext()) {
      groups.next().stream()
          .filter(extent -> extent.bytes() > 0)
          .map(Cursor::new)
          .forEach(uncut::add);
    }
    if (uncut.isEmpty()) {
      return null;
    }
    Cursor cursor = Collections.min(uncut, Comparator.comparingDouble(Cursor::progress));
    Extent extent = cursor.extent;
    int length = (int) Math.min(PIECE_BYTES, extent.bytes() - cursor.cutBytes);
    byte[] bytes = length == PIECE_BYTES && !free.isEmpty() ? free.remove() : new byte[length];
    var piece = new Piece(extent, extent.offset() + cursor.cutBytes, length, bytes);
    cursor.cutBytes += length;
    if (cursor.cutBytes == extent.bytes()) {
      uncut.remove(cursor);
    }
    return piece;
  }

  /** Calls off the downloads that have not begun. */
  @Override
  public void close() {
    requested.values().forEach(queue -> queue.forEach(next -> next.download().cancel(false)));
  }
}
