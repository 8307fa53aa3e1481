package fathom.storage;

import java.io.IOException;

/** The store would let one writer replace another's file, and trying again would not help. */
public final class UnfencedStoreException extends IOException {
  private static final long serialVersionUID = 1;

  public UnfencedStoreException(String evidence) {
    super(
        "the server does not honour 'If-None-Match: *' ("
            + evidence
            + "), so two coordinators could overwrite each other's checkpoints;"
            + " use a server that has conditional writes, or a directory");
  }
}
