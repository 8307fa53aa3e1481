package fathom.protocol;

import fathom.model.encoding.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Works out which build is running, from the name, size and CRC-32 of each of its classes and
 * resources. A jar's directory lists those, so nothing is unpacked. Dates, order and packaging play
 * no part, so the same classes have the same digest in directories and in jars.
 */
final class RunningCode {
  private static final String PACKAGE = "fathom/";

  /** A class of each module, by which its jar or directory is found. */
  private static final List<String> MODULES =
      List.of(
          "fathom/model/Model.class",
          "fathom/tla/TlaModels.class",
          "fathom/protocol/Job.class",
          "fathom/storage/Store.class",
          "fathom/transport/Endpoint.class",
          "fathom/worker/Worker.class",
          "fathom/coordinator/Lifecycle.class",
          "fathom/report/CheckReport.class",
          "fathom/runner/StopSignals.class",
          "fathom/cli/Main.class");

  static final String VERSION = readVersion();
  static final String DIGEST = readDigest();

  private RunningCode() {}

  /** A module's own tests run without the modules above it, and so without a version. */
  private static String readVersion() {
    try (InputStream in =
        RunningCode.class.getResourceAsStream("/fathom/report/version.properties")) {
      var properties = new Properties();
      if (in != null) {
        properties.load(in);
      }
      return properties.getProperty("version", "unreleased");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read Fathom's own version", e);
    }
  }

  private static String readDigest() {
    Set<Path> roots = new HashSet<>();
    for (String name : MODULES) {
      URL url = RunningCode.class.getClassLoader().getResource(name);
      if (url != null) {
        roots.add(rootOf(url.toString(), name));
      }
    }
    try {
      return digestOf(roots);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read Fathom's own classes", e);
    }
  }

  private static Path rootOf(String url, String name) {
    String root = url.substring(0, url.length() - name.length());
    boolean isJar = root.startsWith("jar:");
    return Path.of(
        URI.create(isJar ? root.substring("jar:".length(), root.length() - "!/".length()) : root));
  }

  static String digestOf(Collection<Path> roots) throws IOException {
    long sum = 0;
    for (Path root : roots) {
      sum += Files.isDirectory(root) ? sumOfDirectory(root) : sumOfJar(root);
    }
    return HexFormat.of().toHexDigits(sum);
  }

  private static long sumOfJar(Path path) throws IOException {
    long sum = 0;
    try (var jar = new ZipFile(path.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().startsWith(PACKAGE) && !entry.isDirectory()) {
          sum += hash(entry.getName(), entry.getSize(), entry.getCrc());
        }
      }
    }
    return sum;
  }

  private static long sumOfDirectory(Path root) throws IOException {
    long sum = 0;
    try (Stream<Path> paths = Files.walk(root.resolve(PACKAGE))) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(file);
        var crc = new CRC32();
        crc.update(bytes);
        sum += hash(root.relativize(file).toString(), bytes.length, crc.getValue());
      }
    }
    return sum;
  }

  private static long hash(String name, long size, long crc) {
    return new Digest().add(name).add(size).add(crc).value();
  }
}
