package fathom.worker.checkpoint.files;

import fathom.protocol.checkpoint.Extent;
import fathom.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/** One request to the store, for pieces of extents that lie close together in one file. */
final class Download {
  /** It gives up after so many tries in a row that brought no byte. */
  private static final int MOST_TRIES = 4;

  private final List<Piece> pieces = new ArrayList<>();

  /** The first piece that is not full. */
  private int next;

  /** A stretch of an extent, and the array that it is read into. */
  static final class Piece {
    final Extent extent;
    final long offset;
    final int length;
    final byte[] bytes;

    /** Less than the length, after the download, if the file ends too early. */
    int filled;

    Piece(Extent extent, long offset, int length, byte[] bytes) {
      this.extent = extent;
      this.offset = offset;
      this.length = length;
      this.bytes = bytes;
    }
  }

  Download(Piece first) {
    pieces.add(first);
  }

  /** Takes in a later piece of the file, unless it is too far away. Says whether it did. */
  boolean extend(Piece piece, long mostGapBytes, long mostBytes) {
    boolean fits =
        piece.extent.file().equals(file())
            && piece.offset >= end()
            && piece.offset - end() <= mostGapBytes
            && piece.offset + piece.length - pieces.get(0).offset <= mostBytes;
    return fits && pieces.add(piece);
  }

  /** How much it asks for, with the gaps. */
  long bytes() {
    return end() - pieces.get(0).offset;
  }

  private String file() {
    return pieces.get(0).extent.file();
  }

  private long end() {
    Piece last = pieces.get(pieces.size() - 1);
    return last.offset + last.length;
  }

  /** The first byte that is still needed. */
  private long position() {
    return next == pieces.size() ? end() : pieces.get(next).offset + pieces.get(next).filled;
  }

  /** Fills the pieces. If the connection breaks, it asks for the rest. */
  void fetch(Store store) throws IOException {
    for (int tries = 1; next < pieces.size(); tries++) {
      long from = position();
      try (InputStream in = store.read(file(), from, end() - from)) {
        read(in, from);
        return;
      } catch (IOException e) {
        tries = position() > from ? 0 : tries;
        if (tries == MOST_TRIES || e instanceof NoSuchFileException) {
          throw e;
        }
      }
    }
  }

  private void read(InputStream in, long from) throws IOException {
    for (long at = from; next < pieces.size(); next++) {
      Piece piece = pieces.get(next);
      // A store's stream can tell a cut from the file's end only when it is read, not in a skip.
      in.readNBytes((int) (position() - at));
      while (piece.filled < piece.length) {
        int count = in.read(piece.bytes, piece.filled, piece.length - piece.filled);
        if (count < 0) {
          return;
        }
        piece.filled += count;
      }
      at = piece.offset + piece.length;
    }
  }
}
