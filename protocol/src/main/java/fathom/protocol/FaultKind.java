package fathom.protocol;

import java.util.List;
import java.util.Optional;

/** The kinds of fault that a worker reports. The coordinator handles each differently. */
public enum FaultKind {
  /** Another worker is out of reach. */
  PEER,
  /** The worker's own disk is full. */
  DISK,
  /** The checkpoint store is full or out of reach. */
  STORE,
  /** A file of the checkpoint that is being restored is missing, unreadable or changed. */
  DAMAGE,
  /** Any other fault of the machine, which need not happen again. */
  MACHINE,
  /** No memory, or an error in Fathom. It will probably happen again. */
  FATAL;

  /** The system's messages for a write that had no room. RocksDB passes on only the text. */
  private static final List<String> NO_ROOM =
      List.of("No space left on device", "Disk quota exceeded", "File too large");

  /** The system's own words, if the message tells of a write that had no room. */
  public static Optional<String> noRoomIn(String message) {
    return NO_ROOM.stream().filter(message::contains).findFirst();
  }

  public static boolean isNoRoom(String message) {
    return noRoomIn(message).isPresent();
  }
}
