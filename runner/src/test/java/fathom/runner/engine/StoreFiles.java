package fathom.runner.engine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Damages the files of a store, and puts them back. */
public final class StoreFiles {
  private StoreFiles() {}

  public enum Harm {
    MISSING,
    EMPTY,
    CUT_SHORT,
    FLIPPED,
    /** A link to itself, which not even root can open. */
    CANNOT_BE_OPENED,
    /** A link to a directory, which can be opened. */
    CANNOT_BE_READ;

    /** Returns the good content. */
    public byte[] apply(Path file) throws IOException {
      byte[] good = Files.readAllBytes(file);
      byte[] flipped = good.clone();
      flipped[good.length / 2] ^= 1;
      Files.delete(file);
      switch (this) {
        case MISSING -> {}
        case EMPTY -> Files.createFile(file);
        case CUT_SHORT -> Files.write(file, Arrays.copyOf(good, good.length / 2));
        case FLIPPED -> Files.write(file, flipped);
        case CANNOT_BE_OPENED -> Files.createSymbolicLink(file, file);
        case CANNOT_BE_READ -> Files.createSymbolicLink(file, file.getParent());
      }
      return good;
    }
  }

  public static void putBack(Path file, byte[] good) throws IOException {
    Files.deleteIfExists(file);
    Files.createDirectories(file.getParent());
    Files.write(file, good);
  }

  public static Path last(Path store, String ending) throws IOException {
    return contents(store).keySet().stream()
        .filter(file -> file.toString().endsWith(ending))
        .reduce((earlier, later) -> later)
        .orElseThrow();
  }

  public static Map<Path, String> contents(Path store) throws IOException {
    Map<Path, String> all = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(store)) {
      for (Path path : tree.toList()) {
        if (Files.isSymbolicLink(path)) {
          all.put(path, "a link");
        } else if (Files.isRegularFile(path)) {
          all.put(path, HexFormat.of().formatHex(Files.readAllBytes(path)));
        }
      }
    }
    return all;
  }
}
