package fathom.protocol.checkpoint;

/** Some bytes of a file in the store. They are whole chunks, each with its own checksum. */
public record Extent(String file, long offset, long bytes) {}
