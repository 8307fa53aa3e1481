package fathom.model;

/** A stretch of a file. Lines and columns count from 1, and the end is part of it. */
public record Place(String file, int line, int column, int endLine, int endColumn) {
  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
