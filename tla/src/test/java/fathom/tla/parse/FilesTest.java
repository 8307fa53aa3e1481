package fathom.tla.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.model.Place;
import fathom.model.SpecException;
import fathom.model.input.CheckRequests;
import fathom.model.input.Sources;
import fathom.tla.syntax.Symbol.Declared;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesTest {
  private static final String ALGORITHM =
      Specs.module(
          "M",
          "EXTENDS Naturals \\* größe\n(* --algorithm count\nvariable n;\nbegin Step: n := 1;\nend algorithm *)");

  @TempDir Path folder;

  @Test
  void findsModulesBesideTheSpecFirstAndRecordsThem() throws IOException {
    write("my specs/M.tla", Specs.module("M", "EXTENDS A, B, Naturals"));
    write("my specs/M.cfg", "");
    write("my specs/A.tla", Specs.module("A", "ASSUME \"beside\""));
    write("lib/A.tla", Specs.module("A", "ASSUME \"hidden\""));
    write("lib/B.tla", Specs.module("B", "ASSUME \"library\""));
    Sources sources =
        FrontEnd.read(
                folder.resolve("my specs/M"),
                null,
                List.of(folder.resolve("lib")),
                List.of(),
                List.of(),
                CheckRequests.NONE,
                JavaPolicy.REFUSE)
            .sources();
    assertThat(sources.modules()).containsOnlyKeys("M", "A", "B");
    assertThat(FrontEnd.parse(sources).names()).containsExactly("beside", "library");
  }

  @Test
  void aLibraryMayBeAJarAndComesBeforeWhatIsBundled() throws IOException {
    write("M.tla", Specs.module("M", "EXTENDS Folds, Apalache, Naturals"));
    write("M.cfg", "");
    Path jar = Files.createDirectory(folder.resolve("lib")).resolve("modules.jar");
    try (FileSystem contents = FileSystems.newFileSystem(jar, Map.of("create", "true"))) {
      Files.writeString(contents.getPath("Folds.tla"), Specs.module("Folds", ""));
      Path standard = Files.createDirectories(contents.getPath("tla2sany/StandardModules"));
      Files.writeString(standard.resolve("Apalache.tla"), Specs.module("Apalache", ""));
      Files.writeString(standard.resolve("Naturals.tla"), "of another version");
    }
    assertThat(readWith(jar).modules()).containsOnlyKeys("M", "Folds", "Apalache");
    assertThatThrownBy(() -> readWith(folder.resolve("M.tla")))
        .hasMessageEndingWith("M.tla is no directory and no jar.");
    assertThatThrownBy(() -> readWith(folder))
        .isInstanceOfSatisfying(
            SpecException.class,
            e -> assertThat(e.problem().details()).anyMatch(it -> it.contains("apalache-mc")));
  }

  private Sources readWith(Path library) {
    Path spec = folder.resolve("M.tla");
    return FrontEnd.read(
            spec,
            null,
            List.of(library),
            List.of(),
            List.of(),
            CheckRequests.NONE,
            JavaPolicy.REFUSE)
        .sources();
  }

  @Test
  void aFileFromWindowsWithTabsAndNotesReadsLikeACleanOne() throws IOException {
    String text =
        "Notizen: größer ∧\n"
            + Specs.module("M", "CONSTANT C\nASSUME\t/\\ 1\n        /\\ C")
            + "§ (* ende";
    write("M.tla", "\uFEFF" + text.replace("\n", "\r\n"));
    write("M.cfg", "\uFEFF\\* größe\r\nCONSTANT\tC = 2\r\n");
    FrontEnd.Parsed parsed = read();
    assertThat(parsed.sources().modules()).containsEntry("M", text);
    assertThat(Specs.assumptions(parsed.spec())).containsExactly("AND(1,C)");
    Place place = parsed.spec().assumptions().get(0).expr().place();
    assertThat(
            parsed.spec().texts().get("M.tla").get(place.line() - 1).substring(place.column() - 1))
        .isEqualTo("/\\ 1");
  }

  @Test
  void aStringThatIsNotUtf8IsRefused() throws IOException {
    Files.writeString(
        folder.resolve("M.tla"),
        Specs.module("M", "\\* é\nASSUME \"é\" # \"è\""),
        StandardCharsets.ISO_8859_1);
    write("M.cfg", "");
    assertThat(Specs.report(this::read))
        .startsWith("150 M.tla:3:8 This string is not valid UTF-8.");
  }

  @Test
  void oneFileMayHoldItsConfigAndFurtherModules() throws IOException {
    write(
        "M.tla",
        Specs.module("M", "EXTENDS N")
            + "---- CONFIG M ----\nCONSTANT C = 2\n====\n"
            + Specs.module("N", "CONSTANT C"));
    assertThat(Specs.overrides(FrontEnd.parse(read().sources()))).isEqualTo(Map.of("C", "2"));
  }

  @Test
  void namesAMissingFileAndAMisnamedModule() throws IOException {
    assertThat(Specs.report(this::read))
        .startsWith("150")
        .endsWith("M.tla: there is no such file.");
    write("M.tla", Specs.module("Other", ""));
    assertThat(Specs.report(this::read))
        .startsWith("151")
        .endsWith("M.cfg: there is no such file.");
    write("M.cfg", "");
    assertThat(Specs.report(this::read)).startsWith("150 M.tla:1:13 The module is named Other");
    write("M.tla", "");
    assertThat(Specs.report(this::read)).startsWith("150 M.tla:1:1 The file has no header");
  }

  @Test
  void anAlgorithmIsSaidToNeedTranslationAndThenLoads() throws IOException {
    String before = ALGORITHM.replace("\n", "\r\n");
    Path file = write("M.tla", before);
    assertThat(Specs.report(this::read))
        .startsWith("151 M.tla:3:4 The PlusCal algorithm in M.tla has not been translated.");
    FrontEnd.translate(file);
    assertThat(read().spec().variables())
        .extracting(Declared::name)
        .containsExactlyInAnyOrder("n", "pc");
    assertThat(Files.readString(file)).contains("größe\r\n");
    assertThat(FrontEnd.translate(file)).isEmpty();
    assertThat(Files.readString(folder.resolve("M.old"))).isEqualTo(before);
    write("M.cfg", "CONSTANT defaultInitValue = d SPECIFICATION Nope");
    assertThat(Specs.report(this::read)).contains("SPECIFICATION names Nope");
  }

  @Test
  void aFailedTranslationLeavesTheFileAlone() throws IOException {
    String broken = ALGORITHM.replace(":=", "=");
    Path file = write("M.tla", broken);
    assertThat(Specs.report(() -> FrontEnd.translate(file)))
        .startsWith("150 M.tla:5:")
        .contains("Cannot translate M.tla");
    assertThat(Files.readString(file)).isEqualTo(broken);
  }

  private FrontEnd.Parsed read() {
    return FrontEnd.read(
        folder.resolve("M.tla"),
        null,
        List.of(),
        List.of(),
        List.of(),
        CheckRequests.NONE,
        JavaPolicy.REFUSE);
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
