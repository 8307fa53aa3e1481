package fathom.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32;

/** One row of the table of workloads. */
record Workload(
    String name,
    Path spec,
    Path config,
    List<Path> libs,
    Size size,
    SameCounts sameCounts,
    Optional<Duration> tlcCap) {

  private static final String INPUTS = "$FATHOM_INPUTS/";
  private static final int COLUMNS = 7;

  /** Decides how TLC is tuned, and whether it runs at all. */
  enum Size {
    /** TLC keeps its defaults, since clearing an off-heap table would only slow it down. */
    SMALL,
    LARGE,
    /** Hours for TLC: only Fathom runs it, and only when it is named. */
    HUGE
  }

  /**
   * Which counts the order of the search cannot change, so that the checkers must agree on them.
   */
  enum SameCounts {
    ALL,
    DISTINCT,
    NONE
  }

  /**
   * Returns a digest of the root module and the config, which hold the bounds. It tells whether an
   * earlier measurement is of this model. It is empty if they are missing.
   */
  String digest() throws IOException {
    if (!Files.isRegularFile(spec) || !Files.isRegularFile(config)) {
      return "";
    }
    CRC32 crc = new CRC32();
    crc.update(Files.readAllBytes(spec));
    crc.update(Files.readAllBytes(config));
    return Long.toHexString(crc.getValue());
  }

  /** Reads a table whose paths start at its own directory, or at {@code inputs}. */
  static List<Workload> readTable(Path table, Path inputs) throws IOException {
    List<String> lines = Files.readAllLines(table);
    List<Workload> workloads = new ArrayList<>();
    for (int i = 1; i < lines.size(); i++) {
      try {
        if (!lines.get(i).isBlank()) {
          workloads.add(parse(lines.get(i).split("\t", -1), table.toAbsolutePath(), inputs));
        }
      } catch (IllegalArgumentException e) {
        throw new IOException(table + ", line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return workloads;
  }

  private static Workload parse(String[] cells, Path table, Path inputs) {
    if (cells.length != COLUMNS) {
      throw new IllegalArgumentException(
          "expected " + COLUMNS + " tab-separated cells, found " + cells.length);
    }
    SameCounts sameCounts =
        switch (cells[5]) {
          case "exact" -> SameCounts.ALL;
          case "distinct" -> SameCounts.DISTINCT;
          case "order-dependent" -> SameCounts.NONE;
          default ->
              throw new IllegalArgumentException(
                  "counts must be exact, distinct or order-dependent: " + cells[5]);
        };
    return new Workload(
        cells[0],
        resolve(cells[1], table, inputs),
        resolve(cells[2], table, inputs),
        optional(cells[3]).stream()
            .flatMap(libs -> Stream.of(libs.split(":", -1)))
            .map(lib -> resolve(lib, table, inputs))
            .toList(),
        Size.valueOf(cells[4].toUpperCase(Locale.ROOT)),
        sameCounts,
        optional(cells[6]).map(Long::parseLong).map(Duration::ofSeconds));
  }

  private static Optional<String> optional(String cell) {
    return cell.equals("-") ? Optional.empty() : Optional.of(cell);
  }

  private static Path resolve(String cell, Path table, Path inputs) {
    return cell.startsWith(INPUTS)
        ? inputs.toAbsolutePath().resolve(cell.substring(INPUTS.length()))
        : table.resolveSibling(cell);
  }
}
