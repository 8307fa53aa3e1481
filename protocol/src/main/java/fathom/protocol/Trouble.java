package fathom.protocol;

/** The kinds of fault that a worker reports. Each is met in its own way. */
public enum Trouble {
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

  /** Whether a message tells of a write that had no room. RocksDB passes on only the text. */
  public static boolean isNoRoom(String message) {
    return message.contains("No space left on device")
        || message.contains("Disk quota exceeded")
        || message.contains("File too large");
  }
}
